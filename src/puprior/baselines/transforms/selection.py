"""Choose among the transforms: the simplest, unless another is significantly better."""

from collections.abc import Mapping

import numpy as np

from puprior.base.arrays import Floats, Ints, Mask, fill_missing
from puprior.base.parallel import progress
from puprior.base.sampling import bootstrap_counts
from puprior.base.seeds import derive_seed
from puprior.base.stored import in_memory
from puprior.baselines.transforms.paper import TRANSFORMS, Sizes, score_all
from puprior.data.object import Data
from puprior.scoring.ranking import Ranking, Source

# The paper's test.
SIGNIFICANCE, RESAMPLES = 0.05, 1000


def selected_ranking(data: Data, seed: int, n_jobs: int, device: str) -> Ranking:
    """By the selected transform's score, with a column for every transform."""
    X, sizes = fill_missing(in_memory(data.X, "This method")), Sizes(device=device)
    scores = score_all(X, data.labeled, sizes=sizes, seed=seed, n_jobs=n_jobs, groups=data.groups)
    best = select(scores, data.labeled, seed=seed, groups=data.groups)
    return Ranking(scores[best], np.column_stack([*scores.values()]), Source.TRANSFORMS)


def select(
    scores: Mapping[str, Floats],
    labeled: Mask,
    *,
    resamples: int = RESAMPLES,
    seed: int = 0,
    groups: Ints | None = None,
) -> str:
    """Name the transform to use (Zeiberg, Jain and Radivojac, 2020).

    Going from simple to complex, a transform replaces the incumbent only if its AUC for labeled
    against unlabeled rows is the higher one in more than 95 % of paired bootstrap samples.

    Parameters
    ----------
    scores
        Out-of-sample scores by transform name, in any order.
    labeled
        True for the labeled positives.
    resamples
        Number of bootstrap samples for each comparison.
    groups
        Rows that are resampled together.
    """
    units = np.arange(len(labeled)) if groups is None else groups
    sides = [np.unique(units[side], return_inverse=True) for side in (labeled, ~labeled)]
    best, *challengers = sorted(scores, key=TRANSFORMS.index)
    for name in challengers:
        rng, failures = np.random.default_rng(derive_seed(seed, "selection", name)), 0
        new, old = RankedScores(scores[name], labeled), RankedScores(scores[best], labeled)
        for _ in progress(range(resamples), "Selecting a transform"):
            counts = [bootstrap_counts(len(distinct), rng)[of_row] for distinct, of_row in sides]
            failures += new.wins(*counts) <= old.wins(*counts)
            if failures / resamples >= SIGNIFICANCE:
                break
        else:
            best = name
    return best


class RankedScores:
    """Scores sorted once, so that the AUC of any resample takes linear time."""

    def __init__(self, scores: Floats, labeled: Mask) -> None:
        self._order = np.argsort(scores[~labeled])
        unlabeled = scores[~labeled][self._order]
        self._below = np.searchsorted(unlabeled, scores[labeled], "left")
        self._not_above = np.searchsorted(unlabeled, scores[labeled], "right")

    def wins(self, labeled_counts: Ints, unlabeled_counts: Ints) -> int:
        """Over all pairs of a labeled and an unlabeled row: 2 if ordered rightly, 1 if tied."""
        running = np.concatenate([[0], unlabeled_counts[self._order].cumsum()])
        return int(labeled_counts @ (running[self._below] + running[self._not_above]))
