"""The small model that carries out-of-sample probabilities over to new rows.

It is distilled from those probabilities, which are far less noisy than labels. A hidden positive's
missing label does not lower its target, so the predictions hold for the training rows too.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit

from puprior.base.arrays import MAX_DENSE_COLUMNS, Floats, Mask, Matrix, dense, fill_missing
from puprior.base.association import LARGEST, promising_columns
from puprior.base.errors import InputError
from puprior.base.parallel import thread_map
from puprior.base.sampling import capped_rows
from puprior.base.seeds import derive_seed
from puprior.base.stored import row_slices
from puprior.scoring.calibration import QUANTILES, Calibration, calibrate
from puprior.scoring.stack.boosting import Boosted, fit_boosted
from puprior.scoring.stack.linear import fit_ridge
from puprior.scoring.stack.link import soft_loss

# These were set by hand.
TREES = 150
MAX_TREE_COLUMNS = 200
TAIL = 0.005
"""The share of a dense column's values that the linear part clips at each end."""
PENALTY = 1.0
"""On the weights of standardised columns."""
SPARSE_SPREAD = 0.2
"""Stands in for the standard deviation of a sparse column within [-1, 1]."""


class Linear(NamedTuple):
    """Log-odds that are linear in ``x``, once NaN is set to ``fill`` and ``x`` kept in range."""

    low: Floats
    high: Floats
    fill: Floats
    weights: Floats
    bias: Floats

    def log_odds(self, X: Matrix) -> Floats:
        return self.tamed(X) @ self.weights + self.bias

    def tamed(self, X: Matrix) -> Matrix:
        """``X`` with gaps filled and outliers clipped, as the weights expect it."""
        return _fill_and_clip(X, self.low, self.high, self.fill)


class Student(NamedTuple):
    """A logistic regression, boosted trees that correct it, and a last calibration."""

    linear: Linear
    boosted: Boosted
    calibration: Calibration

    def probabilities(self, X: Matrix, n_jobs: int | None = 1) -> Floats:
        return self.calibration(_log_odds(self.linear, self.boosted, X, n_jobs))

    def like(self, probabilities: Floats, X: Matrix, rows: Mask) -> "Student":
        """Calibrated so that these rows get these probabilities, each by its rank."""
        levels = np.linspace(0, 1, QUANTILES)
        knots = np.quantile(_log_odds(self.linear, self.boosted, X, 1)[rows], levels)
        knots, firsts = np.unique(knots, return_index=True)
        values = np.quantile(probabilities[rows], levels)[firsts]
        return self._replace(calibration=Calibration(knots, values))


def fit_student(
    X: Matrix,
    labeled: Mask,
    targets: Floats,
    alpha: float,
    seed: int,
    n_jobs: int | None,
    weights: Floats | None = None,
) -> Student:
    """Learn ``targets``, each row's out-of-sample probability of being positive.

    ``weights`` are those of :func:`.calibrate`.
    """
    linear, boosted = fit_log_odds(X, labeled, targets, seed)
    # The fitted log-odds are underconfident, as they average over the targets' noise. Calibrated
    # on the labels behind those targets, they are overconfident. The mean is better than either.
    knots, sure = calibrate(_log_odds(linear, boosted, X, n_jobs), labeled, alpha, weights=weights)
    return Student(linear, boosted, Calibration(knots, (expit(knots) + sure) / 2))


def fit_log_odds(
    X: Matrix, labeled: Mask, targets: Floats, seed: int, trees: int = TREES
) -> tuple[Linear, Boosted]:
    """The two parts whose log-odds add up."""
    rng = np.random.default_rng(derive_seed(seed, "student"))
    rows = capped_rows(labeled, rng)
    sample, targets = X[rows], targets[rows]
    if X.shape[1] <= MAX_DENSE_COLUMNS:
        sample = dense(sample)
    linear, kept = fit_linear(sample, targets), promising_columns(sample, targets, MAX_TREE_COLUMNS)
    boosted = fit_boosted(sample[:, kept], targets, linear.log_odds(sample), trees, rng)
    return linear, boosted._replace(features=kept[boosted.features])


def fit_linear(X: Matrix, targets: Floats) -> Linear:
    """Standardise the columns, and minimise the cross-entropy to ``targets``."""
    filled, is_sparse = fill_missing(X), sparse.issparse(X)
    if is_sparse:
        low, high = (dense(v).ravel() for v in (filled.min(axis=0), filled.max(axis=0)))
        fill = np.zeros_like(low)
    else:
        low, fill, high = np.quantile(filled, [TAIL, 0.5, 1 - TAIL], axis=0, method="nearest")
    low, fill, high = np.clip([low, fill, high], -LARGEST, LARGEST)
    X = _fill_and_clip(X, low, high, fill)
    spread = SPARSE_SPREAD * np.maximum(high - low, 1) if is_sparse else X.std(axis=0)
    scale = np.divide(1, spread, out=np.zeros(len(low)), where=(high > low) & (spread > 1e-30))
    centre = np.zeros(len(low)) if is_sparse else X.mean(axis=0)
    X = X @ sparse.diags(scale) if is_sparse else np.multiply(X - centre, scale, out=X)
    X = X.astype(np.float32) if X.shape[1] > MAX_DENSE_COLUMNS else X
    loss, start = partial(soft_loss, targets=targets), np.zeros(len(low) + 2)
    theta = fit_ridge(X, loss, PENALTY, start, maxiter=100, ftol=1e-6)
    weights = theta[2:] * scale
    return Linear(low, high, fill, weights, theta[:1] - centre @ weights)


def check_student(student: Student, n_features: int) -> None:
    """Refuse arrays, such as those of a damaged file, that would not give probabilities."""
    linear, (features, cuts, leaves), (knots, probabilities) = student
    finite = (*linear, leaves, knots, probabilities)
    sound = (
        all(array.dtype.kind == "f" and np.isfinite(array).all() for array in finite)
        and [array.shape for array in linear] == [(n_features,)] * 4 + [(1,)]
        and (features.dtype.kind, cuts.dtype.kind, features.ndim) == ("i", "f", 2)
        and features.size > 0
        and features.shape == cuts.shape
        and leaves.shape == (len(features), features.shape[1] + 1)
        and 0 <= features.min() <= features.max() < n_features
        and knots.shape == probabilities.shape == (max(knots.size, 1),)
        and (np.diff(knots) > 0).all()
        and 0 <= probabilities.min() <= probabilities.max() <= 1
    )
    if not sound:
        raise InputError(f"These arrays are not a model of {n_features} features.")


def _log_odds(linear: Linear, boosted: Boosted, X: Matrix, n_jobs: int | None) -> Floats:
    def score(rows: slice) -> Floats:
        block = X[rows]
        return linear.log_odds(block) + boosted.log_odds(block)

    # BLAS rounds a row differently by its position, and equal rows must share one knot.
    return np.concatenate(thread_map(score, row_slices(X), n_jobs)).round(7)


def _fill_and_clip(X: Matrix, low: Floats, high: Floats, fill: Floats) -> Matrix:
    """Fill and clip, then move each column so that a 0 stays 0 and a sparse matrix sparse."""
    is_sparse = sparse.issparse(X)
    values, at = (X.data, X.indices) if is_sparse else (X, slice(None))
    values = np.clip(np.where(np.isnan(values), fill[at], values), low[at], high[at])
    values = np.subtract(values, np.clip(0, low, high)[at], dtype=np.float64)
    return sparse.csr_matrix((values, X.indices, X.indptr), X.shape) if is_sparse else values
