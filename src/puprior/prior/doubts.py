"""Reasons to doubt an estimate, each with what to do about it."""

from collections.abc import Iterator

import numpy as np

from puprior.base.arrays import Floats, Ints, Mask
from puprior.base.association import auc_pu
from puprior.base.errors import Doubt, groups_flag
from puprior.base.sampling import effective_size
from puprior.data.object import Data
from puprior.prior.registry import Reads
from puprior.prior.sample import Sample
from puprior.prior.settings import Settings

# Set by hand, as are the thresholds in the checks below.
FEW_ROWS = 30

ALIKE = Doubt(
    "constant",
    "Every row has the same values (constant scores or features), so nothing separates "
    "positives from negatives. 1 is only the upper limit of the share; any lower value "
    "fits as well. Use a score or features that vary.",
)


def score_doubts(sample: Sample, width: float) -> Iterator[Doubt]:
    """What the scores and the sample sizes show; ``width`` is that of the 90 % interval."""
    scores, labeled = sample.values, sample.labeled
    n_p, n_u = (effective_size(side, sample.groups, sample.weights) for side in (labeled, ~labeled))
    auc, counted = auc_pu(scores, labeled), "" if sample.groups is None else ", counting groups"
    if n_p < FEW_ROWS:
        message = (
            f"Too few labeled positives ({n_p}{counted}) for a precise estimate. "
            "Label more, 100 or over if you can, and until then quote the interval."
        )
        yield Doubt("few_labeled", message, {"count": n_p})
    if n_u < FEW_ROWS:
        message = (
            f"Too few unlabeled rows ({n_u}{counted}) for a precise estimate. "
            "Add more from the same source, and until then quote the interval."
        )
        yield Doubt("few_unlabeled", message, {"count": n_u})
    if auc < 0.5 - 4 * np.sqrt((1 / n_p + 1 / n_u) / 12):
        message = (
            f"The labeled positives score lower than the unlabeled rows (AUC {auc:.2f}). If the "
            "scores are yours, negate them; and check that the labels are not the wrong way round."
        )
        yield Doubt("reversed", message, {"auc": auc})
    elif auc < 0.51 or (auc < 0.65 and width > 0.4):
        message = (
            f"The labeled positives can hardly be told apart from the unlabeled rows (AUC "
            f"{auc:.2f}). Either nearly all rows are positive or the features say little, so trust "
            "only the upper bound. Add features that bear on the class, or label more positives."
        )
        yield Doubt("weak_scores", message, {"auc": auc})
    if stands_apart(scores[:, None], labeled)[0]:
        yield Doubt(
            "sides_apart",
            "Most labeled positives look unlike any unlabeled row. Either hardly any unlabeled row "
            "is positive, or the labeled ones say nothing about the hidden ones. Check that both "
            "sides come from the same source, period and processing. If rows belong together, as "
            f"a customer's do, name them with {groups_flag()}.",
        )


def row_doubts(data: Data, settings: Settings) -> list[Doubt]:
    """What the rows show. Columns matter only to a method that reads the default models' score."""
    of_features = feature_doubts(data) if settings.reads is Reads.BLEND else ()
    return [*data.mends, *group_doubts(data, settings), *of_features]


def feature_doubts(data: Data) -> Iterator[Doubt]:
    if data.kinds is not None and (copies := copied_rows(data.kinds, data.labeled)):
        message = (
            f"{copies:,} labeled positives also appear among the unlabeled rows, more than "
            "repeated values in these data explain. They count among the hidden positives. If "
            "they are the same records, remove them from the unlabeled rows."
        )
        yield Doubt("on_both_sides", message, {"count": copies})


def group_doubts(data: Data, settings: Settings) -> Iterator[Doubt]:
    # Scores are made with whole groups held out, but raw features show a row beside its copies.
    if data.groups is not None and settings.method.reads is Reads.FEATURES:
        yield Doubt(
            "groups_ignored",
            f"Some rows are copies or belong to one group, but {settings.method.title} takes every "
            "row as independent, which can make its estimate far too low. Use the default method, "
            "or keep one row of each group.",
        )


def stands_apart(columns: Floats, labeled: Mask) -> Mask:
    """Whether next to no unlabeled row reaches the labeled rows' median, for each column."""
    n_p, n_u = labeled.sum(), (~labeled).sum()
    if min(n_p, n_u) < FEW_ROWS / 2:
        return np.zeros(columns.shape[1], bool)
    median = np.partition(columns[labeled], n_p // 2, axis=0)[n_p // 2]
    return (columns[~labeled] >= median).sum(axis=0) <= min(n_u / 2000, n_p / 200)


def copied_rows(kinds: Ints, labeled: Mask) -> int:
    """Labeled rows with one twin among the unlabeled, or 0 if chance explains them.

    Discrete data repeat rows on their own. But of the rows that occur just twice, chance puts at
    most 2 sqrt(a b) pairs across the sides when it puts a and b within them (Cauchy-Schwarz).
    """
    counts = np.bincount(kinds)
    labeled_in_pair = np.bincount(kinds[labeled], minlength=len(counts))[counts == 2]
    within_unlabeled, across, within_labeled = np.bincount(labeled_in_pair, minlength=3)
    # Adding 1.5 to each root allows for three standard deviations of noise.
    by_chance = 2 * (np.sqrt(within_labeled) + 1.5) * (np.sqrt(within_unlabeled) + 1.5)
    return int(across) if across > max(by_chance, labeled.sum() / 100) else 0
