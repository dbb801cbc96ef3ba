"""PULSCAR (Kumar and Lambert, arXiv:2303.08269): how much of one density fits under another.

Boosted trees score the rows. The estimate is the largest multiple of the labeled rows' density of
scores that stays under the unlabeled rows' density, over the upper half of the scores.

It follows the authors' program; the paper's text was not consulted. Departures from that program:

- The trees are this library's, not XGBoost's: 130 of depth 4 at a rate of 0.15, each on half of the
  rows and at most 40 columns. Their synthetic example grows 100 of depth 4 at 0.2.
- The grid follows Rice's rule and the bandwidth comes from a bounded local search, as in that
  example. Its least bandwidth is 0.015; 0.01, used here, is their program's default.
- If the unlabeled density stays above the labeled one at every share, the answer is 1.
"""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import betaln

from puprior.base.arrays import Floats, Ints, Mask
from puprior.baselines.support.balanced_trees import binned, held_out_chances
from puprior.baselines.support.reduction import rows_for_folds
from puprior.prior.sample import Sample
from puprior.prior.share import Share

MAX_ROWS = 50_000
# The bandwidths, the grid of shares and the floor are those of the authors' program.
BANDWIDTHS = (0.01, 0.5)
SHARES = np.arange(10_000) / 10_000
FLOOR, GUARD = 1e-10, 1e-12


def estimate(sample: Sample) -> Share:
    """Estimate ``alpha`` from the features, assuming that labels are a random sample."""
    X, labeled, _ = rows_for_folds(sample, "pulscar", MAX_ROWS)
    return Share(share_like_labeled(binned(X), labeled, sample.seed, sample.n_jobs))


def share_like_labeled(codes: Ints, labeled: Mask, seed: int, n_jobs: int) -> float:
    """The share of the unlabeled rows that are distributed as the labeled ones are."""
    chances = held_out_chances(codes, labeled, seed, n_jobs)
    grid = np.linspace(0, 1, grid_size(len(chances)))
    width = bandwidth(chances, grid)
    p, u = (beta_density(chances[side], grid, width) for side in (labeled, ~labeled))
    return sharpest_kink(p[grid > 0.5], u[grid > 0.5], p.min() or FLOOR)


def sharpest_kink(p: Floats, u: Floats, floor: float) -> float:
    """The share ``a`` at which log(|min(u - a p)| + floor) bends most.

    That is usually where the gap crosses zero, at the least ratio u / p. But a point at which ``p``
    is hardly above the floor makes a weak kink, so a thin tail does not decide the answer.
    """
    gaps = (u - SHARES[:, None] * p).min(axis=1)
    if gaps[-1] >= 0:
        return 1.0
    return float(SHARES[1 + np.abs(np.diff(np.log(np.abs(gaps) + floor), 2)).argmax()])


def grid_size(n_rows: int) -> int:
    """Rice's number of bins, rounded to the nearest power of two."""
    return int(min(2 ** np.arange(2, 10), key=lambda size: abs(size - 2 * n_rows ** (1 / 3))))


def bandwidth(chances: Floats, grid: Floats) -> float:
    """The one that brings the density of all scores nearest to their histogram."""
    histogram = np.histogram(chances, len(grid), (0, 1))[0] / len(chances)

    def gap(width: float) -> float:
        return float(np.sum((beta_density(chances, grid, width) - histogram) ** 2))

    return float(minimize_scalar(gap, bounds=BANDWIDTHS, method="bounded").x)


def beta_density(chances: Floats, grid: Floats, width: float) -> Floats:
    """Chen's beta kernel density at the points of ``grid``, scaled to sum to 1."""
    t, a, b = chances.clip(GUARD, 1 - GUARD), grid[:, None] / width, (1 - grid[:, None]) / width
    density = np.exp(a * np.log(t) + b * np.log1p(-t) - betaln(a + 1, b + 1)).sum(axis=1)
    return density / density.sum()
