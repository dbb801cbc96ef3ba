"""Cells that hold more than one value: vectors, such as embeddings, and records."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from puprior.base.arrays import Floats
from puprior.base.errors import InputError
from puprior.data.columns.cells import first_cell, leave_out, match_column


def first_value(column: pd.Series) -> Any:
    """The first cell that is not missing or empty, if the column may hold any kind of object."""
    cells = column.dropna() if _holds_objects(column.dtype) else ()
    return next((c for c in cells if not isinstance(c, list | tuple | np.ndarray) or len(c)), None)


def _holds_objects(dtype: Any) -> bool:
    if isinstance(dtype, pd.ArrowDtype):
        return bool(pa.types.is_nested(dtype.pyarrow_dtype))
    return isinstance(dtype, np.dtype) and dtype.kind == "O"


def flattened(frame: pd.DataFrame, kept: Collection[str] = ()) -> pd.DataFrame:
    """With a column ``a.b`` for each field ``b`` of a record ``a``, unless ``a`` is to be kept."""
    for name in [name for name, dtype in frame.dtypes.items() if _holds_objects(dtype)]:
        if isinstance(first_value(frame[name]), dict) and not match_column(str(name), kept):
            fields = pa.table({str(name): pa.array(frame[name], from_pandas=True)}).flatten()
            inner, at = fields.to_pandas().set_axis(frame.index), frame.columns.get_loc(name)
            parts = frame.iloc[:, :at], flattened(inner, kept), frame.iloc[:, at + 1 :]
            frame = pd.concat(parts, axis="columns")
    return frame


def vector_size(column: pd.Series) -> int:
    """The length of the column's vectors; 0 if its cells are something else, such as tags."""
    cell = first_value(column)
    is_vector = isinstance(cell, list | tuple | np.ndarray) and np.ndim(cell) == 1
    return len(cell) if is_vector and np.asarray(cell).dtype.kind in "biuf" else 0


def read_vectors(column: pd.Series, size: int) -> Floats:
    """A line for each cell, with NaN for a missing or empty one."""
    filled = column.notna().to_numpy()
    shapes = np.array([len(c) if isinstance(c, list | tuple | np.ndarray) else -1 for c in column])
    if (odd := filled & (shapes != size) & (shapes != 0)).any():
        raise InputError(
            f"Column {column.name!r} holds lists of {size} numbers, but also "
            f"{first_cell(column, odd)}. Give all one length, or {leave_out()}."
        )
    values = np.full((len(column), size), np.nan)
    values[shapes == size] = np.array(column[shapes == size].tolist(), float).reshape(-1, size)
    return np.where(np.isinf(values), np.nan, values)
