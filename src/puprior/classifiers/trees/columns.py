"""The training data, laid out once for every tree to read.

The builder reads one column at scattered rows, so its speed is set by how much of the matrix fits
in the processor's caches. Hence columns are contiguous, and those with few distinct values
(pixels, counts, categories) take one byte a row. Nothing is binned: every float32 value is kept.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from puprior.base.arrays import Floats, Mask, Matrix

MISSING = np.float32(np.inf)
"""Stands for NaN, so that the builder's comparisons need no special case."""
_LEVELS = 256
_BLOCK = 16  # float32 columns in one cache line


class Columns(NamedTuple):
    """A matrix by columns, with the labeled rows first. The unused layout's arrays are empty.

    Dense column ``j`` is ``levels[slot[j]][codes[slot[j]]]`` if ``coded[j]``, and otherwise
    ``floats[slot[j]]``. A sparse matrix is in ``indptr``, ``indices`` and ``data``, as CSC.
    """

    n_rows: int
    n_labeled: int
    n_features: int
    is_sparse: bool
    has_missing: bool
    coded: Mask = np.empty(0, np.bool_)
    slot: NDArray[np.int64] = np.empty(0, np.int64)
    codes: NDArray[np.uint8] = np.empty((0, 0), np.uint8)
    levels: NDArray[np.float32] = np.empty((0, 0), np.float32)
    floats: NDArray[np.float32] = np.empty((0, 0), np.float32)
    indptr: NDArray[np.int64] = np.empty(0, np.int64)
    indices: NDArray[np.uint32] = np.empty(0, np.uint32)
    data: NDArray[np.float32] = np.empty(0, np.float32)


def arrange(X: Matrix, labeled: Mask) -> Columns:
    """Lay out a float array or canonical CSR matrix, which may hold NaN."""
    order = np.argsort(~labeled, kind="stable")
    sizes = X.shape[0], int(labeled.sum()), X.shape[1]
    if not sparse.issparse(X):
        return _arrange_dense(X, order, sizes)
    X = X[order].tocsc()
    data = _stored(X.data)
    return Columns(
        *sizes,
        is_sparse=True,
        has_missing=MISSING in data,
        indptr=X.indptr.astype(np.int64),
        indices=X.indices.astype(np.uint32),
        data=data,
    )


def _arrange_dense(X: Floats, order: NDArray[np.intp], sizes: tuple[int, int, int]) -> Columns:
    n, d = X.shape
    # Both stores have room for every column; pages that are never written take no memory.
    codes, floats = np.empty((d, n), np.uint8), np.empty((d, n), np.float32)
    levels = np.zeros((d, _LEVELS), np.float32)
    coded, slot = np.zeros(d, np.bool_), np.empty(d, np.int64)
    n_coded = n_floats = 0
    for first in range(0, d, _BLOCK):
        for j, column in enumerate(X[order, first : first + _BLOCK].T, first):
            # The first rows usually show that a column is continuous, which saves hashing it.
            if len(pd.unique(column[: 2 * _LEVELS])) <= _LEVELS:
                code, distinct = pd.factorize(column, use_na_sentinel=False, size_hint=4 * _LEVELS)
                coded[j] = len(distinct) <= _LEVELS
            if coded[j]:
                codes[n_coded], levels[n_coded, : len(distinct)] = code, _stored(distinct)
                slot[j], n_coded = n_coded, n_coded + 1
            else:
                floats[n_floats] = _stored(column)
                slot[j], n_floats = n_floats, n_floats + 1
    codes, levels, floats = codes[:n_coded], levels[:n_coded], floats[:n_floats]
    has_missing = bool(max(levels.max(initial=0), floats.max(initial=0)) == MISSING)
    return Columns(*sizes, False, has_missing, coded, slot, codes, levels, floats)


def _stored(values: Floats) -> NDArray[np.float32]:
    """As float32, clipped to its range, with ``MISSING`` for NaN."""
    with np.errstate(over="ignore"):
        return np.nan_to_num(values.astype(np.float32), copy=False, nan=float(MISSING))
