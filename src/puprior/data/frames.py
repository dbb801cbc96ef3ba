"""The tables of pandas, Polars and Arrow, and how other arguments are matched to their rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from puprior.base.errors import InputError
from puprior.data.columns.cells import find_column, warn
from puprior.data.table import exact_type


def as_frame(X: Any) -> pd.DataFrame | None:
    """``X`` as a pandas frame if it is a table, one column or a list of texts; otherwise None."""
    X = _as_pandas(X)
    if isinstance(X, list | np.ndarray) and isinstance(next(iter(X), None), str):
        X = pd.Series(X)
    if isinstance(X, pd.Series):
        return X.to_frame()
    # A frame whose columns are all sparse is a sparse matrix, and may be too large to make dense.
    return X if isinstance(X, pd.DataFrame) and not hasattr(X, "sparse") else None


def _as_pandas(values: Any) -> Any:
    """A table or a column of another library as one of pandas, and anything else as it is."""
    check_computed(values)
    if type(values).__module__.startswith(("polars", "pyarrow")) and hasattr(values, "to_pandas"):
        return values.to_pandas(types_mapper=exact_type)
    return values.to_pandas() if hasattr(values, "to_pandas") else values


def check_computed(values: Any) -> None:
    """A query may give its rows in another order each time, so only its caller can run it."""
    if hasattr(type(values), "collect"):
        raise InputError(
            f"A {type(values).__name__} is a query, and has no rows yet. Call its collect() once, "
            "and take both the features and the labels from the result."
        )


def is_column(X: Any) -> bool:
    """Whether a table for :func:`as_frame` came as one column."""
    return not isinstance(X, dict) and not hasattr(X, "columns")


def without(X: Any, names: Sequence[Any]) -> Any:
    """``X`` less those of the named columns that it has."""
    frame = as_frame(X) if names else None
    return X if frame is None else frame.drop(columns=names, errors="ignore")


def index_of(values: Any) -> pd.Index | None:
    return values.index if isinstance(values, pd.Series | pd.DataFrame) else None


def read_column(given: Any, X: Any, name: str) -> tuple[pd.Series, list[Any]]:
    """The values of an argument that names a column or holds one, and the columns equal to them."""
    frame = as_frame(X)
    if isinstance(given, str):
        if frame is None:
            raise InputError(f"{name}={given!r} names a column, but X has none. Pass an array.")
        if given in frame.index.names:
            given = frame.index.get_level_values(given)
        else:
            names = [*map(str, frame.columns)]
            given = frame.iloc[:, names.index(find_column(given, names))]
    given = aligned(given, index_of(X), name)
    given = given if (own := as_frame(given)) is None or own.shape[1] > 1 else own.iloc[:, 0]
    values = np.asarray(given)
    n_rows = X.shape[0] if hasattr(X, "shape") else len(X)
    if values.shape not in ((n_rows,), (n_rows, 1)):
        raise InputError(
            f"{name} has shape {values.shape}, but there are {n_rows:,} rows. "
            "Pass a column's name, or one value for each row."
        )
    # NumPy would round long whole numbers if one is missing, and forget that they are categories.
    is_pandas = isinstance(given, pd.Series | pd.Index)
    is_whole = is_pandas and getattr(given.dtype, "categories", given).dtype.kind in "iu"
    exact = given.array if is_whole else values.ravel()
    column = pd.Series(exact, name=getattr(given, "name", None) or name)
    holding = [
        title
        for title, cells in (() if frame is None else frame.items())
        # The first rows rule out most columns quickly.
        if all(_equal(cells.iloc[:n], column.iloc[:n]) for n in (20, n_rows))
    ]
    return column, holding


def _equal(first: pd.Series, second: pd.Series) -> bool:
    """As objects, since each type has its own missing value."""
    one, other = (
        c.astype(object).where(c.notna(), None).reset_index(drop=True) for c in (first, second)
    )
    return one.equals(other)


def aligned(values: Any, index: pd.Index | None, name: str, lenient: bool = False) -> Any:
    """``values`` in the order of ``index``, if it names the same rows in another order.

    An index of 0, 1, 2, ... may name rows, or be left over from a reset. So where it matters
    which it is, the caller is asked; or, with ``lenient``, warned that the order was kept.
    """
    check_computed(values)
    own = index_of(values)
    if own is None or index is None or len(own) != len(index) or own.equals(index):
        return values
    own_names, names = own.to_flat_index(), index.to_flat_index()
    shared = own_names[own_names.isin(names)]
    same_rows = len(shared) == len(own)
    counts_rows = any(each.equals(pd.RangeIndex(len(own))) for each in (own, index))
    if shared.equals(names[names.isin(own_names)]) or (counts_rows and not same_rows):
        return values
    if same_rows and own.is_unique and not counts_rows:
        return values.loc[index]
    problem = (
        f"The index of {name} has the rows in another order than that of the other argument. "
        f"Pass {name}.loc[other.index] to match the rows by their index, or {name}.to_numpy() "
        "to match them by position."
    )
    if not (lenient and counts_rows):
        raise InputError(problem)
    warn(f"{problem} They were matched by position.")
    return values
