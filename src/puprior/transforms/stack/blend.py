"""Several models' out-of-sample scores, joined into one."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from puprior.base.arrays import Floats, Ints, Mask
from puprior.transforms.stack.link import log_odds, softplus

PULL = 10.0
"""Ridge penalty that draws the weights towards a plain mean."""
MIN_WEIGHT = 1e-3
"""Keeps an order among the rows even where no model beats chance."""


def blend_scores(candidates: list[Floats], labeled: Mask, rows: Ints) -> Floats:
    """Pr(labeled | x) by logistic regression on each model's best line, fitted to ``rows``.

    So few numbers are fitted here that the scores stay all but out of sample. The link is the
    plain one: a ceiling would mute a model that alone finds negatives among the sure positives.
    """
    known = labeled[rows]
    chosen = np.array([lines[best_line(lines[:, rows], known)] for lines in candidates])
    train, count, odds = chosen[:, rows].astype(np.float64), len(chosen), log_odds(known)

    def objective(theta: Floats) -> tuple[float, Floats]:
        logits = odds + theta[0] + theta[1:] @ train
        error, away = expit(logits) - known, theta[1:] - 1 / count
        loss = softplus(logits).sum() - logits @ known + PULL * (away @ away) / 2
        return loss, np.r_[error.sum(), train @ error + PULL * away]

    start, bounds = (
        np.r_[0, np.full(count, 1 / count)],
        [(None, None), *[(MIN_WEIGHT, None)] * count],
    )
    theta = minimize(objective, start, jac=True, bounds=bounds, method="L-BFGS-B").x
    return expit(log_odds(labeled) + theta[0] + theta[1:] @ chosen)


def best_line(lines: Floats, labeled: Mask) -> int:
    """The line of log ratios with the least log loss, both sides weighing the same."""
    loss = softplus(-lines[:, labeled]).mean(axis=1) + softplus(lines[:, ~labeled]).mean(axis=1)
    return int(loss.argmin())
