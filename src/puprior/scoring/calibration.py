"""From any out-of-sample score to the probability that an unlabeled row is positive.

Isotonic regression of the labels on the score gives the ratio of the labeled to the unlabeled
density, and the prior turns that into a posterior (Jain, White and Radivojac, NIPS 2016). Two
departures: the fit is averaged over a Bayesian bootstrap, which smooths its steps, and the
log-odds are shifted so that the unlabeled rows' probabilities average to the prior.
"""

from typing import NamedTuple

import numpy as np
import scipy
from scipy.special import logit

from puprior.base.arrays import Floats, Ints, Mask

# Chosen on the development list.
QUANTILES = 256  # of each sample
RESAMPLES = 100
# Weight of a gentle slope that is mixed in, so that no row is certain and the ranking is kept.
DOUBT = 0.01
_TINY = 1e-15


class Calibration(NamedTuple):
    """A rising, piecewise linear map that is constant beyond its knots."""

    knots: Floats
    probabilities: Floats

    def __call__(self, scores: Floats) -> Floats:
        return np.clip(np.interp(scores, self.knots, self.probabilities), 0, 1)


class Scenarios(NamedTuple):
    """The likeliest map, and the others that the data leave open, as a line each at its knots."""

    best: Calibration
    curves: Floats


def calibrate(
    scores: Floats, labeled: Mask, alpha: float, purity: float = 1.0, weights: Floats | None = None
) -> Calibration:
    """Fit the map on finite out-of-sample scores; ``alpha`` is the share of positives in U.

    ``weights`` say how much each row counts within its side.
    """
    knots, curves = resampled_curves(scores, labeled, alpha, purity, weights)
    if not 0 < alpha < purity:
        return Calibration(knots, np.full(len(knots), float(alpha)))
    rows = spread_side(scores, ~labeled, knots, weights)
    return Calibration(knots, shifted(curves.mean(axis=0), rows, alpha))


def resampled_curves(
    scores: Floats, labeled: Mask, alpha: float, purity: float = 1.0, weights: Floats | None = None
) -> tuple[Floats, Floats]:
    """The knots, and the probabilities there for each resample, before they are shifted."""
    knots, known, unknown = _counts(scores, labeled, weights)
    if not 0 < alpha < purity:
        return knots, np.full((1, len(knots)), float(alpha))
    # The resampling only smooths, so its draws are a constant of the method, like a kernel's shape.
    rng = np.random.default_rng(0)
    ratios = [
        _ratios(rng.gamma(known), rng.gamma(unknown), alpha, purity) for _ in range(RESAMPLES)
    ]
    slope = alpha + min(alpha, 1 - alpha) * np.linspace(-0.9, 0.9, len(knots))
    return knots, (1 - DOUBT) * np.clip(alpha * np.array(ratios), 0, 1) + DOUBT * slope


def density_ratios(
    scores: Floats, labeled: Mask, alpha: float, purity: float, weights: Floats | None
) -> Floats:
    """At each row's score, the positives' density over that of the unlabeled rows."""
    knots, known, unknown = _counts(scores, labeled, weights)
    return np.interp(scores, knots, _ratios(known, unknown, alpha * (alpha < purity), purity))


def shifted(curves: Floats, rows: Floats, means: Floats | float) -> Floats:
    """Move each curve's log-odds until the ``rows`` at its knots have the wanted mean."""
    odds = np.atleast_2d(np.clip(curves, _TINY, 1 - _TINY))
    odds, shares = odds / (1 - odds), rows / max(rows.sum(), _TINY)
    wanted = np.broadcast_to(np.clip(means, _TINY, 1 - _TINY), len(odds))
    shift, at = np.zeros(len(odds)), np.arange(len(odds))
    low, high, moved = shift - 80, shift + 80, np.empty_like(odds)
    # Newton's method on the logit of the mean, which falls back on halving the bracket. Only the
    # curves in ``at`` have not arrived yet.
    for _ in range(60):
        now = odds[at] * np.exp(shift)[:, None]
        moved[at] = now = now / (1 + now)
        mean = np.clip(now @ shares, _TINY, 1 - _TINY)
        slope, goal = (mean - (now * now) @ shares) / (mean * (1 - mean)), wanted[at]
        low, high = np.where(mean < goal, shift, low), np.where(mean > goal, shift, high)
        step = shift + (logit(goal) - logit(mean)) / np.maximum(slope, _TINY)
        shift = np.where((low <= step) & (step <= high), step, (low + high) / 2)
        is_off = np.abs(mean - goal) >= 1e-12
        at, shift, low, high = (each[is_off] for each in (at, shift, low, high))
        if not len(at):
            break
    return moved.reshape(np.shape(curves))


def spread(scores: Floats, knots: Floats, weights: Floats | float = 1) -> Floats:
    """Count each row at its two nearest knots, with the weights that interpolation will use."""
    scores = scores if np.ndim(weights) else np.sort(scores)  # which finds its knots far sooner
    return spread_sets(scores, knots, np.zeros(len(scores), int), 1, weights)[0]


def spread_side(scores: Floats, side: Mask, knots: Floats, weights: Floats | None) -> Floats:
    """As :func:`spread`, for the labeled or the unlabeled rows. Their weights average 1."""
    return spread(
        scores[side], knots, 1 if weights is None else weights[side] / weights[side].mean()
    )


def spread_sets(
    scores: Floats, knots: Floats, sets: Ints, count: int, weights: Floats | float = 1
) -> Floats:
    """As :func:`spread`, with a line for each of ``count`` sets; ``sets`` has each row's number."""
    part, whole = np.modf(np.interp(scores, knots, np.arange(len(knots))))
    width = len(knots) + 1
    left = sets * width + whole.astype(int)
    counts = np.bincount(left, weights * (1 - part), count * width)
    counts += np.bincount(left + 1, weights * part, count * width)
    return counts.reshape(count, width)[:, :-1].astype(float)


def _counts(scores: Floats, labeled: Mask, weights: Floats | None) -> tuple[Floats, Floats, Floats]:
    """The knots, and the labeled and the unlabeled rows at each."""
    levels, sides = np.linspace(0, 1, QUANTILES), (labeled, ~labeled)
    # A vectorised sort beats the hundreds of partial sorts inside np.quantile.
    ordered = (np.sort(scores[side]) for side in sides)
    knots = np.unique([own[np.around(levels * (len(own) - 1)).astype(int)] for own in ordered])
    known, unknown = (spread_side(scores, side, knots, weights) for side in sides)
    return knots.astype(float), known, unknown


def _ratios(known: Floats, unknown: Floats, alpha: float, purity: float) -> Floats:
    known, unknown = known / known.sum(), unknown / unknown.sum()
    both = np.maximum(known + unknown, _TINY**2)  # rows may weigh 0
    # SciPy imports its optimisers only now, which spares a saved model that time.
    share = np.minimum(scipy.optimize.isotonic_regression(known / both, weights=both).x, 1 - _TINY)
    return np.maximum((1 - alpha) * share / (1 - share) - (1 - purity), 0) / (purity - alpha)
