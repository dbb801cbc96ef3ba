"""The fixed-length summary of a distance curve that a network reads."""

import numpy as np

from puprior.base.arrays import Floats

N_FEATURES = 100
RECIPE = "percentiles 0-99 of the step-wise mean curve, linear interpolation, unit sum"
"""Stored with every set of weights. Change it whenever ``curve_features`` changes."""


def curve_features(curve: Floats) -> Floats:
    """Follow :data:`RECIPE`. The result is all zeros if all these percentiles are."""
    # A vectorised sort beats the 200 partial sorts inside np.percentile.
    position = np.arange(N_FEATURES) * ((len(curve) - 1) / N_FEATURES)
    percentiles = np.interp(position, np.arange(len(curve)), np.sort(curve))
    return percentiles / (percentiles.sum() or 1.0)
