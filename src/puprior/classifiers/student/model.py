"""The model that carries out-of-sample probabilities over to new rows.

It learns those probabilities, not the labels. They are far less noisy, and a hidden positive's
own label never pulls it down, so the model's answers hold on its training rows too.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit

from puprior.base.arrays import Floats, Mask, Matrix
from puprior.base.errors import InputError
from puprior.base.parallel import thread_map
from puprior.base.seeds import derive_seed
from puprior.classifiers.calibration import Calibration, calibrate
from puprior.classifiers.student.boosting import MAX_DEPTH, Boosted, fit_boosted
from puprior.classifiers.student.linear import Linear, fit_linear

MAX_LABELED, MAX_UNLABELED = 5_000, 20_000
MAX_DENSE_COLUMNS = 500  # a sparse matrix no wider is fitted as its dense twin
BLOCK_ROWS = 8192


class Student(NamedTuple):
    """A logistic regression, boosted trees that correct it, and a last calibration."""

    linear: Linear
    boosted: Boosted
    calibration: Calibration

    def probabilities(self, X: Matrix, n_jobs: int | None = 1) -> Floats:
        return self.calibration(_log_odds(self.linear, self.boosted, X, n_jobs))


def fit_student(
    X: Matrix, labeled: Mask, targets: Floats, alpha: float, seed: int, n_jobs: int | None
) -> Student:
    """Learn ``targets``, each row's out-of-sample probability of being positive."""
    rng = np.random.default_rng(derive_seed(seed, "student"))
    rows = np.r_[
        rng.permutation(np.flatnonzero(labeled))[:MAX_LABELED],
        rng.permutation(np.flatnonzero(~labeled))[:MAX_UNLABELED],
    ]
    sample = X[rows]
    if sparse.issparse(X) and X.shape[1] <= MAX_DENSE_COLUMNS:
        sample = sample.toarray()
    linear = fit_linear(sample, targets[rows])
    boosted = fit_boosted(sample, targets[rows], linear.log_odds(sample), rng)

    # Averaging out the targets' noise leaves the model too timid, while calibrating it again on
    # labels that shaped those targets makes it too bold. Halfway between is better than either.
    knots, bold = calibrate(_log_odds(linear, boosted, X, n_jobs), labeled, alpha)
    return Student(linear, boosted, Calibration(knots, (expit(knots) + bold) / 2))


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
        and features.shape[1] <= MAX_DEPTH
        and leaves.shape == (len(features), 2 ** features.shape[1])
        and 0 <= features.min() <= features.max() < n_features
        and knots.shape == probabilities.shape == (max(knots.size, 1),)
        and (np.diff(knots) > 0).all()
        and 0 <= probabilities.min() <= probabilities.max() <= 1
    )
    if not sound:
        raise InputError(f"These arrays are not a model of {n_features} features.")


def _log_odds(linear: Linear, boosted: Boosted, X: Matrix, n_jobs: int | None) -> Floats:
    def score(start: int) -> Floats:
        block = X[start : start + BLOCK_ROWS]
        return linear.log_odds(block) + boosted.log_odds(block)

    # BLAS rounds a row differently by its position, and equal rows must share one knot.
    return np.concatenate(thread_map(score, range(0, X.shape[0], BLOCK_ROWS), n_jobs)).round(7)
