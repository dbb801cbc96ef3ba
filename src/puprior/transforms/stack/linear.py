"""Ridge-penalised linear models."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.optimize import minimize

from puprior.base.arrays import Floats, Mask, Matrix
from puprior.transforms.stack.link import START_BIAS, START_CEILING, label_loss, log_ratio
from puprior.transforms.stack.views import Fold, Views

PENALTIES = np.array([100, 10, 1, 0.1])
"""For columns of unit spread. Each fit starts where the one before it ended."""

Loss = Callable[[Floats, float], tuple[float, Floats, float]]
"""From the log-odds and the ceiling to a loss, and its derivatives by each of them."""


def dense_linear(views: Views, fold: Fold, _: np.random.Generator) -> Floats:
    return _path(views.values(fold.train), fold.labeled, views.values(fold.test), PENALTIES)


def sparse_linear(views: Views, fold: Fold, _: np.random.Generator) -> Floats:
    wide: Matrix = views.wide
    train = wide[fold.train]
    squared_length = train.data @ train.data / train.shape[0] or 1
    return _path(train, fold.labeled, wide[fold.test], PENALTIES * squared_length / 30)


def fit_ridge(X: Matrix, loss: Loss, penalty: float, start: Floats, **options: float) -> Floats:
    """Minimise ``loss`` plus the penalty over the bias, the ceiling and the weights, in order."""
    transposed = X.T

    def objective(theta: Floats) -> tuple[float, Floats]:
        bias, ceiling, weights = theta[0], theta[1], theta[2:]
        value, by_f, by_ceiling = loss(X @ weights.astype(X.dtype) + bias, ceiling)
        by_weights = transposed @ by_f.astype(X.dtype) + penalty * weights
        gradient = np.concatenate(([by_f.sum(), by_ceiling], by_weights))
        return value + penalty * float(weights @ weights) / 2, gradient

    return minimize(objective, start, (), "L-BFGS-B", jac=True, options={"maxcor": 5} | options).x


def _path(train: Matrix, labeled: Mask, test: Matrix, penalties: Floats) -> Floats:
    theta, scores = np.r_[START_BIAS, START_CEILING, np.zeros(train.shape[1])], []
    loss = partial(label_loss, labeled=labeled)
    for penalty in penalties:
        theta = fit_ridge(train, loss, penalty, theta, maxiter=30, ftol=1e-5)
        scores.append(log_ratio(test @ theta[2:].astype(np.float32) + theta[0], theta[1]))
    return np.array(scores)
