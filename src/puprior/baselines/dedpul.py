"""DEDPUL (Ivanov, ICMLA 2020): the prior that equals the mean of its own posteriors.

With r the ratio of the positives' density of scores to the unlabeled rows', the posterior of a row
is min(1, alpha r). The constants and the smoothing are those of the author's experiments.

Departures from the author's program:

- The optional trend step is left out. Densities are computed on a fine grid, and r is read at no
  more than 20,000 evenly spaced ranks.
- Probabilities are capped just below 1. Scores outside [0, 1] are replaced by class-balanced ranks,
  with ties broken at random. So are scores where over 1 % of the pairs from the two sides tie.
- If r < 1 everywhere, the answer is the mean of r. That program answers 1, even when no unlabeled
  row resembles the positives.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy import fft, ndimage

from puprior.base.arrays import Floats
from puprior.base.errors import NotApplicable, use_method
from puprior.prior.sample import Sample
from puprior.prior.share import Share

GUARD = 1e-5
MAX_RATIO = 50
# The rest belong to the departures above, and were set by hand.
MAX_POINTS = 20_000
"""The ratio is read at no more than this many evenly spaced ranks of the unlabeled rows."""
MAX_TIES = 0.01
"""Chance that a labeled and an unlabeled row tie, above which the scores have no density."""
STEPS_PER_BANDWIDTH = 1024
MAX_STEPS = 2**20


def estimate(sample: Sample) -> Share:
    """Estimate ``alpha`` from probabilities, or from the ranks of any other scores."""
    if sample.n_labeled < 2 or sample.n_unlabeled < 20:
        raise NotApplicable(
            "dedpul needs 2 labeled and 20 unlabeled rows to estimate densities, not "
            f"{sample.n_labeled:,} and {sample.n_unlabeled:,}. Use {use_method('bbe')}."
        )
    return Share(_consistent_prior(density_ratio(sample)))


def density_ratio(sample: Sample) -> Floats:
    """The smoothed ratio of the positives' density to the unlabeled rows', in ascending order."""
    y_p, y_u = _unlabeled_chances(sample)
    count = min(len(y_u), MAX_POINTS)
    y = y_u[(2 * np.arange(count) + 1) * len(y_u) // (2 * count)]
    ratio = np.minimum(MAX_RATIO, _density(y_p, 0.1, y) / (_density(y_u, 0.05, y) + GUARD))
    ratio = running_median(ratio, 5)
    top = np.searchsorted(y, (y_p.mean() + y_u.mean()) / 2, "right")
    ratio[:top] = np.maximum.accumulate(ratio[:top][::-1])[::-1]
    return np.sort(running_median(ratio, count // 20))


def running_median(values: Floats, reach: int) -> Floats:
    """Median of the values within ``reach`` places; the window shrinks to stay centred."""
    smooth = ndimage.median_filter(values, size=2 * reach + 1)
    for source, target in (values, smooth), (values[::-1], smooth[::-1]):
        target[:reach] = pd.Series(source[: 2 * reach]).expanding().median().to_numpy()[::2]
    return smooth


def _unlabeled_chances(sample: Sample) -> tuple[Floats, Floats]:
    """Pr(unlabeled | x) of the labeled rows and of the unlabeled rows, each in ascending order."""
    scores, labeled = sample.values.astype(np.float64), sample.labeled
    if scores.min() >= 0 and scores.max() <= 1:
        y = np.maximum(1 - scores, GUARD)
        y_p, y_u = np.sort(y[labeled]), np.sort(y[~labeled])
        ties = np.searchsorted(y_u, y_p, "right") - np.searchsorted(y_u, y_p, "left")
        if ties.mean() <= MAX_TIES * len(y_u) and min(np.ptp(y_p), np.ptp(y_u)) > 1e-9:
            return y_p, y_u
    # Two bandwidths would give a tied value two different heights, so ties are broken at random.
    shuffle = np.random.default_rng(sample.seed).permutation(len(scores))
    ranked = labeled[shuffle[np.argsort(-scores[shuffle], kind="stable")]]
    weights = np.where(ranked, 0.5 / sample.n_labeled, 0.5 / sample.n_unlabeled)
    y = weights.cumsum() - weights / 2
    return y[ranked], y[~ranked]


def _density(y: Floats, relative_bandwidth: float, at: Floats) -> Floats:
    """Gaussian kernel density of ``y`` on the logit scale, by linear binning and convolution."""
    t, t_at = (np.log(v / (1 - v + GUARD)) for v in (y, at))
    bandwidth = relative_bandwidth * t.std(ddof=1)
    low, span = t[0] - 8 * bandwidth, t[-1] - t[0] + 16 * bandwidth
    step = max(bandwidth / STEPS_PER_BANDWIDTH, span / MAX_STEPS)
    size = fft.next_fast_len(int(span / step) + 2, real=True)
    fraction, whole = np.modf((t - low) / step)
    cell = whole.astype(np.intp)
    mass = np.bincount(cell, 1 - fraction, size) + np.bincount(cell + 1, fraction, size)

    # The kernel's own transform is Gaussian, and nil beyond 10 of its standard deviations.
    frequency = 2 * np.pi * bandwidth * fft.rfftfreq(size, step)
    frequency = frequency[frequency < 10]
    smooth = fft.irfft(fft.rfft(mass)[: len(frequency)] * np.exp(-(frequency**2) / 2), size)
    density = np.interp((t_at - low) / step, np.arange(size), smooth, left=0, right=0)
    return np.maximum(density, 0) / (len(t) * step * (at * (1 - at) + GUARD))


def _consistent_prior(ratio: Floats) -> float:
    """The fixed point of the mean posterior or, failing that, the bend of its shortfall."""
    below = np.concatenate([[0], ratio.cumsum()])

    def mean_posterior(prior: Any) -> Any:
        unsaturated = ratio.searchsorted(1 / prior)
        return 1 + (prior * below[unsaturated] - unsaturated) / len(ratio)

    if ratio[-1] < 1:
        # The author's loop stops at once and answers 1, even if no row resembles a positive.
        return float(ratio.mean())
    fixed = 1.0
    for _ in range(1000):
        following = mean_posterior(fixed)
        if abs(following - fixed) < GUARD or fixed * ratio[-1] < 1:
            break
        fixed = following

    grid = np.arange(1000, 0, -1) / 1000
    shortfall = grid - mean_posterior(grid)
    bend = grid[1 + np.argmax(np.where(shortfall[1:-1] < 0.05, np.diff(shortfall, 2), -np.inf))]
    crosses = fixed > 0.001 and np.count_nonzero(shortfall < 0) >= 2
    return float(fixed if crosses or bend <= fixed else bend)
