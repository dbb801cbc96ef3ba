"""The model that :mod:`.student` fits. It predicts without the code that fits it."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse

from puprior.base.arrays import Floats, Mask, Matrix
from puprior.base.errors import InputError
from puprior.base.parallel import thread_map
from puprior.base.stored import row_slices
from puprior.scoring.boosted import Boosted
from puprior.scoring.calibration import QUANTILES, Calibration

FEW_ROWS = 2_000
"""NumPy takes so many rows through the trees in less time than Numba takes to start."""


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
        return fill_and_clip(X, self.low, self.high, self.fill)


class Student(NamedTuple):
    """A logistic regression, boosted trees that correct it, and a last calibration."""

    linear: Linear
    boosted: Boosted
    calibration: Calibration

    @classmethod
    def restore(cls, arrays: Mapping[str, np.ndarray], n_features: int) -> Self:
        layouts: tuple[Any, ...] = Linear, Boosted, Calibration
        student = cls(*(part(*(arrays[name] for name in part._fields)) for part in layouts))
        _check(student, n_features)
        return student

    def probabilities(self, X: Matrix, n_jobs: int | None = 1) -> Floats:
        return self.calibration(joint_log_odds(self.linear, self.boosted, X, n_jobs))

    def like(self, probabilities: Floats, X: Matrix, rows: Mask) -> "Student":
        """Calibrated so that these rows get these probabilities, each by its rank."""
        levels = np.linspace(0, 1, QUANTILES)
        knots = np.quantile(joint_log_odds(self.linear, self.boosted, X, 1)[rows], levels)
        knots, firsts = np.unique(knots, return_index=True)
        values = np.quantile(probabilities[rows], levels)[firsts]
        return self._replace(calibration=Calibration(knots, values))


def _check(student: Student, n_features: int) -> None:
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


def joint_log_odds(linear: Linear, boosted: Boosted, X: Matrix, n_jobs: int | None) -> Floats:
    def score(rows: slice) -> Floats:
        block = X[rows]
        if X.shape[0] > FEW_ROWS:
            return linear.log_odds(block) + boosted.log_odds(block)
        ends = boosted.paths(block)[-1].T - boosted.cuts.shape[1]
        return linear.log_odds(block) + np.take_along_axis(boosted.leaves, ends, 1).sum(axis=0)

    # BLAS rounds a row differently by its position, and equal rows must share one knot.
    return np.concatenate(thread_map(score, row_slices(X), n_jobs)).round(7)


def fill_and_clip(X: Matrix, low: Floats, high: Floats, fill: Floats) -> Matrix:
    """Fill and clip, then move each column so that a 0 stays 0 and a sparse matrix sparse."""
    is_sparse = sparse.issparse(X)
    values, at = (X.data, X.indices.astype(np.intp)) if is_sparse else (X, slice(None))
    values = np.where(np.isnan(values), fill[at], values).astype(np.float64, copy=False)
    np.minimum(np.maximum(values, low[at], out=values), high[at], out=values)
    values -= np.clip(0, low, high)[at]
    return sparse.csr_matrix((values, X.indices, X.indptr), X.shape) if is_sparse else values
