"""Quantiles of alpha, as predicted by a network that was trained on simulated scores.

The interval is the shortest that has the wanted probability, since equal tails are a seventh wider.
It gets a small margin for real scores being unlike simulated ones, without which it covers 4 points
less often. Samples of over 10,000 labeled or 30,000 unlabeled rows count as that large, and levels
above 0.995 are extrapolated.
"""

import numpy as np
from scipy.special import ndtr, ndtri

from puprior.base.arrays import Floats
from puprior.base.network import Network
from puprior.prior.auto.profile import network_inputs

NORMAL_SCORES = np.linspace(-2.8, 2.8, 15)
PROBABILITIES = ndtr(NORMAL_SCORES)
"""The network has one output for each."""
MISFIT = 0.009
"""Standard deviation, as an angle, allowed for real scores being unlike the simulated ones.
It was chosen on the development list."""


def to_angle(alpha: Floats) -> Floats:
    """The scale of the network's outputs, -1 to 1. It is finest for priors near 0 and 1."""
    return np.arcsin(2 * alpha - 1) / (np.pi / 2)


def from_angle(angle: Floats) -> Floats:
    return (1 + np.sin(np.clip(angle, -1, 1) * np.pi / 2)) / 2


def predict_angles(network: Network, profile: Floats) -> Floats:
    """The network's outputs, put in order: nothing else keeps them from crossing."""
    return np.sort(network(network_inputs(profile[None]))[0]).astype(np.float64)


def quantiles(angles: Floats, probabilities: Floats) -> Floats:
    """Interpolate between the network's outputs; beyond them, run straight to 0 and 1."""
    inner = from_angle(np.interp(ndtri(probabilities), NORMAL_SCORES, angles))
    lower = inner * np.minimum(1, probabilities / PROBABILITIES[0])
    return 1 - (1 - lower) * np.minimum(1, (1 - probabilities) / (1 - PROBABILITIES[-1]))


def median(angles: Floats) -> float:
    return float(quantiles(angles, np.array([0.5]))[0])


def interval(angles: Floats, level: float) -> tuple[float, float]:
    """The shortest interval, widened by the margin for ``MISFIT``."""
    margin = -MISFIT * ndtri((1 - level) / 2)
    ends = to_angle(np.array(shortest_interval(angles, level)))
    low, high = from_angle(ends + np.array([-margin, margin])).tolist()
    return low, high


def shortest_interval(angles: Floats, level: float) -> tuple[float, float]:
    """The shortest interval of probability ``level`` that holds the median.

    Overlapping classes make alpha look too high, never too low, so its distribution is skewed.
    """
    below = np.linspace(max(0, 0.5 - level), min(0.5, 1 - level), 41)
    lows, highs = quantiles(angles, below), quantiles(angles, np.minimum(below + level, 1))
    best, middle = np.argmin(highs - lows), median(angles)
    return min(float(lows[best]), middle), max(float(highs[best]), middle)
