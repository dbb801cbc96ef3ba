"""Several models' out-of-sample scores, joined into one."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from puprior.base.arrays import Floats, Mask
from puprior.scoring.stack.link import log_odds, softplus

PULL = 10.0
"""Ridge penalty that draws the weights towards a plain mean."""
MIN_WEIGHT = 1e-3
"""Keeps an order among the rows even where no model beats chance."""


def fit_blend(candidates: list[Floats], known: Mask) -> tuple[list[int], Floats]:
    """Each model's best line; and a bias and weights that join those into one log ratio.

    So few numbers are fitted here that the scores stay all but out of sample. The link is the
    plain one: a ceiling would mute a model that alone finds negatives among the sure positives.
    """
    best = [best_line(lines, known) for lines in candidates]
    train = np.array([lines[at] for lines, at in zip(candidates, best, strict=True)], np.float64)
    count, odds = len(best), log_odds(known)

    def objective(theta: Floats) -> tuple[float, Floats]:
        logits = odds + theta[0] + theta[1:] @ train
        error, away = expit(logits) - known, theta[1:] - 1 / count
        loss = softplus(logits).sum() - logits @ known + PULL * (away @ away) / 2
        return loss, np.r_[error.sum(), train @ error + PULL * away]

    start, bounds = (
        np.r_[0, np.full(count, 1 / count)],
        [(None, None), *[(MIN_WEIGHT, None)] * count],
    )
    return best, minimize(objective, start, jac=True, bounds=bounds, method="L-BFGS-B").x


def best_line(lines: Floats, labeled: Mask) -> int:
    """The line of log ratios with the least log loss, both sides weighing the same."""
    loss = softplus(-lines[:, labeled]).mean(axis=1) + softplus(lines[:, ~labeled]).mean(axis=1)
    return int(loss.argmin())
