"""The fixed-length summary of a distance curve that a network reads."""

import numpy as np

from puprior.base.arrays import Floats

N_FEATURES = 100  # as in the paper
RECIPE = "percentiles 0-99 of the step-wise mean curve, linear interpolation, unit sum"
"""Stored with every set of weights. Change it whenever ``curve_features`` changes."""


def curve_features(curve: Floats) -> Floats:
    """Follow :data:`RECIPE`. The result is all zeros if all these percentiles are."""
    # A vectorised sort beats the 200 partial sorts inside np.percentile.
    position = np.arange(N_FEATURES) * ((len(curve) - 1) / N_FEATURES)
    percentiles = np.interp(position, np.arange(len(curve)), np.sort(curve))
    return percentiles / (percentiles.sum() or 1.0)


SPACE_RECIPE = "percentiles 0-99 scaled from 0 to 1; the lowest over the highest; log sample sizes"
"""For curves in several dimensions, which start far above 0 and depend much on the sample sizes."""
SPACE_SIZES = (30, 1200), (200, 8000)
"""The labeled and unlabeled rows of the simulations. Larger samples count as this large."""


def space_features(curve: Floats, n_labeled: int) -> Floats:
    """Follow :data:`SPACE_RECIPE`."""
    percentiles = curve_features(curve)
    low, high = percentiles[0], percentiles[-1] or 1.0
    sizes = np.log(np.clip([n_labeled, len(curve)], *np.transpose(SPACE_SIZES)) / 500) / 3
    return np.r_[(percentiles - low) / (high - low or 1.0), low / high, sizes]
