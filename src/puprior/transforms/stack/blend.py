"""Several models' out-of-sample scores, joined into one."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from puprior.base.arrays import Floats, Ints, Mask
from puprior.transforms.stack.link import START_CEILING, label_loss, log_odds, log_ratio, softplus

PULL = 2.0
"""Ridge penalty that draws the weights towards a plain mean."""


def blend(candidates: list[Floats], labeled: Mask, rows: Ints) -> Floats:
    """Pr(labeled | x) from a non-negative sum of each model's best line, fitted to ``rows``.

    So few numbers are fitted here that the scores stay all but out of sample.
    """
    known = labeled[rows]
    chosen = np.array([lines[best_line(lines[:, rows], known)] for lines in candidates])
    train, count = chosen[:, rows].astype(np.float64), len(chosen)

    def objective(theta: Floats) -> tuple[float, Floats]:
        loss, by_f, by_ceiling = label_loss(theta[2:] @ train + theta[0], theta[1], known)
        away = theta[2:] - 1 / count
        gradient = np.r_[by_f.sum(), by_ceiling, train @ by_f + PULL * away]
        return loss + PULL * (away @ away) / 2, gradient

    start = np.r_[0, START_CEILING, np.full(count, 1 / count)]
    bounds = [(None, None)] * 2 + [(0, None)] * count
    theta = minimize(objective, start, jac=True, bounds=bounds, method="L-BFGS-B").x
    return expit(log_odds(labeled) + log_ratio(theta[2:] @ chosen + theta[0], theta[1]))


def best_line(lines: Floats, labeled: Mask) -> int:
    """The line of log ratios with the least log loss, both sides weighing the same."""
    loss = softplus(-lines[:, labeled]).mean(axis=1) + softplus(lines[:, ~labeled]).mean(axis=1)
    return int(loss.argmin())
