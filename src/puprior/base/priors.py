"""Conversions between the three quantities that papers call a prior.

``alpha`` is the share of positives among the unlabeled rows, the pooled prior their share among
all rows, and the label frequency the share of all positives that carry a label.
``purity`` is the share of true positives among the labeled rows.
"""

from statistics import NormalDist

import numpy as np

from puprior.base.arrays import Floats


def pooled_prior(alpha: float, n_labeled: float, n_unlabeled: float, purity: float = 1.0) -> float:
    return (purity * n_labeled + alpha * n_unlabeled) / (n_labeled + n_unlabeled)


def label_frequency(
    alpha: float, n_labeled: float, n_unlabeled: float, purity: float = 1.0
) -> float:
    positives = purity * n_labeled + alpha * n_unlabeled
    return purity * n_labeled / positives if positives else 1.0


def alpha_from_pooled_prior(prior: float, n_labeled: int, n_unlabeled: int) -> float:
    return clip_share((prior * (n_labeled + n_unlabeled) - n_labeled) / n_unlabeled)


def alpha_from_label_frequency(frequency: float, n_labeled: int, n_unlabeled: int) -> float:
    if frequency <= 0:
        return 1.0
    return clip_share(n_labeled / n_unlabeled * (1 - frequency) / frequency)


def plausible_shares(
    alpha: float, interval: tuple[float, float], level: float, normal: Floats
) -> Floats:
    """Turn standard normal draws into shares whose median is ``alpha``, with this interval."""
    low, middle, high = np.arcsin(np.sqrt(np.clip([interval[0], alpha, interval[1]], 0, 1)))
    steps = normal / NormalDist().inv_cdf(0.5 + level / 2)
    angles = middle + steps * np.where(steps < 0, middle - low, high - middle)
    return np.sin(np.clip(angles, 0, np.pi / 2)) ** 2


def central_range(draws: Floats, level: float) -> Floats:
    """The ends between which a share ``level`` of the draws lie, along the first axis."""
    return np.quantile(draws, [0.5 - level / 2, 0.5 + level / 2], axis=0)


def clip_share(value: float) -> float:
    return min(max(float(value), 0.0), 1.0)
