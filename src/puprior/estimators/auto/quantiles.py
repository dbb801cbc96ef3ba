"""Quantiles of alpha, as predicted by a network that was trained on simulated scores."""

import numpy as np
from scipy.special import ndtr, ndtri

from puprior.base.arrays import Floats
from puprior.estimators.auto.profile import network_inputs
from puprior.estimators.network import Network

NORMAL_SCORES = np.linspace(-2.8, 2.8, 15)
PROBABILITIES = ndtr(NORMAL_SCORES)
"""The network has one output for each."""


def to_angle(alpha: Floats) -> Floats:
    """The scale of the network's outputs, -1 to 1. It is finest for priors near 0 and 1."""
    return np.arcsin(2 * alpha - 1) / (np.pi / 2)


def from_angle(angle: Floats) -> Floats:
    return (1 + np.sin(np.clip(angle, -1, 1) * np.pi / 2)) / 2


def alpha_quantiles(network: Network, profile: Floats, probabilities: Floats) -> Floats:
    """Interpolate between the network's outputs; beyond them, run to 0 and 1 with the odds."""
    angles = np.sort(network(network_inputs(profile[None]))[0]).astype(np.float64)
    inner = from_angle(np.interp(ndtri(probabilities), NORMAL_SCORES, angles))
    lower = inner * np.minimum(1, probabilities / PROBABILITIES[0])
    return 1 - (1 - lower) * np.minimum(1, (1 - probabilities) / (1 - PROBABILITIES[-1]))
