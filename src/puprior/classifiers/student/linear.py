"""Logistic regression on probabilities, robust to missing and wild values."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from puprior.base.arrays import Floats, Matrix, fill_missing
from puprior.classifiers.student.screening import LARGEST

TAIL = 0.005  # of a dense column's values are clipped, at each end
PENALTY = 1.0  # on the weights of standardised columns
SPARSE_SPREAD = 0.2  # stands in for the standard deviation of a sparse column within [-1, 1]
ITERATIONS = 100


class Linear(NamedTuple):
    """Log-odds that are linear in ``x``, once NaN is set to ``fill`` and ``x`` kept in range."""

    low: Floats
    high: Floats
    fill: Floats
    weights: Floats
    bias: Floats

    def log_odds(self, X: Matrix) -> Floats:
        return _tame(X, self.low, self.high, self.fill) @ self.weights + self.bias


def fit_linear(X: Matrix, targets: Floats) -> Linear:
    """Minimise the cross-entropy to ``targets``, which lie in [0, 1]."""
    filled = fill_missing(X)
    if sparse.issparse(X):
        low, high = (v.toarray().ravel() for v in (filled.min(axis=0), filled.max(axis=0)))
        fill = np.zeros_like(low)
    else:
        low, fill, high = np.quantile(filled, [TAIL, 0.5, 1 - TAIL], axis=0, method="nearest")
    low, fill, high = np.clip([low, fill, high], -LARGEST, LARGEST)
    X = _tame(X, low, high, fill)
    centre = np.asarray(X.mean(axis=0)).ravel()
    spread = SPARSE_SPREAD * np.maximum(high - low, 1) if sparse.issparse(X) else X.std(axis=0)
    scale = np.divide(1, spread, out=np.zeros(len(low)), where=(high > low) & (spread > 1e-30))

    def unpack(standardised: Floats) -> Linear:
        weights = standardised[1:] * scale
        return Linear(low, high, fill, weights, standardised[:1] - centre @ weights)

    def loss(standardised: Floats) -> tuple[float, Floats]:
        model, penalised = unpack(standardised), standardised[1:]
        z = X @ model.weights + model.bias
        error = expit(z) - targets
        value = np.sum(np.logaddexp(0, z) - targets * z) + PENALTY * penalised @ penalised / 2
        gradient = (X.T @ error - centre * error.sum()) * scale + PENALTY * penalised
        return value, np.r_[error.sum(), gradient]

    options = {"maxiter": ITERATIONS, "ftol": 1e-6, "maxcor": 5}
    return unpack(
        minimize(loss, np.zeros(len(low) + 1), jac=True, method="L-BFGS-B", options=options).x
    )


def _tame(X: Matrix, low: Floats, high: Floats, fill: Floats) -> Matrix:
    """Fill and clip, then move each column so that a 0 stays 0 and a sparse matrix sparse."""
    is_sparse = sparse.issparse(X)
    values, at = (X.data, X.indices) if is_sparse else (X, slice(None))
    values = np.clip(np.where(np.isnan(values), fill[at], values), low[at], high[at])
    values = np.subtract(values, np.clip(0, low, high)[at], dtype=np.float64)
    return sparse.csr_matrix((values, X.indices, X.indptr), X.shape) if is_sparse else values
