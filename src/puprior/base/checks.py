"""Checks made once, at the public boundary."""

from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any

import numpy as np
from scipy import sparse

from puprior.base.arrays import Floats, Mask, Matrix, canonical
from puprior.base.errors import InputError, advice, unknown

_CONVENTION = "Mark labeled positives with 1 or True, and unlabeled rows with 0, -1 or False."


def check_labels(s: Any, n_rows: int, rows_name: str = "X") -> Mask:
    """Return the mask of labeled positives, once ``s`` is known to hold PU labels of both kinds."""
    values = _vector(s, "s", _CONVENTION)
    if len(values) != n_rows:
        raise InputError(
            f"s has {len(values):,} labels but {rows_name} has {n_rows:,} rows. "
            "Pass one label per row."
        )
    found = np.unique(values)
    if not np.isin(found, (-1, 0, 1)).all():
        shown = ", ".join(f"{value:g}" for value in found[:6])
        raise InputError(f"s does not hold PU labels (found {shown}). {_CONVENTION}")
    if -1 in found and 0 in found:
        raise InputError(
            "s holds both 0 and -1, which suggests three kinds of row. "
            "Use one of them for all unlabeled rows, for example by passing s == 1."
        )
    labeled = values == 1
    if not labeled.any():
        raise InputError(f"s has no labeled positives (one class only). {_CONVENTION}")
    if labeled.all():
        raise InputError(f"s has no unlabeled rows (one class only). {_CONVENTION}")
    return labeled


def check_scores(scores: Any) -> Floats:
    """Return one finite float64 score per row."""
    values = _vector(scores, "scores", "Pass one number per row, higher for more positive rows.")
    bad = np.flatnonzero(~np.isfinite(values))
    if len(bad):
        raise InputError(
            f"scores has {len(bad):,} NaN or infinite values, the first at position {bad[0]}. "
            "Drop those rows or score them again."
        )
    return values


def check_weights(sample_weight: Any, labeled: Mask) -> Floats:
    """Return a finite weight of 0 or more for each row, with some weight on each side."""
    name = advice("sample_weight", "The column of --weight")
    weights = _vector(sample_weight, name, "Pass one number per row.")
    if len(weights) != len(labeled):
        raise InputError(f"{name} has {len(weights):,} values for {len(labeled):,} rows.")
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError(f"{name} has negative, NaN or infinite values. Use 0 or more.")
    if not (weights[labeled].any() and weights[~labeled].any()):
        raise InputError(
            f"{name} is zero for all labeled or all unlabeled rows, which leaves one class "
            "at most. Give some weight to each side."
        )
    return weights


def check_matrix(X: Any) -> Matrix:
    """Return a numeric ``X`` as a float array or CSR matrix. NaN passes; infinity does not."""
    try:
        X = sparse.csr_matrix(X) if sparse.issparse(X) else np.asarray(X)
        if X.dtype.kind == "c":
            raise TypeError("complex numbers")
        X = X if X.dtype == np.float32 else X.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"X is not a matrix of real numbers ({error}). "
            "Pass a DataFrame to have categories, dates and text encoded."
        ) from error
    if X.ndim == 1:
        X = X[:, None]
    if X.ndim != 2 or 0 in X.shape:
        raise InputError(
            f"X has shape {X.shape}. Pass one row per example, one column per feature."
        )
    values = X.data if sparse.issparse(X) else X
    if any(np.isinf(end.reduce(values, None, initial=0)) for end in (np.fmin, np.fmax)):
        raise InputError("X holds infinite values. Replace them with finite numbers, or with NaN.")
    return canonical(X)


def check_fraction(value: Any, name: str) -> float:
    """Return ``value`` if it lies strictly between 0 and 1."""
    if not isinstance(value, Real) or not 0 < float(value) < 1:
        raise InputError(f"{name} must be a number strictly between 0 and 1, not {value!r}.")
    return float(value)


def check_count(value: Any, name: str, least: int = 1) -> int:
    """Return ``value`` if it is a whole number of at least ``least``."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def check_flag(value: Any, name: str) -> bool:
    """Any text, "no" included, would count as true."""
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} must be True or False, not {value!r}.")
    return bool(value)


def check_seed(random_state: Any) -> int:
    """Turn an integer, a NumPy generator or None (fresh entropy) into a seed below 2**32."""
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(2**32, dtype=np.int64))
    if random_state is None or isinstance(random_state, np.random.Generator):
        return int(np.random.default_rng(random_state).integers(2**32))
    return check_count(random_state, "random_state", least=0) % 2**32


def _vector(values: Any, name: str, advice: str) -> Floats:
    try:
        array = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} is not numeric ({error}). {advice}") from error
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        raise InputError(f"{name} has shape {array.shape}, not one value per row. {advice}")
    return array


def check_choice(value: Any, name: str, choices: Iterable[str]) -> str:
    """Return ``value`` if it is one of ``choices``."""
    if not isinstance(value, str) or value not in choices:
        raise unknown(name, value, choices)
    return value
