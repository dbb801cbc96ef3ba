"""Which rows train a model, and which rows it may score: samples, bags and folds."""

from dataclasses import dataclass

import numpy as np

from puprior.base.arrays import Floats, Ints, Mask
from puprior.base.folds import stratified_folds


@dataclass(frozen=True)
class Pool:
    """The rows that models are trained on: all of them, unless there are too many.

    Attributes
    ----------
    rows : shape (n_pool,)
        Their positions among all rows.
    labeled : shape (n_pool,)
        True for the labeled positives.
    twin : shape (n_rows,)
        For every row, a position in ``rows``: its own, or a random one if it is outside the pool.
        A row is scored by the models that never saw its twin, so that scores are equally noisy
        inside and outside the pool.
    odds_ratio
        Odds of being labeled among all rows, over those odds in the pool.
    """

    rows: Ints
    labeled: Mask
    twin: Ints
    odds_ratio: float = 1.0

    def rescale(self, probabilities: Floats) -> Floats:
        """Turn chances of being labeled in the pool into chances among all rows."""
        weighted = self.odds_ratio * probabilities
        return weighted / (weighted + (1 - probabilities))


def draw_pool(labeled: Mask, most_rows: int, rng: np.random.Generator) -> Pool:
    """Keep at most ``most_rows`` rows, thinning the commoner kind first."""
    n_rows = len(labeled)
    if n_rows <= most_rows:
        return Pool(np.arange(n_rows), labeled, np.arange(n_rows))
    rare, common = sorted((np.flatnonzero(labeled), np.flatnonzero(~labeled)), key=len)
    rare = rng.permutation(rare)[: most_rows // 2]
    common = rng.permutation(common)[: most_rows - len(rare)]
    rows = np.sort(np.concatenate([rare, common]))
    twin = rng.integers(most_rows, size=n_rows)
    twin[rows] = np.arange(most_rows)
    return Pool(rows, labeled[rows], twin, _odds(labeled) / _odds(labeled[rows]))


def draw_bags(n_rows: int, members: int, rng: np.random.Generator) -> Ints:
    """Count each row in each bootstrap sample; shape (members, n_rows).

    A row that lands in every bag is taken out of one, so that some member can score it.
    """
    bags = np.empty((members, n_rows), np.uint8)
    for bag in bags:
        bag[:] = np.bincount(rng.integers(n_rows, size=n_rows), minlength=n_rows)
    everywhere = np.flatnonzero(bags.all(axis=0))
    bags[rng.integers(members, size=len(everywhere)), everywhere] = 0
    return bags


def out_of_bag_mean(sums: Floats, bags: Ints, pool: Pool) -> Floats:
    """Divide each row's sum of predictions by the number of members that scored it."""
    return sums / (bags == 0).sum(axis=0)[pool.twin]


def draw_folds(labeled: Mask, folds: int, rng: np.random.Generator) -> Ints:
    """Deal the rows into folds that each hold both kinds; fewer folds if a kind is too rare."""
    folds = min(folds, int(labeled.sum()), int((~labeled).sum()))
    return stratified_folds(labeled, folds, rng)


def _odds(labeled: Mask) -> float:
    return float(labeled.sum() / (~labeled).sum())
