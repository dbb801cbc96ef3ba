"""The likelihood of PU labels that the smooth models share.

If a row is positive with chance sigmoid(f), the ratio of the positives' density to the unlabeled
rows' is sigmoid(f) / alpha. So its logarithm is ``ceiling + log sigmoid(f)``, and the ceiling is
fitted with the rest. Unlike plain logistic regression, this can be flat over all sure positives.
"""

import numpy as np
from scipy.special import expit

from puprior.base.arrays import Floats, Mask

START_BIAS, START_CEILING = -0.5, 1.0
"""Together these give a density ratio near 1, so that a fit starts from no signal."""
_LIMIT = 600  # the exponential of more may overflow


def log_ratio(f: Floats, ceiling: float) -> Floats:
    return ceiling - softplus(-f)


def softplus(z: Floats) -> Floats:
    return np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z)))


def log_odds(labeled: Mask) -> float:
    """What turns a log ratio into the logit of being labeled."""
    count = np.count_nonzero(labeled)
    return float(np.log(np.divide(count, len(labeled) - count)))


def soft_loss(f: Floats, _ceiling: float, targets: Floats) -> tuple[float, Floats, float]:
    """As :func:`label_loss`, for known probabilities of being positive, which need no ceiling."""
    return float(np.sum(softplus(f) - targets * f)), expit(f) - targets, 0.0


def label_loss(f: Floats, ceiling: float, labeled: Mask) -> tuple[float, Floats, float]:
    """Negative log-likelihood of the labels, and its derivatives by ``f`` and by ``ceiling``.

    A weak ridge penalty keeps the ceiling finite if the labeled rows are perfectly separable.
    """
    # With the odds and not their logarithms, one exponential and two logarithms do.
    against, top = np.exp(-np.maximum(f, -_LIMIT), dtype=float), log_odds(labeled) + ceiling
    inverse = 1 + against
    odds = np.exp(min(top, _LIMIT)) / inverse
    error, pull = odds / (1 + odds) - labeled, (ceiling - START_CEILING) / 2
    loss = np.log(1 + odds).sum() - (top - np.log(inverse[labeled])).sum() + pull**2
    return loss, error * against / inverse, error.sum() + pull
