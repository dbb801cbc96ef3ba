"""Formats that programs write: Parquet, npy, npz and SVMlight."""

import io
import re
from collections.abc import Collection, Iterator
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from puprior.base.checks import check_matrix
from puprior.base.errors import InputError
from puprior.base.parallel import progress
from puprior.data.columns.cells import distinct_names, match_column
from puprior.data.columns.vectors import flattened
from puprior.data.table import Table, batch_rows, check_limit, check_shape, to_pandas

SVMLIGHT_LABEL = "label"

# Comments and rows without features may come before the first "label index:value".
_SVMLIGHT_START = re.compile(
    r"\ufeff?(?:[-+\d.eE \t]*(?:#.*)?\r?\n){0,100}+ *"
    r"[-+]?[\d.]+(?:[eE][-+]?\d+)?[ \t]+(?:qid|\d+):[-+.\w]+(?:\s|$)"
)
_SPARSE_PARTS = {"format", "shape", "data"}


def read_parquet(source: IO[bytes], expected: Collection[str]) -> Table:
    from pyarrow import parquet  # which takes a tenth of a second

    # In nanoseconds, which is the default, the old INT96 dates overflow after the year 2262.
    file = parquet.ParquetFile(source, coerce_int96_timestamp_unit="us", pre_buffer=False)
    check_limit(file.metadata.num_rows, "rows")
    check_limit(file.metadata.num_columns, "columns")
    counted = _counted_indexes(file, expected)
    first = next(file.iter_batches(1), None)
    lists = [] if first is None else [c for c in first.columns if hasattr(c, "value_lengths")]
    width = file.metadata.num_columns + sum(len(column.values) for column in lists)

    def frames() -> Iterator[pd.DataFrame]:
        batches, done = file.iter_batches(batch_rows(width)) if first else [file.read()], 0
        for batch in progress(batches, "Reading"):
            frame = to_pandas(pa.table(batch))
            stored = [n for n in frame.index.names if n in batch.schema.names and n not in frame]
            frame = frame.reset_index(stored) if stored else frame
            for name, values in counted.items():
                frame.insert(0, name, np.array(values[done : done + len(frame)], np.int64))
            yield _numbered(flattened(frame, expected), expected, done)
            done += len(frame)

    return Table(frames())


def _counted_indexes(file: Any, expected: Collection[str]) -> dict[str, range]:
    """pandas stores an index that counts up as its start and step, and not as a column."""
    counted = {}
    for index in (file.schema_arrow.pandas_metadata or {}).get("index_columns", []):
        if not isinstance(index, dict) or index["name"] in (None, *file.schema_arrow.names):
            continue
        name, values = str(index["name"]), range(index["start"], index["stop"], index["step"])
        if len(values) == file.metadata.num_rows:
            counted[name] = values
        # Each part of a partitioned table gets the range of the whole, which fits none of them.
        elif file.metadata.num_rows and match_column(name, expected):
            raise InputError(
                f"{name!r} was the index of a pandas table, and its values were lost when that was "
                "split into parts. Call reset_index() on the table, and save it again."
            )
    return counted


def read_npy(file: IO[bytes]) -> Table:
    """The columns are called 1, 2, ..., or after the fields of a structured array."""
    return Table([_numbered(_columns(np.load(file, allow_pickle=False), ""))])


def read_npz(file: IO[bytes]) -> Table:
    """A SciPy sparse matrix, or arrays side by side: ``s`` is one column, ``X`` gives X1, X2..."""
    with np.load(file, allow_pickle=False) as archive:
        if set(archive.files) >= _SPARSE_PARTS:
            check_limit(int(archive["shape"][0]), "rows")
            file.seek(0)
            matrix = sparse.load_npz(file)
            if hasattr(matrix, "check_format"):
                matrix.check_format()
            return _with_sparse(pd.DataFrame(index=range(matrix.shape[0])), matrix)
        arrays = {name: archive[name] for name in archive.files}
    lengths = {name: len(array) for name, array in arrays.items() if array.ndim}
    if len(set(lengths.values())) != 1:
        found = ", ".join(f"{name} has {length:,}" for name, length in lengths.items())
        raise InputError(
            f"Its arrays differ in their number of rows ({found or 'there are none'}). "
            "Save only the features and the labels."
        )
    frame = pd.concat([_columns(arrays[name], name) for name in lengths], axis="columns")
    return Table([_numbered(frame)])


def is_svmlight(start: str) -> bool:
    return bool(_SVMLIGHT_START.match(start))


def read_svmlight(text: str) -> Table:
    # Imported here because it takes a second, and most files are of other kinds.
    from sklearn.datasets import load_svmlight_file

    # Guessing the first index would shift the columns of a file that happens not to use 0.
    matrix, labels = load_svmlight_file(io.BytesIO(text.lstrip("\ufeff").encode()), zero_based=True)
    return _with_sparse(pd.DataFrame({SVMLIGHT_LABEL: labels}), matrix)


def _with_sparse(frame: pd.DataFrame, matrix: Any) -> Table:
    check_limit(matrix.shape[1], "sparse columns")
    return Table([_numbered(frame)], check_matrix(matrix))


def _columns(array: Any, name: str) -> pd.DataFrame:
    if array.ndim not in (1, 2):
        raise InputError(f"It holds an array of shape {array.shape}. Save one row per example.")
    array = array.astype(array.dtype.newbyteorder("="), copy=False)
    width = array.shape[1] if array.ndim == 2 else 1
    check_shape(len(array), width)
    if array.dtype.names:
        return pd.DataFrame(array)
    names = [name] if name and width == 1 else [f"{name}{at + 1}" for at in range(width)]
    return pd.DataFrame(array, columns=names)


def _numbered(frame: pd.DataFrame, expected: Collection[str] = (), done: int = 0) -> pd.DataFrame:
    names = distinct_names([str(name) or "(unnamed)" for name in frame.columns], expected)
    rows = pd.RangeIndex(done + 1, done + len(frame) + 1, name="row")
    return frame.set_axis(rows).set_axis(names, axis="columns")
