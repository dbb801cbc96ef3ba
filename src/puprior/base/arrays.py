"""Array types, and the preparation of feature matrices that several methods share."""

from collections.abc import Callable, Iterable
from itertools import groupby
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Matrix: TypeAlias = Any
"""A two-dimensional float32 or float64 array, or a SciPy CSR matrix."""

MAX_DENSE_COLUMNS = 500
"""A sparse matrix no wider than this is a table (one-hot columns, say), and may be made dense."""
CACHED_VALUES = 1 << 17
"""So many values fit in the processor's cache, where work on them is quickest. Set by hand."""


def dense(X: Matrix) -> Floats:
    return X.toarray() if sparse.issparse(X) else X


def by_columns(summary: Callable[[Matrix], Any], X: Matrix, rows: Any = slice(None)) -> Any:
    """``summary(X[rows])``, which treats each column alone, without a copy of all those rows."""
    if not isinstance(X, np.ndarray):
        X, rows = X[rows], slice(None)
    if sparse.issparse(X):
        return summary(X)
    step = max(16, CACHED_VALUES // (len(X[rows, :0]) or 1))
    parts = (X[rows, at : at + step] for at in range(0, X.shape[1] or 1, step))
    return np.concatenate([summary(part) for part in parts], axis=-1)


def take_rows(X: Matrix, rows: Ints) -> Matrix:
    """``X[rows]``, but not a copy if that is all of a plain array. It must not be changed."""
    is_plain = isinstance(X, np.ndarray) and X.flags.c_contiguous
    return X if is_plain and np.array_equal(rows, np.arange(len(X))) else X[rows]


def side_by_side(blocks: Iterable[Matrix]) -> Matrix:
    """Dense and CSR blocks as one CSR matrix. SciPy's own way with dense ones is slow."""
    parts: list[Matrix] = []
    for is_sparse, run in groupby(blocks, sparse.issparse):
        some = list(run)
        parts += some if is_sparse else [_as_csr(np.hstack(some))]
    return sparse.hstack(parts, "csr")


def _as_csr(X: Floats) -> Matrix:
    filled = X != 0
    columns = np.tile(np.arange(X.shape[1], dtype=np.int32), (len(X), 1))[filled]
    return sparse.csr_matrix((X[filled], columns, np.r_[0, filled.sum(axis=1).cumsum()]), X.shape)


def canonical(X: Matrix) -> Matrix:
    """``X``; or, if it is sparse with unsorted or repeated entries, a copy without them."""
    if sparse.issparse(X) and not X.has_canonical_format:
        X = X.copy()
        X.sum_duplicates()
    return X


def fill_missing(X: Matrix) -> Matrix:
    """Replace NaN by its column's median, or by 0 in a sparse matrix or an empty column."""
    if not np.isnan(X.data if sparse.issparse(X) else X).any():
        return X
    if sparse.issparse(X):
        X = X.copy()
        X.data[np.isnan(X.data)] = 0
        return X
    X = X.copy("K")
    for column in X.T:
        missing = np.isnan(column)
        if missing.any():
            column[missing] = 0 if missing.all() else np.median(column[~missing])
    return X


def zscore(X: Floats) -> Floats:
    """Centre and scale the columns of a dense matrix; constant columns become 0."""
    varies = np.ptp(X, axis=0) > 0
    scale = np.where(varies, X.std(axis=0, dtype=np.float64), np.inf)
    return (X - X.mean(axis=0, dtype=np.float64)) / scale
