"""What the classifiers share: reading ``X`` and ``s``, settling the prior, and predicting."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from puprior.base.arrays import Floats, Ints, Mask, Matrix, canonical
from puprior.base.checks import check_labels
from puprior.base.errors import EstimateWarning, InputError, unknown
from puprior.estimators.api import estimate_prior
from puprior.tables.encoding import Encoder


def resolve_prior(prior: Any, X: Matrix, labeled: Mask, seed: int, n_jobs: int | None) -> float:
    """The share of positives among the unlabeled rows: ``prior``, or its estimate if "auto"."""
    if not (isinstance(prior, str) and prior == "auto"):
        if not isinstance(prior, Real) or not 0 < float(prior) < 1:
            raise InputError(
                f"prior must be 'auto' or a number strictly between 0 and 1, not {prior!r}. "
                "It is the share of positives among the unlabeled rows."
            )
        return float(prior)
    alpha = estimate_prior(X, labeled, random_state=seed, n_jobs=n_jobs).alpha
    usable = usable_prior(alpha, labeled)
    if usable != alpha:
        warnings.warn(
            f"The estimated prior is {alpha:.3g}: the unlabeled rows seem to hold one class only. "
            f"Fitting with {usable:.3g}; pass prior= if you know better.",
            EstimateWarning,
            stacklevel=3,
        )
    return usable


def usable_prior(alpha: float, labeled: Mask) -> float:
    """Half a row inside (0, 1): at either end, all rows would get the same answer."""
    half_a_row = 0.5 / np.count_nonzero(~labeled)
    return float(np.clip(alpha, half_a_row, 1 - half_a_row))


def check_choice(value: Any, name: str, choices: Iterable[str]) -> str:
    """Return ``value`` if it is one of ``choices``."""
    if not isinstance(value, str) or value not in choices:
        raise unknown(name, value, choices)
    return value


class PUClassifier(ClassifierMixin, BaseEstimator):
    """A scikit-learn classifier that learns from PU labels and predicts 1 or 0.

    A subclass starts ``fit`` with ``_read_training`` and ``predict_proba`` with ``_read``. Both
    return a float array or a canonical CSR matrix, which may hold NaN.
    """

    def predict_proba(self, X: Any) -> Floats:
        raise NotImplementedError

    def predict(self, X: Any) -> Ints:
        """1 for the rows judged positive, 0 for the others."""
        return (self.predict_proba(X)[:, 1] > 0.5).astype(np.int64)

    def _forget(self) -> None:
        """A fit that fails must not leave the last model beside the new data's columns."""
        for name in [name for name in vars(self) if name.endswith("_") and name[0] != "_"]:
            delattr(self, name)

    def _read_training(self, X: Any, s: Any) -> tuple[Matrix, Mask]:
        """Check ``X`` and ``s``; set ``classes_``, ``n_features_in_`` and ``feature_names_in_``."""
        self._forget()
        self._encoder = None
        if isinstance(X, pd.DataFrame) and not all(map(pd.api.types.is_numeric_dtype, X.dtypes)):
            self._encoder = Encoder.fit(X)
        matrix = self._matrix(X, reset=True)
        labeled = read_labels(s, matrix.shape[0])
        self.classes_ = np.array([0, 1])
        return matrix, labeled

    def _read(self, X: Any) -> Matrix:
        """Check that the model is fitted and that ``X`` has the columns it was fitted on."""
        check_is_fitted(self, "prior_")
        return self._matrix(X, reset=False)

    def _matrix(self, X: Any, reset: bool) -> Matrix:
        with _as_input_error():
            if self._encoder is not None:
                if not isinstance(X, pd.DataFrame):
                    raise ValueError(
                        "The model was fitted on categories or text: pass a DataFrame."
                    )
                validate_data(self, X, reset=reset, skip_check_array=True)
                return self._encoder.transform(X)
            X = validate_data(
                self,
                X,
                reset=reset,
                accept_sparse="csr",
                dtype=(np.float32, np.float64),
                ensure_all_finite="allow-nan",
            )
        return canonical(X)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.sparse = True
        tags.input_tags.allow_nan = True
        return tags


def two_columns(positive: Floats) -> Floats:
    """The layout of ``predict_proba``: a column for class 0, then one for class 1."""
    return np.column_stack([1 - positive, positive])


def read_labels(s: Any, n_rows: int) -> Mask:
    """``check_labels``, with the warnings and wording that scikit-learn expects."""
    with _as_input_error():
        s = column_or_1d(s, warn=True)
    try:
        return check_labels(s, n_rows)
    except InputError as error:
        # scikit-learn's tools recognise these two mistakes by their wording.
        kind = type_of_target(s) if s.dtype.kind in "iuf" and np.isfinite(s).all() else None
        if kind in ("continuous", "multiclass"):
            raise InputError(
                f"{error} Only binary classification is supported. The target is {kind}."
            ) from None
        raise


@contextmanager
def _as_input_error() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise InputError(str(error)) from error
