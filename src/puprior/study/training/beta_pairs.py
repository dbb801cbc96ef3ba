"""Pairs of Beta densities, spread evenly over how much they overlap (Zeiberg et al. 2020)."""

import numpy as np
from scipy.special import betainc, betaln

from puprior.base.arrays import Floats

N_BINS = 100  # as in the paper, like the ranges that the pairs are drawn from
_PROPOSALS_AT_ONCE = 20_000  # set by hand
_BISECTIONS = 40  # finds a crossing of the densities to within 1e-12


def balanced_pairs(pairs_per_bin: int, seed: int) -> Floats:
    """Rows (a0, b0, a1, b1) in random order, equally many in each of 100 bins of distance."""
    rng = np.random.default_rng(seed)
    bins = [np.empty((0, 4))] * N_BINS
    while min(map(len, bins)) < pairs_per_bin:
        pairs = _propose(rng, _PROPOSALS_AT_ONCE)
        index = np.minimum((N_BINS * density_distance(*pairs.T)).astype(int), N_BINS - 1)
        bins = [np.vstack((kept, pairs[index == i]))[:pairs_per_bin] for i, kept in enumerate(bins)]
    return rng.permutation(np.vstack(bins))


def density_distance(a0: Floats, b0: Floats, a1: Floats, b1: Floats) -> Floats:
    """Yang's normalised distance (p = 1) from Beta(a0, b0) to Beta(a1, b1), for a1 > a0, b1 > b0.

    It equals 2T / (1 + T) for total variation T. The log density ratio is concave, so f1 exceeds
    f0 on one interval, whose ends are found by bisection from the peak.
    """
    offset = betaln(a0, b0) - betaln(a1, b1)
    peak = (a1 - a0) / (a1 - a0 + b1 - b0)
    excess = []
    for end in (0.0, 1.0):
        inside, outside = peak, np.full_like(peak, end)
        for _ in range(_BISECTIONS):
            x = (inside + outside) / 2
            with np.errstate(divide="ignore", invalid="ignore"):
                f1_higher = (a1 - a0) * np.log(x) + (b1 - b0) * np.log1p(-x) + offset > 0
            inside, outside = np.where(f1_higher, x, inside), np.where(f1_higher, outside, x)
        excess.append(betainc(a1, b1, inside) - betainc(a0, b0, inside))
    variation = np.clip(excess[1] - excess[0], 0, 1)
    return 2 * variation / (1 + variation)


def _propose(rng: np.random.Generator, n: int) -> Floats:
    a0 = rng.uniform(2, 100, n)
    b0 = a0 * rng.uniform(1, 10, n)
    a1 = a0 * (1 + rng.beta(0.5, 0.5, n))
    b1 = b0 * (1 + rng.beta(0.5, 0.5, n))
    return np.column_stack((a0, b0, a1, b1))
