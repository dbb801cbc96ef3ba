"""Which rows train the paper's models, and which models may score the other rows."""

from dataclasses import dataclass

import numpy as np

from puprior.base.arrays import Floats, Ints, Mask
from puprior.base.sampling import thinned_rows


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
    groups : shape (n_pool,), or None
        The groups of the pool's rows. A row's twin is of its own group if the pool has any of it.
    """

    rows: Ints
    labeled: Mask
    twin: Ints
    odds_ratio: float = 1.0
    groups: Ints | None = None

    def rescale(self, probabilities: Floats) -> Floats:
        """Turn chances of being labeled in the pool into chances among all rows."""
        weighted = self.odds_ratio * probabilities
        return weighted / (weighted + (1 - probabilities))


def draw_pool(
    labeled: Mask, max_rows: int, rng: np.random.Generator, groups: Ints | None = None
) -> Pool:
    """Keep at most ``max_rows`` rows, thinning the commoner kind first."""
    n_rows = len(labeled)
    if n_rows <= max_rows:
        return Pool(np.arange(n_rows), labeled, np.arange(n_rows), groups=groups)
    rows = thinned_rows(labeled, max_rows, rng)
    units = np.arange(n_rows) if groups is None else groups
    twin_of_unit = rng.integers(len(rows), size=units.max() + 1)
    twin_of_unit[units[rows]] = np.arange(len(rows))
    twin = twin_of_unit[units]
    twin[rows] = np.arange(len(rows))
    inside = None if groups is None else np.unique(groups[rows], return_inverse=True)[1]
    overall, pooled = (float(s.sum() / (~s).sum()) for s in (labeled, labeled[rows]))
    return Pool(rows, labeled[rows], twin, overall / pooled, inside)


def out_of_bag_mean(sums: Floats, bags: Ints, pool: Pool) -> Floats:
    """Divide each row's sum of predictions by the number of members that scored it."""
    return sums / (bags == 0).sum(axis=0)[pool.twin]
