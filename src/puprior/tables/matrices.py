"""Formats that programs write: Parquet, npy, npz and SVMlight."""

import io
import re
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import parquet
from scipy import sparse

from puprior.base.checks import check_matrix
from puprior.base.errors import InputError
from puprior.tables.table import Table, check_limit, check_shape

SVMLIGHT_LABEL = "label"

# Comments and rows without features may come before the first "label index:value".
_SVMLIGHT_START = re.compile(
    rb"(?:[-+\d. \t]*(?:#.*)?\r?\n){0,100}+ *[-+]?[\d.]+[ \t]+(?:qid|\d+):[-+.\w]+(?:\s|$)"
)
_SPARSE_PARTS = {"format", "shape", "data"}


def read_parquet(data: bytes) -> Table:
    file = parquet.ParquetFile(pa.BufferReader(data))
    check_shape(file.metadata.num_rows, file.metadata.num_columns)
    # Plain integers with a gap would become floats, which round long IDs.
    exact = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}
    frame = file.read().to_pandas(types_mapper=exact.get)
    return _numbered(frame.reset_index(drop=not any(frame.index.names)))


def read_npy(data: bytes) -> Table:
    """The columns are called 1, 2, ..., or after the fields of a structured array."""
    return _numbered(_columns(np.load(io.BytesIO(data), allow_pickle=False), ""))


def read_npz(data: bytes) -> Table:
    """A SciPy sparse matrix, or arrays side by side: ``s`` is one column, ``X`` gives X1, X2..."""
    with np.load(io.BytesIO(data), allow_pickle=False) as archive:
        if set(archive.files) >= _SPARSE_PARTS:
            check_limit(int(archive["shape"][0]), "rows")
            matrix = sparse.load_npz(io.BytesIO(data))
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
    return _numbered(pd.concat([_columns(arrays[name], name) for name in lengths], axis="columns"))


def is_svmlight(text: bytes) -> bool:
    return bool(_SVMLIGHT_START.match(text[:1_000_000]))


def read_svmlight(text: bytes) -> Table:
    # Imported here because it takes a second, and most files are of other kinds.
    from sklearn.datasets import load_svmlight_file

    # Guessing the first index would shift the columns of a file that happens not to use 0.
    matrix, labels = load_svmlight_file(io.BytesIO(text), zero_based=True)
    return _with_sparse(pd.DataFrame({SVMLIGHT_LABEL: labels}), matrix)


def _with_sparse(frame: pd.DataFrame, matrix: Any) -> Table:
    check_limit(matrix.shape[1], "sparse columns")
    return Table(_numbered(frame).frame, check_matrix(matrix))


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


def _numbered(frame: pd.DataFrame) -> Table:
    frame.index = pd.RangeIndex(1, len(frame) + 1, name="row")
    frame.columns = pd.Index([str(name) for name in frame.columns])
    return Table(frame)
