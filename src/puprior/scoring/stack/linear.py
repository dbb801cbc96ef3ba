"""Ridge-penalised linear models."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from scipy import sparse
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import minimize

from puprior.base.arrays import Floats, Mask, Matrix
from puprior.scoring.stack.link import START_BIAS, START_CEILING, label_loss, log_ratio
from puprior.scoring.stack.views import Predict, Views

PENALTIES = np.array([100, 10, 1, 0.1])
"""For columns of unit spread; chosen on the development list. Each fit starts from the last."""

Loss = Callable[[Floats, float], tuple[float, Floats, float]]
"""From the log-odds and the ceiling to a loss, and its derivatives by each of them."""


def dense_linear(views: Views, labeled: Mask, _: np.random.Generator) -> list[Predict]:
    train, usual = views.as_changes()
    return [partial(_predict, "values", theta) for theta in _path(train, labeled, PENALTIES, usual)]


def sparse_linear(views: Views, labeled: Mask, _: np.random.Generator) -> list[Predict]:
    train: Matrix = views.wide
    values = train.data if sparse.issparse(train) else train.ravel()
    penalties = PENALTIES * (values @ values / train.shape[0] or 1) / 30
    if views.gram is None:
        path = _path(train, labeled, penalties)
    else:
        path = _path_among_rows(train, views.gram, labeled, penalties)
    return [partial(_predict, "wide", theta) for theta in path]


def fit_ridge(
    X: Matrix,
    loss: Loss,
    penalty: float,
    start: Floats,
    usual: Floats | None = None,
    **options: float,
) -> Floats:
    """Minimise ``loss`` plus the penalty over the bias, the ceiling and the weights, in order.

    The row ``usual`` counts as added to each row of ``X``, which so can be sparse.
    """
    transposed, usual = X.T, np.zeros(X.shape[1]) if usual is None else usual

    def objective(theta: Floats) -> tuple[float, Floats]:
        bias, ceiling, weights = theta[0] + usual @ theta[2:], theta[1], theta[2:]
        value, by_f, by_ceiling = loss(X @ weights.astype(X.dtype) + bias, ceiling)
        by_bias = by_f.sum()
        by_weights = transposed @ by_f.astype(X.dtype) + by_bias * usual + penalty * weights
        gradient = np.concatenate(([by_bias, by_ceiling], by_weights))
        return value + penalty * float(weights @ weights) / 2, gradient

    return minimize(objective, start, (), "L-BFGS-B", jac=True, options={"maxcor": 5} | options).x


def _path(
    train: Matrix, labeled: Mask, penalties: Floats, usual: Floats | None = None
) -> Iterator[Floats]:
    theta = np.r_[START_BIAS, START_CEILING, np.zeros(train.shape[1])]
    loss = partial(label_loss, labeled=labeled)
    for penalty in penalties:
        yield (theta := fit_ridge(train, loss, penalty, theta, usual, maxiter=30, ftol=1e-5))


def _path_among_rows(
    train: Floats, gram: Floats, labeled: Mask, penalties: Floats
) -> Iterator[Floats]:
    """:func:`_path` for far more columns than rows, whose inner products are ``gram``.

    The weights are a combination of the rows. So a square matrix whose rows have the same inner
    products gives the same fit, and is much smaller.
    """
    gram = gram.astype(float)
    gram[np.diag_indices(len(gram))] += 1e-4 * (gram.diagonal().mean() or 1)  # for equal rows
    square = cholesky(gram, lower=True, overwrite_a=True, check_finite=False)
    thetas = np.array([*_path(square.astype(np.float32), labeled, penalties)])
    by_row = solve_triangular(square, thetas[:, 2:].T, trans="T", lower=True, check_finite=False)
    return iter(np.c_[thetas[:, :2], by_row.T.astype(np.float32) @ train])


def _predict(view: str, theta: Floats, views: Views) -> Floats:
    return log_ratio(getattr(views, view) @ theta[2:].astype(np.float32) + theta[0], theta[1])
