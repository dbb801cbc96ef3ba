"""AlphaMax (Jain, White, Trosset and Radivojac, arXiv:1601.01944).

For each candidate prior, the unlabeled rows' histogram is split into a positive part of that size
and a remainder, so as to explain both samples best. The likelihood is flat while the positives'
histogram fits inside the unlabeled rows', and then falls. The estimate is the elbow.

The elbow needs ten candidates on each side, so the answer lies between 0.10 and 0.89. There is a
warning if it is at an end of that range, or above BBE's upper bound.

Departures from the authors' program:

- Each maximum comes from its optimality conditions, and not from a general solver.
- Their program stops refitting the line to the left of the elbow after 0.19, evidently by mistake.
  Here it is refitted at every candidate.
- The bin width is Scott's, rounded to 1, 2, 3 or 5 times a power of ten. This imitates MATLAB's
  automatic choice, and has not been checked against MATLAB.
- Identical histograms give 1. Samples that share no bin are refused.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from puprior.base.arrays import Floats, Mask
from puprior.base.errors import Doubt, NotApplicable, use_method
from puprior.baselines import bbe
from puprior.prior.sample import Sample
from puprior.prior.share import Share

# The grid and the window are the authors'. The halvings exhaust double precision.
PRIORS = np.arange(1, 100) / 100
WINDOW = 10
HALVINGS = 60


def estimate(sample: Sample) -> Share:
    """Estimate ``alpha``, between 0.10 and 0.89, from the histograms of the scores."""
    w, p = histograms(sample.values, sample.labeled)
    if not p.any():
        raise NotApplicable(
            "alphamax has no likelihood to fit, as no unlabeled row scores near a labeled one. "
            f"The prior is probably near 0; use {use_method('bbe')}."
        )
    curve = log_likelihoods(w, p)
    if np.ptp(curve) < 1e-9:
        return Share(1.0)  # The two histograms agree.
    alpha = float(PRIORS[elbow(curve)])
    if 0.10 < alpha < 0.89 and alpha <= bbe.estimate(sample).bound:
        return Share(alpha)
    warning = (
        "AlphaMax can only answer between 0.10 and 0.89, and this answer is at an end of that "
        "range or more than the scores allow. The prior may be outside it: "
        f"use {use_method('bbe')}."
    )
    return Share(alpha, doubts=(Doubt("out_of_range", warning),))


def histograms(scores: Floats, labeled: Mask) -> tuple[Floats, Floats]:
    """Shares of the unlabeled and of the labeled rows in each bin that holds an unlabeled row."""
    scores = scores / 10.0 ** np.floor(np.log10(np.abs(scores).max().clip(1e-300)))
    positives = scores[labeled]
    spread = positives.std(ddof=1) if np.ptp(positives) > 1e-100 else scores.std() or 1
    bins = np.floor((scores - scores.min()) / _round(3.5 * spread / len(positives) ** (1 / 3)))
    # Bins without positives all behave alike, so they are pooled: outliers then cost nothing.
    shared = np.unique(bins[labeled])
    index = np.where(np.isin(bins, shared), np.searchsorted(shared, bins), len(shared))
    w, p = (np.bincount(index[m], minlength=len(shared) + 1) / m.sum() for m in (~labeled, labeled))
    return w[w > 0], p[w > 0]


def _round(width: float) -> float:
    """The nearest of 1, 2, 3, 5 and 10 times a power of ten."""
    unit = 10.0 ** np.floor(np.log10(width))
    return float(unit * min((1, 2, 3, 5, 10), key=lambda nice: abs(nice - width / unit)))


def log_likelihoods(w: Floats, p: Floats) -> Floats:
    """For each of ``PRIORS``, the greatest mean log-likelihood of both samples.

    This maximises sum(w log(w - z + alpha p) + p log(z / alpha)) over 0 <= z <= w with
    sum(z) = alpha. Given the constraint's multiplier, each z is the root of a quadratic.
    """
    alpha, p = PRIORS[:, None], np.maximum(p, 1e-12)
    total = w + alpha * p
    low, high = -1 / (1 - alpha) - 1, 1 / alpha + 1
    for _ in range(HALVINGS):
        multiplier = (low + high) / 2
        b = multiplier * total + w + p
        root = np.sqrt(np.maximum(b**2 - 4 * multiplier * p * total, 0))
        # Two forms of one root; each is free of cancellation for one sign of b.
        rising = b >= 0
        z = np.where(rising, 2 * p * total, b - root) / np.where(rising, b + root, 2 * multiplier)
        z = np.minimum(z, w)
        too_much = z.sum(axis=1, keepdims=True) > alpha
        low, high = np.where(too_much, multiplier, low), np.where(too_much, high, multiplier)
    return np.log(w - z + alpha * p) @ w + np.log(z / alpha) @ p


def elbow(curve: Floats) -> int:
    """Index of the largest change of slope, relative to how far the curve has fallen by then."""
    y = -np.maximum.accumulate(curve[::-1])[::-1]
    y = np.clip(y, y[2], y[-3])  # The median of each point's five nearest, since y is monotone.
    y = (y - y[0]) / (np.ptp(y) or 1)
    slopes = supporting_slopes(y)
    heights = np.median(sliding_window_view(y, WINDOW), axis=1)
    scores = (slopes[WINDOW:] - slopes[:-WINDOW]) / (heights[:-WINDOW] + 0.01)
    return int(scores.argmax()) + WINDOW - 1


def supporting_slopes(y: Floats) -> Floats:
    """Slope, per step, of each window's least-squares line among those below the whole curve.

    The slope is at least 1/100 of the end-to-end one. A line of given slope is best when it
    touches the curve, which leaves a convex problem in the slope alone.
    """
    x = np.arange(len(y))
    windows = sliding_window_view(x, WINDOW)
    low = np.full((len(windows), 1), (y[-1] - y[0]) / x[-1] / 100)
    high = np.full_like(low, np.diff(y).max())
    for _ in range(HALVINGS):
        slope = (low + high) / 2
        touch = (y - slope * x).argmin(axis=1, keepdims=True)
        residuals = y[windows] - y[touch] - slope * (windows - touch)
        too_flat = (residuals * (windows - touch)).sum(axis=1, keepdims=True) > 0
        low, high = np.where(too_flat, slope, low), np.where(too_flat, high, slope)
    return slope[:, 0]
