"""From any out-of-sample score to the probability that an unlabeled row is positive.

Isotonic regression of the labels on the score gives the ratio of the labeled to the unlabeled
density, and the prior turns that into a posterior (Jain, White and Radivojac, NIPS 2016). Two
departures: the fit is averaged over a Bayesian bootstrap, which smooths its steps, and the
log-odds are shifted so that the unlabeled rows' probabilities average to the prior.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq, isotonic_regression
from scipy.special import expit, logit

from puprior.base.arrays import Floats, Mask

QUANTILES = 256  # of each sample
RESAMPLES = 100
# Weight of a gentle slope that is mixed in, so that no row is certain and the ranking is kept.
DOUBT = 0.01


class Calibration(NamedTuple):
    """A rising, piecewise linear map that is constant beyond its knots."""

    knots: Floats
    probabilities: Floats

    def __call__(self, scores: Floats) -> Floats:
        return np.clip(np.interp(scores, self.knots, self.probabilities), 0, 1)


def calibrate(
    scores: Floats, labeled: Mask, alpha: float, purity: float = 1.0, weights: Floats | None = None
) -> Calibration:
    """Fit the map on finite out-of-sample scores; ``alpha`` is the share of positives in U.

    ``weights`` make biased labeled rows stand for the hidden positives.
    """
    samples = scores[labeled], scores[~labeled]
    levels = np.linspace(0, 1, QUANTILES)
    knots = np.unique([np.quantile(v, levels, method="nearest") for v in samples]).astype(float)
    if not 0 < alpha < purity:
        return Calibration(knots, np.full(len(knots), float(alpha)))
    counted = 1 if weights is None else weights[labeled] / weights[labeled].mean()
    known, unknown = _spread(samples[0], knots, counted), _spread(samples[1], knots, 1)
    # The resampling only smooths, so its draws are a constant of the method, like a kernel's shape.
    rng = np.random.default_rng(0)
    fits = [
        _posterior(rng.gamma(known), rng.gamma(unknown), alpha, purity) for _ in range(RESAMPLES)
    ]
    slope = alpha + min(alpha, 1 - alpha) * np.linspace(-0.9, 0.9, len(knots))
    log_odds = logit(np.clip((1 - DOUBT) * np.mean(fits, axis=0) + DOUBT * slope, 1e-15, 1 - 1e-15))

    def excess(shift: float) -> float:
        return float(np.average(expit(log_odds + shift), weights=unknown)) - alpha

    return Calibration(knots, expit(log_odds + brentq(excess, -1000, 1000)))


def _spread(scores: Floats, knots: Floats, weights: Floats | float) -> Floats:
    """Count each row at its two nearest knots, with the weights that interpolation will use."""
    part, whole = np.modf(np.interp(scores, knots, np.arange(len(knots))))
    left, size = whole.astype(int), len(knots) + 1
    counts = np.bincount(left, weights * (1 - part), size)
    counts += np.bincount(left + 1, weights * part, size)
    return counts[:-1].astype(float)


def _posterior(known: Floats, unknown: Floats, alpha: float, purity: float) -> Floats:
    known, unknown = known / known.sum(), unknown / unknown.sum()
    both = known + unknown
    share = np.minimum(isotonic_regression(known / both, weights=both).x, 1 - 1e-15)
    ratio = share / (1 - share)
    return np.clip(alpha * ((1 - alpha) * ratio - (1 - purity)) / (purity - alpha), 0, 1)
