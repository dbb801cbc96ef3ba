"""The training data, laid out once for every tree to read.

The builder reads one column at scattered rows, so its speed is set by how much of the matrix fits
in the processor's caches. Hence columns are contiguous, and those with few distinct values
(pixels, counts, categories) take one byte a row. Nothing is binned: every float32 value is kept,
as an integer key that sorts in the same order. The compiler vectorises a minimum of integers, but
not one of floats.
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from puprior.base.arrays import Floats, Ints, Mask, Matrix
from puprior.base.parallel import thread_map

MISSING = np.float32(np.inf).view(np.int32)
"""The key of NaN, above that of every number."""
_LEVELS = 256
_BLOCK = 8  # columns that a thread copies at a time


class Columns(NamedTuple):
    """A matrix's keys by columns, labeled rows first. The unused layout's arrays are empty.

    A dense column with slot ``k`` is ``levels[k][codes[k]]`` if ``coded[k]``, and otherwise
    ``plain[k]``. A sparse matrix is in ``indptr``, ``indices`` and ``data``, as CSC; the three
    ``row_`` arrays hold it as CSR. ``weights`` is empty if every row weighs 1.
    """

    n_rows: int
    n_labeled: int
    n_features: int
    is_sparse: bool
    has_missing: bool
    slot: NDArray[np.int64] = np.empty(0, np.int64)
    coded: Mask = np.empty(0, np.bool_)
    codes: NDArray[np.uint8] = np.empty((0, 0), np.uint8)
    levels: NDArray[np.int32] = np.empty((0, 0), np.int32)
    plain: NDArray[np.int32] = np.empty((0, 0), np.int32)
    indptr: NDArray[np.int64] = np.empty(0, np.int64)
    indices: NDArray[np.uint32] = np.empty(0, np.uint32)
    data: NDArray[np.int32] = np.empty(0, np.int32)
    row_indptr: NDArray[np.int64] = np.empty(0, np.int64)
    row_indices: NDArray[np.uint32] = np.empty(0, np.uint32)
    row_data: NDArray[np.int32] = np.empty(0, np.int32)
    weights: NDArray[np.float64] = np.empty(0, np.float64)


def arrange(X: Matrix, labeled: Mask, n_jobs: int = 1, weights: Floats | None = None) -> Columns:
    """Lay out a float array or canonical CSR matrix, which may hold NaN."""
    order = np.argsort(~labeled, kind="stable")
    layout = _arrange_sparse(X[order]) if sparse.issparse(X) else _arrange_dense(X, order, n_jobs)
    if weights is not None:
        layout["weights"] = weights[order].astype(float)
    return Columns(X.shape[0], int(labeled.sum()), X.shape[1], sparse.issparse(X), **layout)


def _arrange_sparse(X: Matrix) -> dict[str, Any]:
    layout: dict[str, Any] = {"has_missing": bool(np.isnan(X.data).any())}
    for prefix, matrix in ("", X.tocsc()), ("row_", X):
        layout[prefix + "indptr"] = matrix.indptr.astype(np.int64)
        layout[prefix + "indices"] = matrix.indices.astype(np.uint32)
        layout[prefix + "data"] = _keys(matrix.data)
    return layout


def _arrange_dense(X: Floats, order: Ints, n_jobs: int) -> dict[str, Any]:
    n, d = X.shape
    lowest = X.min(axis=0)  # NaN if any value is missing
    varying = np.flatnonzero(lowest != X.max(axis=0))
    # Constant columns are never split on, so they share slot 0, which holds zeros.
    slot, size = np.zeros(d, np.int64), len(varying) + 1
    slot[varying] = range(1, size)
    # Both stores have room for every column; pages that are never written take no memory.
    codes, plain = np.zeros((size, n), np.uint8), np.empty((size, n), np.int32)
    coded, levels = np.ones(size, np.bool_), np.zeros((size, _LEVELS), np.int32)

    def store_block(first: int) -> None:
        block = X[order, first : first + _BLOCK]
        for k, column in zip(slot[first:], block.T, strict=False):
            if k == 0:
                continue
            # The first rows usually show that a column is continuous, which saves hashing it.
            if len(pd.unique(column[: 2 * _LEVELS])) <= _LEVELS:
                code, distinct = pd.factorize(column, use_na_sentinel=False, size_hint=4 * _LEVELS)
                if len(distinct) <= _LEVELS:
                    codes[k], levels[k, : len(distinct)] = code, _keys(distinct)
                    continue
            coded[k], plain[k] = False, _keys(column)

    thread_map(store_block, range(0, d, _BLOCK), n_jobs)
    layout = {"slot": slot, "coded": coded, "codes": codes, "levels": levels, "plain": plain}
    return layout | {"has_missing": bool(np.isnan(lowest).any())}


def _keys(values: Floats) -> NDArray[np.int32]:
    """Round to float32, within its range, and turn sign and magnitude into a signed integer."""
    with np.errstate(over="ignore"):
        bits = np.nan_to_num(values.astype(np.float32), copy=False, nan=np.inf).view(np.int32)
    return np.where(bits < 0, -(bits & 0x7FFFFFFF), bits)
