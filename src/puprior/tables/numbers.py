"""Numbers as people write them: 1,234.50 or 1.234,50, $12, (3.5), 12 %, yes and no, 13:45."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api import types

from puprior.base.arrays import Floats
from puprior.tables.cells import NO, TEXT, YES, matching, tidy
from puprior.tables.notation import COMMA, POINT, Reading

_APOSTROPHES = "'\N{RIGHT SINGLE QUOTATION MARK}"
_CURRENCY = r"(?:[a-z]{0,2}[$€£¥₹₩₽₺₪]|usd|eur|gbp|chf|jpy|cny|inr|cad|aud|sek|nok|dkk|pln)"
_UNIT = rf"(?:{_CURRENCY}|%|[a-zμ°][a-zμł/]{{0,7}}| [a-z]{{1,2}}[23])"
_QUANTITY = rf"[-+(]?(?:{_CURRENCY} ?)?[-+(]?[\d.,][\d., {_APOSTROPHES}]*[-)]?{_UNIT}?\)?"
_MULTIPLES = ("k", "m", "mn", "b", "bn")
_THREE_DECIMALS = r"[-+]?[1-9]\d{0,2}\.\d{3}"
CLOCK = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?"


def read_numbers(column: pd.Series) -> Reading:
    """Read every cell as a number, with a decimal point and with a decimal comma."""
    if (typed := _typed(column)) is not None:
        values = _finite(typed)
        return Reading(column, {POINT: values, COMMA: values}, ~np.isnan(typed))
    cells = tidy(column)
    filled = cells.notna().to_numpy()
    with suppress(pa.ArrowInvalid):
        return _plain(column, cells)
    if cells[filled].isin(YES + NO).all():
        values = np.where(filled, cells.isin(YES), np.nan)
    elif matching(cells, CLOCK).sum() > filled.sum() / 2:
        values = clock_hours(cells)
    else:
        return _written(column, cells)
    return Reading(column, {POINT: values, COMMA: values}, filled)


def clock_hours(cells: pd.Series) -> Floats:
    """Hours since midnight of tidy cells such as "13:45" and "1:45:00 pm"."""
    cells = cells.where(matching(cells, CLOCK)).str.replace(",", ".")
    fields = cells.str.replace(r"^(\d+:\d+)(?: ?[ap]m)?$", r"\1:0", regex=True)
    hours, minutes, seconds = (
        _cast(fields.str.replace(r"^(\d+):(\d+):([\d.]+).*", group, regex=True))
        for group in (r"\1", r"\2", r"\3")
    )
    hours = np.where(matching(cells, ".*m"), hours % 12 + 12 * matching(cells, ".*pm"), hours)
    return hours + minutes / 60 + seconds / 3600


def units(cells: pd.Series) -> pd.Series:
    """The unit or currency of each tidy cell that is a number with one, and NA for the others."""
    found = cells.where(matching(cells, _QUANTITY))
    found = found.str.replace(rf"[-+()\d., {_APOSTROPHES}]", "", regex=True)
    return found.mask(found == "")


def _typed(column: pd.Series) -> Floats | None:
    if column.dtype.kind == "m":
        return (column / pd.Timedelta(seconds=1)).to_numpy(float, na_value=np.nan)
    if column.dtype.kind in "biuf" or (
        column.dtype == object
        and types.infer_dtype(column) in ("floating", "mixed-integer-float", "decimal")
    ):
        return column.to_numpy(float, na_value=np.nan)
    return None


def _plain(column: pd.Series, cells: pd.Series) -> Reading:
    """The usual case, in one pass: numbers as a program writes them."""
    point = _finite(_cast(cells))
    filled = cells.notna().to_numpy()
    # Read with a decimal comma, 1.234 is a thousand and more, and 1.5 is no number.
    grouped = matching(cells, _THREE_DECIMALS)
    dotted = cells.str.contains(".", regex=False, na=False).to_numpy(bool)
    comma = np.where(dotted, np.nan, point)
    comma[grouped] = np.round(point[grouped] * 1000)
    # If every cell is like 1.234, the two readings differ only in scale.
    usual = POINT if filled.any() and grouped[filled].all() else None
    return Reading(column, {POINT: point, COMMA: comma}, filled, usual=usual)


def _written(column: pd.Series, cells: pd.Series) -> Reading:
    filled = cells.notna().to_numpy()
    cells = cells.str.replace("[\N{MINUS SIGN}\N{EN DASH}]", "-", regex=True)
    beside = units(cells)
    unit = str(beside.mode().iloc[0]) if beside.notna().any() else ""
    # A currency on some cells is formatting. Letters on a few cells are not, nor is 5k beside 500.
    share = (beside == unit).sum() / filled.sum()
    if (unit.isalpha() and share <= 0.5) or (unit in _MULTIPLES and share < 1):
        unit = ""
    marked = (beside == unit).to_numpy(bool, na_value=False)
    bare = cells.str.replace(rf"{_UNIT}(\)?)$|{_CURRENCY} ?", r"\1", regex=True).str.strip()
    cells = cells.mask(marked, bare)
    cells = cells.str.replace(r"^\((.*?) ?\)$|^(.*)-$", r"-\1\2", regex=True)
    options = {POINT: _with_marks(cells, ".", ","), COMMA: _with_marks(cells, ",", ".")}
    if unit == "%":
        options = {name: np.where(marked, v / 100, v) for name, v in options.items()}
    return Reading(column, options, filled, unit)


def _with_marks(cells: pd.Series, decimal: str, thousands: str) -> Floats:
    gap = f"[{thousands} {_APOSTROPHES}]"
    whole = rf"[1-9]\d{{0,2}}(?:{gap}\d{{2,3}})*{gap}\d{{3}}|\d+"
    number = rf"[-+]?(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:e[-+]?\d+)?"
    cells = cells.where(matching(cells, number)).str.replace(gap, "", regex=True)
    return _finite(_cast(cells.str.replace(decimal, ".", regex=False)))


def _cast(cells: pd.Series) -> Floats:
    array: Any = pa.array(cells.astype(TEXT))
    return np.asarray(array.cast(pa.float64()))


def _finite(values: Floats) -> Floats:
    """The models compute in single precision, where anything larger is infinite too."""
    return np.where(np.abs(values) <= np.finfo(np.float32).max, values, np.nan)
