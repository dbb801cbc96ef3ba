"""Cells that hold more than one value: vectors, such as embeddings, and records."""

from collections import Counter
from collections.abc import Collection
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from puprior.base.arrays import Floats
from puprior.base.errors import InputError
from puprior.data.columns.cells import first_cell, leave_out, match_column
from puprior.data.table import to_pandas

_ONE_LENGTH = 0.9  # the share of cells that make a vector's length; set by hand


def first_value(column: pd.Series) -> Any:
    """The first cell that is not missing or empty, if the column may hold any kind of object."""
    cells = column.dropna() if _holds_objects(column.dtype) else ()
    return next((c for c in cells if not is_list(c) or len(c)), None)


def _holds_objects(dtype: Any) -> bool:
    if isinstance(dtype, pd.ArrowDtype):
        return bool(pa.types.is_nested(dtype.pyarrow_dtype))
    return isinstance(dtype, np.dtype) and dtype.kind == "O"


def _holds_records(column: pd.Series) -> bool:
    if isinstance(column.dtype, pd.ArrowDtype):
        return bool(pa.types.is_struct(column.dtype.pyarrow_dtype))
    return isinstance(first_value(column), dict)


def flattened(frame: pd.DataFrame, kept: Collection[str] = ()) -> pd.DataFrame:
    """With a column ``a.b`` for each field ``b`` of a record ``a``, unless ``a`` is to be kept."""
    for name in [name for name, dtype in frame.dtypes.items() if _holds_objects(dtype)]:
        if _holds_records(frame[name]) and not match_column(str(name), kept):
            fields = pa.table({str(name): pa.array(frame[name], from_pandas=True)}).flatten()
            inner, at = to_pandas(fields).set_axis(frame.index), frame.columns.get_loc(name)
            parts = frame.iloc[:, :at], flattened(inner, kept), frame.iloc[:, at + 1 :]
            frame = pd.concat(parts, axis="columns")
    return frame


def vector_size(column: pd.Series) -> int:
    """The length of the column's vectors; 0 if its cells are something else, such as tags."""
    cell = first_value(column)
    if not (is_list(cell) and all(isinstance(item, Real | np.bool_) for item in cell)):
        return 0
    # Whole numbers in lists of many lengths are codes.
    if np.asarray(cell).dtype.kind in "iu":
        lengths = Counter(len(each) for each in column if is_list(each) and len(each))
        if len(lengths) > 2 and max(lengths.values()) < _ONE_LENGTH * lengths.total():
            return 0
    return len(cell)


def is_list(cell: Any) -> bool:
    return isinstance(cell, list | tuple | np.ndarray)


def read_vectors(column: pd.Series, size: int) -> Floats:
    """A line for each cell, with NaN for a missing or empty one."""
    filled = column.notna().to_numpy()
    shapes = np.array([len(c) if is_list(c) else -1 for c in column])
    if (odd := filled & (shapes != size) & (shapes != 0)).any():
        raise InputError(
            f"Column {column.name!r} holds lists of {size} numbers, but also "
            f"{first_cell(column, odd)}. Give all one length, or {leave_out()}."
        )
    values = np.full((len(column), size), np.nan)
    values[shapes == size] = np.array(column[shapes == size].tolist(), float).reshape(-1, size)
    return np.where(np.isinf(values), np.nan, values)
