"""A file's content, and the limits on its size."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from copy import copy
from itertools import chain
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa

from puprior.base.arrays import Ints, Matrix
from puprior.base.errors import InputError
from puprior.base.sampling import subsample
from puprior.base.spool import Spool, joined
from puprior.data.columns.cells import TEXT

LIMITS = {
    "rows": 100_000_000,
    "columns": 50_000,
    "sparse columns": 10_000_000,
    "bytes in a line": 1 << 24,
    "bytes": 2_000_000_000,
    "cells": 500_000_000,
}
"""Set by hand. The last two hold only for the formats that are read whole."""
BATCH_CELLS, BATCH_ROWS = 600_000, (2_048, 50_000)
"""The size of a batch, and its least and most rows. Set by hand."""
SAMPLE_BATCHES = 5
"""A table of up to so many batches stays in memory, and of a larger one a sample. Set by hand."""
# Plain integers with a gap would become floats, which round long IDs.
_TYPES = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype(), pa.large_string(): TEXT}
_INDEX = ""  # the one name that no column has


class Table:
    """The rows of a file or a folder. Those of a large table are kept on disk.

    Text is as the file gave it, and every frame's index says where its rows stood.

    Attributes
    ----------
    sample
        All rows, or a random sample of them if the table is large.
    sparse
        The features of an SVMlight file or a sparse npz file, which have no names.
    """

    def __init__(self, frames: Iterable[pd.DataFrame], sparse: Matrix | None = None) -> None:
        frames = iter(frames)
        self.sample, self.sparse, self._spool = next(frames), sparse, None
        if (second := next(frames, None)) is not None:
            size, rng = batch_rows(len(self.names)), np.random.default_rng(0)
            self._spool = Spool(_batched(chain([self.sample, second], frames), size))
            self.sample = self.take(subsample(np.arange(len(self)), SAMPLE_BATCHES * size, rng))
            self._spool = self._spool if self.is_large else None

    def __len__(self) -> int:
        return self._spool.starts[-1] if self._spool else len(self.sample)

    @property
    def names(self) -> pd.Index:
        return self.sample.columns

    @property
    def is_large(self) -> bool:
        return len(self) > len(self.sample)

    @property
    def n_batches(self) -> int:
        return len(self._spool.starts) - 1 if self._spool else 1

    def batches(self) -> Iterator[pd.DataFrame]:
        if not self._spool:
            return iter([self.sample])
        return (self._to_frame(table, self.names) for table in self._spool.tables())

    def take(self, rows: Ints) -> pd.DataFrame:
        if not self._spool:
            return self.sample.iloc[rows]
        return self._to_frame(self._spool.take(rows), self.names)

    def column(self, name: str) -> pd.Series:
        return next(self.columns([name]))

    def columns(self, names: Sequence[str]) -> Iterator[pd.Series]:
        """One after another. A large table's are fetched a few at a time."""
        if not self._spool:
            yield from (self.sample[name] for name in names)
            return
        step = 1 + SAMPLE_BATCHES * BATCH_CELLS // len(self)
        for some in (names[at : at + step] for at in range(0, len(names), step)):
            parts = (table.select([_INDEX, *some]) for table in self._spool.tables())
            yield from (cells for _, cells in self._to_frame(joined(parts), some).items())

    def without(self, names: Collection[str]) -> Self:
        rest = copy(self)
        rest.sample = self.sample.drop(columns=list(names))
        return rest

    def features(self, without: Collection[str] = ()) -> "Table | Matrix":
        return self.without(without) if self.sparse is None else self.sparse

    def _to_frame(self, table: pa.Table, names: Iterable[str]) -> pd.DataFrame:
        index = pd.Index(np.array(table[_INDEX]), name=self.sample.index.name)
        return to_pandas(table.select(list(names))).set_axis(index)


def to_pandas(table: pa.Table) -> pd.DataFrame:
    return table.to_pandas(types_mapper=exact_type, use_threads=False)


def exact_type(arrow: pa.DataType) -> Any:
    """The type that pandas should give an Arrow column, where its own choice would lose something.

    Records and maps stay in Arrow, since their types cannot be told from Python's objects.
    """
    if pa.types.is_struct(arrow) or "map<" in str(arrow):
        return pd.ArrowDtype(arrow)
    return _TYPES.get(arrow)


def _batched(frames: Iterable[pd.DataFrame], size: int) -> Iterator[pa.Table]:
    """The frames as Arrow tables. Short ones are joined until they have ``size`` rows."""
    waiting, n_rows = list[pa.Table](), 0
    for frame in frames:
        if sum(map(len, waiting)) >= size:
            yield joined(waiting)
            waiting.clear()
        n_rows += len(frame)
        check_limit(n_rows, "rows")
        columns = {name: pa.array(cells, from_pandas=True) for name, cells in frame.items()}
        waiting.append(pa.table({_INDEX: frame.index.to_numpy(np.int64), **columns}))
    yield joined(waiting)


def batch_rows(width: int) -> int:
    return int(np.clip(BATCH_CELLS // max(width, 1), *BATCH_ROWS))


def check_limit(count: int, what: str) -> None:
    if count > LIMITS[what]:
        whole = "Save it as CSV or Parquet, which may be of any size."
        raise InputError(
            f"It holds more than {LIMITS[what]:,} {what}, which is the limit. "
            + (whole if what in ("bytes", "cells") else "Split it, or leave some out.")
        )


def check_shape(n_rows: int, n_columns: int) -> None:
    """For a table that is read whole."""
    check_limit(n_columns, "columns")
    check_limit(n_rows * n_columns, "cells")
