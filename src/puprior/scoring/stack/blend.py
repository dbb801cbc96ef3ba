"""Several models' out-of-sample scores, joined into one."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from puprior.base.arrays import Floats, Mask
from puprior.scoring.stack.link import log_odds, softplus

PULL = 10.0
"""Ridge penalty that draws the weights towards a plain mean. Chosen on the development list."""
MIN_WEIGHT = 1e-3
"""Keeps an order among the rows even where no model beats chance."""


def fit_blend(candidates: list[Floats], known: Mask) -> tuple[list[int], Floats]:
    """Each model's best strength, and a bias and weights that join those into one log ratio.

    ``candidates`` has each model's scores, a line for each strength of regularisation. So few
    numbers are fitted that the scores stay all but out of sample. This is plain logistic
    regression: a ceiling would hide what one model alone knows about the top-scoring rows.
    """
    # The best line has the least log loss, with both sides weighing the same.
    losses = [softplus(-c[:, known]).mean(1) + softplus(c[:, ~known]).mean(1) for c in candidates]
    best = [int(loss.argmin()) for loss in losses]
    train = np.array([lines[at] for lines, at in zip(candidates, best, strict=True)], np.float64)
    count, odds = len(best), log_odds(known)

    def objective(theta: Floats) -> tuple[float, Floats]:
        logits = odds + theta[0] + theta[1:] @ train
        error, away = expit(logits) - known, theta[1:] - 1 / count
        loss = softplus(logits).sum() - logits @ known + PULL * (away @ away) / 2
        return loss, np.r_[error.sum(), train @ error + PULL * away]

    start = np.r_[0, np.full(count, 1 / count)]
    bounds = [(None, None), *[(MIN_WEIGHT, None)] * count]
    return best, minimize(objective, start, jac=True, bounds=bounds, method="L-BFGS-B").x
