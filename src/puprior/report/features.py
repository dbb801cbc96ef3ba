"""Which of the user's columns tell the known positives from the other rows.

It is boosted trees' permutation importance on held-out rows, so a column of noise earns nothing
however many values it has. All features that come from one column are shuffled together.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit, ndtri

from puprior.base.arrays import Floats, Ints, Mask, Matrix, dense, take_rows
from puprior.base.association import LARGEST, auc_pu, correlations, promising_columns
from puprior.base.sampling import capped_rows, draw_folds, fewest_groups, one_of_each
from puprior.data.groups import numbered
from puprior.scoring.stack.boosting import fit_boosted
from puprior.scoring.stack.link import log_odds

# Set by hand, to keep the report quick.
FOLDS, TREES = 3, 12
MAX_LABELED, MAX_UNLABELED = 1500, 4500
MAX_FEATURES = 200  # that the trees see
MAX_SHUFFLED = 20
MAX_SHOWN = 10
FALSE_ALARMS = 0.02  # roughly, the chance that any column of noise is reported
MIN_LEAN = 0.05  # distance of a feature's AUC from one half that is worth a remark


class Feature(NamedTuple):
    """A useful column. ``sign`` is a remark on its most telling part, named by ``detail``."""

    column: str
    usefulness: float
    detail: str
    sign: str


def useful_features(
    X: Matrix,
    labeled: Mask,
    sources: Sequence[str] | None = None,
    names: Sequence[str] | None = None,
    groups: Ints | None = None,
) -> list[Feature]:
    """The columns whose shuffling clearly narrows the gap between the two groups' mean scores."""
    if fewest_groups(labeled, groups) < 2 * FOLDS:
        return []
    rng = np.random.default_rng(0)
    # One row stands for each group, so that the rows are independent.
    rows = one_of_each(labeled, groups)
    rows = rows[capped_rows(labeled[rows], rng, (MAX_LABELED, MAX_UNLABELED))]
    X, labeled = take_rows(X, rows), labeled[rows]
    names = names or sources or [f"column {i + 1}" for i in range(X.shape[1])]
    columns, owner = np.unique(np.array(sources or names, dtype=object), return_inverse=True)

    falls: dict[int, Floats] = defaultdict(lambda: np.zeros(len(rows)))
    folds = draw_folds(labeled, FOLDS, rng, None if groups is None else numbered(groups[rows]))
    for train, test in ((folds != fold, folds == fold) for fold in range(FOLDS)):
        for column, fall in _score_falls(X[train], labeled[train], X[test], owner, rng):
            falls[column][test] = fall

    found, needed = [], -ndtri(FALSE_ALARMS / len(columns))
    for column, fall in falls.items():
        known, others = fall[labeled], fall[~labeled]
        usefulness = float(known.mean() - others.mean())
        error = np.sqrt(known.var(ddof=1) / len(known) + others.var(ddof=1) / len(others))
        if usefulness > needed * error:
            parts = np.flatnonzero(owner == column)
            part = parts[np.argmax(correlations(X[:, parts], labeled))]
            sign = _remark(_bounded(X[:, [part]])[:, 0], labeled)
            detail = names[part] if sign and names[part] != columns[column] else ""
            found.append(Feature(columns[column], usefulness, detail, sign or "no simple trend"))
    return sorted(found, key=lambda feature: -feature.usefulness)[:MAX_SHOWN]


def _score_falls(
    train: Matrix, labeled: Mask, test: Matrix, owner: Ints, rng: np.random.Generator
) -> Iterator[tuple[int, Floats]]:
    """For each promising column, how far each test row's score falls when it is shuffled."""
    kept = promising_columns(train, labeled, MAX_FEATURES)
    train, test, owner = _bounded(train[:, kept]), _bounded(test[:, kept]), owner[kept]
    trees = fit_boosted(train, labeled * 1.0, np.full(len(train), log_odds(labeled)), TREES, rng)
    # Without the start, these are the probabilities if both sides were equally large.
    scores = expit(trees.log_odds(test))
    # A split counts for half as much on each level further down.
    levels = np.log2(np.arange(trees.cuts.shape[1]) + 1) // 1
    counts = trees.cuts < np.inf
    promise = np.bincount(owner[trees.features].ravel(), (counts / 2**levels).ravel())
    for column in np.argsort(-promise, kind="stable")[:MAX_SHUFFLED]:
        shuffled = np.where(owner == column, test[rng.permutation(len(test))], test)
        yield int(column), scores - expit(trees.log_odds(shuffled))


def _remark(values: Floats, labeled: Mask) -> str:
    """How one feature differs between the groups, if that can be said simply."""
    missing = np.isnan(values)
    lean = (
        auc_pu(values[~missing], labeled[~missing]) - 0.5 if len(set(labeled[~missing])) > 1 else 0
    )
    if abs(auc_pu(missing * 1.0, labeled) - 0.5) > abs(lean):
        return _shares("missing", missing, labeled)
    if np.isin(values[~missing], (0, 1)).all() or (values == 0).mean() > 0.8:
        return _shares("found", (values != 0) & ~missing, labeled)
    if abs(lean) < MIN_LEAN:
        return ""
    return f"tends to be {'higher' if lean > 0 else 'lower'} for known positives"


def _shares(state: str, rows: Mask, labeled: Mask) -> str:
    known, others = rows[labeled].mean(), rows[~labeled].mean()
    return f"{state} in {known:.0%} of known positives and {others:.0%} of other rows"


def _bounded(X: Matrix) -> Floats:
    """Dense, and cut off where squares would overflow."""
    return np.clip(dense(X), -LARGEST, LARGEST)
