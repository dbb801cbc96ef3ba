"""The rank profile: what the network sees of a set of scores.

Walk down the ranking until a share t of the labeled rows is passed. If only positives lie on the
way, a share ``alpha * t`` of the unlabeled rows is passed too; negatives add to that. The profile
is this ratio at many depths t, so it is the same for any increasing map of the scores.
"""

import numpy as np

from puprior.base.arrays import Floats, Ints

RECIPE = "rank profile 2"
# The depths and the features' scales were set by hand. The shipped weights depend on them.
DEPTHS = np.r_[0.01, 0.025, np.linspace(0.05, 0.9, 18), 0.925, 0.95, 0.97, 0.98, 0.99, 0.996, 1]
MAX_LABELED, MAX_UNLABELED = 10_000, 30_000
"""The largest simulated samples. Larger ones count as this large, which widens the interval."""

_MAX_RATIO = 2
_DEEP = DEPTHS > 0.62
_STANDARD_ERRORS = np.array([0.0, 0.5, 1.5, 4.0])


def rank_profile(positives: Floats, unlabeled: Floats) -> Floats:
    """The ratio at each of ``DEPTHS``, then the two sample sizes."""
    sizes = min(len(positives), MAX_LABELED), min(len(unlabeled), MAX_UNLABELED)
    return np.append(rank_ratios(positives, unlabeled, DEPTHS), sizes)


def rank_ratios(positives: Floats, unlabeled: Floats, depths: Floats) -> Floats:
    """The share of unlabeled rows that is passed at each depth, divided by that depth."""
    ranks, n_p = _ranks(len(positives), depths), len(positives)
    return unlabeled_above(positives, unlabeled, ranks) / len(unlabeled) / (ranks / (n_p + 1))


def unlabeled_above(positives: Floats, unlabeled: Floats, ranks: Ints) -> Floats:
    """Unlabeled rows ahead of the positives at ``ranks`` (1 is the best), ties broken at random.

    This is the mean over all ways to break them, so it needs no seed.
    """
    p, u, index = np.sort(positives), np.sort(unlabeled), len(positives) - ranks
    below, not_above = u.searchsorted(p[index], "left"), u.searchsorted(p[index], "right")
    first, last = p.searchsorted(p[index], "left"), p.searchsorted(p[index], "right")
    return len(u) - not_above + (not_above - below) * (last - index) / (last - first + 1)


def network_inputs(profiles: Floats) -> Floats:
    """Spread profiles, one a row, into features of about unit size.

    Square roots make the sampling noise alike at small and large ratios. The rest follows from the
    ratios, but a small network is slow to find it: the slopes between depths, the least ratio once
    standard errors are added, and the ratios from the bottom of the ranking, for high priors.
    """
    ratios, n_p, n_u = np.hsplit(profiles.astype(np.float64), [-2, -1])
    roots = np.sqrt(np.minimum(ratios, _MAX_RATIO))
    slopes = np.diff(ratios * DEPTHS, axis=1) / np.diff(DEPTHS)
    noise = np.sqrt((roots**2 * (1 - DEPTHS) / n_p + 1 / n_u) / DEPTHS)
    minima = [(roots + z * noise).min(axis=1, keepdims=True) for z in _STANDARD_ERRORS]
    from_top = np.hstack([roots, np.sqrt(slopes.clip(0, _MAX_RATIO)), *minima])

    depths = _ranks(n_p)[:, _DEEP] / (n_p + 1)
    left = (1 - ratios[:, _DEEP] * depths).clip(0) + 1 / n_u
    from_bottom = [np.log(left / (1 - depths)) / 2 - 0.5, 3 * np.sqrt(left) - 2]
    sizes = [np.log(n_p / 300) / 1.5, np.log(n_u / 2000) / 1.5]
    return np.hstack([3 * (from_top - 0.6), *from_bottom, *sizes], dtype=np.float32)


def _ranks(n_labeled: int | Floats, depths: Floats = DEPTHS) -> Ints:
    return np.ceil(depths * n_labeled - 1e-6).astype(int)
