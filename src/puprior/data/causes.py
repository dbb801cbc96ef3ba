"""The columns on which labeling depends: named by the caller, or proposed by a search."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from puprior.base.arrays import Floats, Ints, Mask, Matrix, dense
from puprior.base.errors import InputError, advice
from puprior.base.stored import blocks
from puprior.data.columns.cells import find_column, match_column, quote
from puprior.data.columns.kinds import Category, Date, Number, Text, Vector
from puprior.data.encoder import Encoder, Files
from puprior.data.frames import aligned, as_frame
from puprior.data.table import Table

Key = str | int
"""A column's name, or its position in a matrix."""


@dataclass(frozen=True, eq=False)
class Cause:
    """One thing that the chance of being labeled may depend on.

    Attributes
    ----------
    columns
        The caller's columns that it comes from.
    title
        What messages call it.
    values
        A number for each row, or NaN. A category has the positions of its ``levels`` here.
    levels
        A phrase for each value of a category, such as "'job' = 'nurse'". Empty for numbers.
    is_date
        Whether the values are days since 1970.
    """

    columns: tuple[Key, ...]
    title: str
    values: Floats
    levels: tuple[str, ...] = ()
    is_date: bool = False

    def take(self, rows: Ints | Mask) -> Self:
        return replace(self, values=self.values[rows])

    def phrase(self, low: float, high: float) -> str:
        """Words that follow "rows with", for the values from ``low`` to ``high``."""
        if self.levels:
            return self.levels[int(low)]
        if np.isnan(low):
            return f"{self.title} missing"
        first, last = self._spell(low), self._spell(high)
        return (
            f"{self.title} = {first}" if first == last else f"{self.title} from {first} to {last}"
        )

    def beyond(self, value: float, below: bool) -> str:
        """As :meth:`phrase`, for the values on one side of ``value``."""
        side = ("after", "before")[below] if self.is_date else ("above", "below")[below]
        return f"{self.title} {side} {self._spell(value)}"

    def _spell(self, value: float) -> str:
        if self.is_date:
            return str(np.datetime64(int(value), "D"))
        return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.3g}"


class Block(NamedTuple):
    """The ``rows`` with this ``phrase``, which ``features`` of the caller's ``column`` mark.

    ``features`` is empty once they have been left out.
    """

    column: Key
    phrase: str
    features: Ints
    rows: Mask


def read_causes(
    bias: Any,
    X: Any,
    n_rows: int,
    index: pd.Index | None = None,
    assume: Collection[str] = (),
    category: Collection[str] = (),
) -> tuple[Cause, ...]:
    """What ``bias`` names: columns of ``X``, values for each row, or a list of either."""
    is_list = isinstance(bias, list | tuple | range | np.ndarray | pd.Index) and len(bias) != n_rows
    causes = []
    for item in bias if is_list else [bias]:
        if isinstance(item, str | Integral) and not isinstance(item, bool):
            columns = [_column_of(X, item if isinstance(item, str) else int(item))]
        else:
            columns = [*_own_columns(aligned(item, index, "bias"), n_rows)]
        causes += [_read(key, table, assume, category) for key, table in columns]
    return tuple({cause.title: cause for cause in causes}.values())


def feature_cause(X: Matrix, encoder: Encoder | None, feature: int) -> Cause:
    """The cause that a feature belongs to: its whole category, or else the feature itself."""
    start, values = 0, dense(X[:, [feature]]).ravel().astype(float)
    for column in encoder.used if encoder else ():
        names = column.features
        if feature >= start + len(names):
            start += len(names)
        elif isinstance(column, Category):
            marks = X[:, start : start + len(column.levels)]
            # A row has one mark at most, so this product is its level, counted from 1.
            values = marks @ np.arange(1.0, len(column.levels) + 1)
            title = quote(column.name)
            levels = [f"{title} = {quote(v)}" if v else f"{title} missing" for v in column.levels]
            return Cause((column.name,), title, values, (f"a rare {title}", *levels))
        elif isinstance(column, Date) and feature == start:
            return Cause((column.name,), quote(column.name), values + column.origin, is_date=True)
        else:
            values = column.decode(values) if isinstance(column, Number) else values
            return Cause((column.name,), quote(names[feature - start]), values)
    return Cause((feature,), f"column {feature}", values)


def of_all_rows(cause_in: Callable[[Matrix], Cause], X: Matrix) -> Cause:
    """A cause that is worked out from features, a block of rows at a time."""
    parts = [cause_in(block) for block in blocks(X)]
    return replace(parts[0], values=np.concatenate([part.values for part in parts]))


def _column_of(X: Any, key: Key) -> tuple[Key, Any]:
    """The column's name or position, and a table that holds only it."""
    if isinstance(X, Files):
        parts = {path: _column_of(part, key) for path, part in X.items()}
        name = next(iter(parts.values()))[0]
        return name, Files({path: table for path, (_, table) in parts.items()})
    if isinstance(X, Table):
        name = find_column(str(key), X.names)
        return name, X.without(X.names.drop(name))
    frame = as_frame(X)
    if frame is None and (X is None or isinstance(key, str)):
        way_out = "a value for each row" if X is None else "the column's position, counted from 0"
        raise InputError(f"{_flag()}{key!r} names no column of this input. Pass {way_out}.")
    width = np.shape(X if frame is None else frame)[1]
    if isinstance(key, int) and not -width <= key < width:
        raise InputError(f"{_flag()}{key} is not a position among {width:,} columns.")
    if frame is None:
        matrix: Any = X.tocsr() if hasattr(X, "tocsr") else np.asarray(X)
        return int(key) % width, pd.DataFrame(dense(matrix[:, [key]]).astype(float))
    names = [*map(str, frame.columns)]
    at = key if isinstance(key, int) else names.index(find_column(key, names))
    return names[at], frame.iloc[:, [at]]


def _own_columns(values: Any, n_rows: int) -> Iterator[tuple[Key, pd.DataFrame]]:
    frame = as_frame(values)
    if frame is None and np.ndim(values) in (1, 2):
        frame = pd.DataFrame(dense(values)).infer_objects()
    if frame is None or len(frame) != n_rows:
        raise InputError(
            f"bias must be 'auto', a list of columns, or a value for each of the {n_rows:,} rows."
        )
    for name, cells in frame.items():
        name = name if isinstance(name, str) else f"bias {name}" if frame.shape[1] > 1 else "bias"
        yield name, cells.to_frame(name)


def _read(key: Key, table: Any, assume: Collection[str], category: Collection[str]) -> Cause:
    encoder = Encoder(assume=assume, category=[str(key)] * bool(match_column(str(key), category)))
    title = f"column {key}" if isinstance(key, int) else quote(key)
    way_out = "Name a column of numbers, dates or categories that varies."
    try:
        fitted = encoder.learn(table)
    except InputError as error:
        reason = getattr(encoder, "columns_", None) and encoder.columns_[0].note
        raise InputError(
            f"Labeling cannot depend on {title} ({reason or error}). {way_out}"
        ) from None
    if isinstance(encoder.used[0], Text | Vector):
        kind = {"text": "free text", "codes": "list of codes"}.get(encoder.used[0].kind, "vector")
        raise InputError(f"Labeling cannot be modelled along {title}, a {kind}. {way_out}")
    cause = of_all_rows(lambda X: feature_cause(X, encoder, 0), encoder.encode(table, fitted).X)
    if len(np.unique(cause.values)) < 2:
        raise InputError(f"Labeling cannot depend on {title} (the same in every row). {way_out}")
    return replace(cause, columns=(key,), title=title)


def _flag() -> str:
    return advice("bias=", "--bias ")
