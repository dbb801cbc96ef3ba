"""Numbers as people write them: 1,234.50 or 1.234,50, $12, (3.5), 12 %, yes and no, 13:45."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api import types
from pyarrow import compute

from puprior.base.arrays import Floats
from puprior.tables.cells import NO, YES, as_given, matching, rewrite, tidy, to_arrow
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
    with suppress(pa.ArrowInvalid):
        return _plain(column, as_given(column))
    cells = tidy(column)
    with suppress(pa.ArrowInvalid):
        return _plain(column, cells)
    filled = cells.notna().to_numpy()
    if matching(cells, "|".join(YES + NO))[filled].all():
        values = np.where(filled, matching(cells, "|".join(YES)), np.nan)
    elif not matching(cells, r".*\d.*").any():
        values = np.full(len(cells), np.nan)
    elif matching(cells, CLOCK).sum() > filled.sum() / 2:
        values = clock_hours(cells)
    else:
        return _written(column, cells)
    return Reading(column, {POINT: values, COMMA: values}, filled)


def clock_hours(cells: pd.Series) -> Floats:
    """Hours since midnight of tidy cells such as "13:45" and "1:45:00 pm"."""
    fields = rewrite(cells, {",": ".", " ?[ap]m": "", r"^\d+:\d+$": r"\0:0"}, only=CLOCK)
    hours, minutes, seconds = (
        _cast(rewrite(fields, {"(.*):(.*):(.*)": group})) for group in (r"\1", r"\2", r"\3")
    )
    hours = np.where(matching(cells, ".*m"), hours % 12 + 12 * matching(cells, ".*pm"), hours)
    return hours + minutes / 60 + seconds / 3600


def units(cells: pd.Series) -> pd.Series:
    """The unit or currency of each tidy cell that is a number with one, and NA for the others."""
    found = rewrite(cells, {rf"[-+()\d., {_APOSTROPHES}]": ""}, only=_QUANTITY)
    return rewrite(found, {}, only=".+")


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
    numbers = _cast(cells)
    point, filled = _finite(numbers), ~np.isnan(numbers)
    # Read with a decimal comma, 1.234 is a thousand and more, and 1.5 is no number.
    dotted = np.array(compute.match_substring(to_arrow(cells), ".").fill_null(False))
    grouped = matching(cells, _THREE_DECIMALS) if dotted.any() else dotted
    comma = np.where(dotted, np.nan, point)
    comma[grouped] = np.round(point[grouped] * 1000)
    # If every cell is like 1.234, the two readings differ only in scale.
    usual = POINT if filled.any() and grouped[filled].all() else None
    return Reading(column, {POINT: point, COMMA: comma}, filled, usual=usual)


def _written(column: pd.Series, cells: pd.Series) -> Reading:
    filled = cells.notna().to_numpy()
    cells = rewrite(cells, {"[\N{MINUS SIGN}\N{EN DASH}]": "-"})
    beside = units(cells)
    unit = str(beside.mode().iloc[0]) if beside.notna().any() else ""
    # A currency on some cells is formatting. Letters on a few cells are not, nor is 5k beside 500.
    share = (beside == unit).sum() / filled.sum()
    letters = unit.isalpha() and not re.fullmatch(_CURRENCY, unit)
    if letters and (share < 1 if unit in _MULTIPLES else share <= 0.5):
        unit = ""
    marked = (beside == unit).to_numpy(bool, na_value=False)
    if unit:
        cells = cells.mask(marked, rewrite(cells, {rf" ?{_UNIT}(\)?)$|{_CURRENCY} ?": r"\1"}))
    cells = rewrite(cells, {r"^\((.*)\)$|^(.*)-$": r"-\1\2"})
    options = {POINT: _with_marks(cells, ".", ","), COMMA: _with_marks(cells, ",", ".")}
    if unit == "%":
        options = {name: np.where(marked, v / 100, v) for name, v in options.items()}
    return Reading(column, options, filled, unit)


def _with_marks(cells: pd.Series, decimal: str, thousands: str) -> Floats:
    gap = f"[{thousands} {_APOSTROPHES}]"
    whole = rf"[1-9]\d{{0,2}}(?:{gap}\d{{2,3}})*{gap}\d{{3}}|\d+"
    number = rf"[-+]?(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:e[-+]?\d+)?"
    return _finite(_cast(rewrite(cells, {gap: "", f"[{decimal}]": "."}, only=number)))


def _cast(cells: pd.Series) -> Floats:
    array = to_arrow(cells)
    return np.array(compute.if_else(compute.equal(array, ""), None, array).cast(pa.float64()))


def _finite(values: Floats) -> Floats:
    """The models compute in single precision, where anything larger is infinite too."""
    return np.where(np.abs(values) <= np.finfo(np.float32).max, values, np.nan)
