"""Ridge-penalised linear models."""

import numpy as np
from scipy.optimize import minimize

from puprior.base.arrays import Floats, Mask, Matrix
from puprior.transforms.stack.link import START_BIAS, START_CEILING, label_loss, log_ratio
from puprior.transforms.stack.views import Fold, Views

PENALTIES = np.array([100, 10, 1, 0.1])
"""For columns of unit spread. Each fit starts where the one before it ended."""


def dense_linear(views: Views, fold: Fold, _: np.random.Generator) -> Floats:
    return _path(views.values(fold.train), fold.labeled, views.values(fold.test), PENALTIES)


def sparse_linear(views: Views, fold: Fold, _: np.random.Generator) -> Floats:
    wide: Matrix = views.wide
    train = wide[fold.train]
    squared_length = train.data @ train.data / train.shape[0] or 1
    return _path(train, fold.labeled, wide[fold.test], PENALTIES * squared_length / 30)


def _path(train: Matrix, labeled: Mask, test: Matrix, penalties: Floats) -> Floats:
    transposed = train.T

    def objective(theta: Floats, penalty: float) -> tuple[float, Floats]:
        bias, ceiling, weights = theta[0], theta[1], theta[2:]
        f = train @ weights.astype(np.float32) + bias
        loss, by_f, by_ceiling = label_loss(f, ceiling, labeled)
        by_weights = transposed @ by_f.astype(np.float32) + penalty * weights
        gradient = np.concatenate(([by_f.sum(), by_ceiling], by_weights))
        return loss + penalty * float(weights @ weights) / 2, gradient

    theta = np.r_[START_BIAS, START_CEILING, np.zeros(train.shape[1])]
    options = {"maxiter": 30, "ftol": 1e-5, "maxcor": 5}
    scores = []
    for penalty in penalties:
        theta = minimize(objective, theta, (penalty,), "L-BFGS-B", jac=True, options=options).x
        scores.append(log_ratio(test @ theta[2:].astype(np.float32) + theta[0], theta[1]))
    return np.array(scores)
