"""A feature matrix that is too large for memory, and ways through any matrix block by block."""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from typing import Any, Self

import numpy as np
import pyarrow as pa
from scipy import sparse

from puprior.base.arrays import CACHED_VALUES, Floats, Matrix, dense, side_by_side
from puprior.base.errors import NotApplicable
from puprior.base.spool import Spool

# Set by hand: a block of doubles takes at most 32 MB, and a whole matrix 4 GB.
BLOCK_ROWS, BLOCK_VALUES = 16_384, 1 << 22
MAX_VALUES_IN_MEMORY = 500_000_000


class StoredMatrix:
    """Rows on disk. ``X[rows]`` is an ordinary matrix: CSR if ``is_sparse``, and dense otherwise.

    ``size`` counts the values that it would hold in memory, as it does for other matrices.
    """

    def __init__(self, parts: Iterable[Matrix], width: int, is_sparse: bool) -> None:
        self._spool = Spool(_as_lists(block) for part in parts for block in blocks(part))
        self._width, self.is_sparse = width, is_sparse
        self._beside: Floats | None = None
        self.shape = self._spool.starts[-1], width
        filled = sum(len(table["values"].chunk(0).values) for table in self._spool.tables())
        self.size = filled if is_sparse else self.shape[0] * width

    def __getitem__(self, rows: Any) -> Matrix:
        rows = np.arange(*rows.indices(self.shape[0])) if isinstance(rows, slice) else rows
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        columns, values = (each.combine_chunks() for each in self._spool.take(rows).columns)
        parts = values.flatten(), columns.flatten(), np.r_[0, np.cumsum(values.value_lengths())]
        X = sparse.csr_matrix(tuple(map(np.array, parts)), (len(rows), self._width))
        if self._beside is not None:
            X = side_by_side([X, self._beside[rows]])
        return X if self.is_sparse else dense(X)

    def beside(self, columns: Floats) -> Self:
        """With a few more columns, which stay in memory."""
        wider = copy(self)
        wider._beside, wider.shape = columns, (self.shape[0], self._width + columns.shape[1])
        return wider


def _as_lists(block: Matrix) -> pa.Table:
    """For each row, a list of the columns that are not zero and a list of their values."""
    X = sparse.csr_matrix(block, dtype=float)
    lists = [pa.LargeListArray.from_arrays(X.indptr, each) for each in (X.indices, X.data)]
    return pa.table(lists, ["columns", "values"])


def row_slices(X: Matrix, values: int = BLOCK_VALUES) -> list[slice]:
    """Stretches of rows that are small enough to copy."""
    step = int(np.clip(values * X.shape[0] // max(X.size, 1), 1, BLOCK_ROWS))
    return [slice(start, start + step) for start in range(0, X.shape[0], step)]


def blocks(X: Matrix) -> Iterator[Matrix]:
    """Those of a plain array cost nothing to take, so they are small enough for the cache."""
    values = CACHED_VALUES if isinstance(X, np.ndarray) else BLOCK_VALUES
    return (X[rows] for rows in row_slices(X, values))


def in_memory(X: Matrix, reader: str) -> Matrix:
    """All rows at once, for a method, named by ``reader``, that cannot work from a sample."""
    if not isinstance(X, StoredMatrix):
        return X
    if X.size > MAX_VALUES_IN_MEMORY:
        raise NotApplicable(
            f"{reader} needs all {X.size:,} values in memory, and the limit is "
            f"{MAX_VALUES_IN_MEMORY:,}. Use the default, which takes any size, or a sample of rows."
        )
    return (sparse.vstack if X.is_sparse else np.vstack)([*blocks(X)])


def by_blocks(change: Callable[[Matrix, slice], Matrix], X: Matrix, width: int) -> Matrix:
    """A matrix like ``X``, from what ``change`` makes of each stretch of its rows."""
    parts = (change(X[rows], rows) for rows in row_slices(X))
    if isinstance(X, StoredMatrix):
        return StoredMatrix(parts, width, X.is_sparse)
    return sparse.vstack([*parts], "csr") if sparse.issparse(X) else np.vstack([*parts])
