"""Numbers as people write them: 1,234.50 or 1.234,50, $12, (3.5), 12 %, <5, yes and no, 13:45."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api import types
from pyarrow import compute

from puprior.base.arrays import Floats
from puprior.data.columns.cells import (
    NO,
    YES,
    as_bytes,
    from_bytes,
    matching,
    rewrite,
    tidy,
    to_arrow,
)
from puprior.data.columns.notation import COMMA, POINT, Reading

_APOSTROPHES = "'\N{RIGHT SINGLE QUOTATION MARK}"
_CURRENCY = r"(?:[a-z]{0,2}[$€£¥₹₩₽₺₪]|usd|eur|gbp|chf|jpy|cny|inr|cad|aud|sek|nok|dkk|pln)"
_UNIT = rf"(?:{_CURRENCY}|%|[a-zμ°][a-zμł/]{{0,7}}| [a-z]{{1,2}}[23])"
_QUANTITY = rf"[-+(]?(?:{_CURRENCY} ?)?[-+(]?[\d.,][\d., {_APOSTROPHES}]*[-)]?{_UNIT}?\)?"
_MULTIPLES = ("k", "m", "mn", "b", "bn")
_THREE_DECIMALS = r"[-+]?[1-9]\d{0,2}\.\d{3}"
_FEW_CELLS = 5_000  # set by hand
_LIMIT = "[<>≤≥]=? ?"
CLOCK = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?"


def read_numbers(column: pd.Series, fitted: bool = False) -> Reading:
    """Read every cell as a number, with a decimal point and with a decimal comma.

    ``fitted`` says that the column is known to hold numbers, whatever these few cells suggest.
    """
    if reading := plain_numbers(column):
        return reading
    cells = tidy(column)
    if reading := _plain(column, cells):
        return reading
    filled = cells.notna().to_numpy()
    answers = matching(cells, "|".join(YES + NO))
    # A fitted column of yes and no may hold a few other words. The shares here are set by hand.
    if answers[filled].all() or (fitted and answers[filled].mean() > 0.9 and _are_words(cells)):
        values = np.where(answers, matching(cells, "|".join(YES)), np.nan)
    elif not matching(cells, r".*\d.*").any():
        values = np.full(len(cells), np.nan)
    elif matching(cells, CLOCK).sum() > filled.sum() / 2:
        values = clock_hours(cells)
    else:
        return _written(column, cells, fitted)
    return Reading(column, {POINT: values, COMMA: values}, filled)


def plain_numbers(column: pd.Series) -> Reading | None:
    """A quick reading of typed numbers, or of text that holds only bare numbers; else None."""
    if (typed := _typed(column)) is None:
        return _plain(column, column)
    values = _finite(typed)
    return Reading(column, {POINT: values, COMMA: values}, ~np.isnan(typed))


def _are_words(cells: pd.Series) -> bool:
    return bool(matching(cells, r"[\pL ]+").sum() > cells.count() / 2)


def clock_hours(cells: pd.Series) -> Floats:
    """Hours since midnight of tidy cells such as "13:45" and "1:45:00 pm"."""
    fields = rewrite(cells, {",": ".", " ?[ap]m": "", r"^\d+:\d+$": r"\0:0"}, only=CLOCK)
    hours, minutes, seconds = (
        _cast(to_arrow(rewrite(fields, {"(.*):(.*):(.*)": group})))
        for group in (r"\1", r"\2", r"\3")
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


def _plain(column: pd.Series, cells: pd.Series) -> Reading | None:
    """The reading of cells that all are bare numbers, with one decimal mark; else None."""
    (text, places), own, other = as_bytes(to_arrow(cells)), POINT, COMMA
    if b"," in text and b"." not in text:
        text, own, other = text.replace(b",", b"."), COMMA, POINT
    try:
        numbers = _parsed(written := from_bytes(text, places))
    except pa.ArrowInvalid:
        return None
    values, filled = _finite(numbers), ~np.isnan(numbers)
    # Under the other convention, 1.234 means 1234, and 0.5 is unreadable.
    sizes = np.abs(values)
    if ((values > np.floor(values)) & ((sizes < 1) | (sizes >= 1000))).any():
        return Reading(column, {POINT: values, COMMA: values}, filled, needed=own)
    if b"." not in text:
        return Reading(column, {POINT: values, COMMA: values}, filled)
    marked = np.array(compute.match_substring(written, ".").fill_null(False))
    grouped = matching(pd.Series(pd.arrays.ArrowStringArray(written)), _THREE_DECIMALS)
    otherwise = np.where(grouped, np.round(values * 1000), np.where(marked, np.nan, values))
    # If every cell is like 1.234, the two readings differ only in scale.
    usual = POINT if own == POINT and filled.any() and grouped[filled].all() else None
    options = {own: values, other: otherwise}
    return Reading(column, {POINT: options[POINT], COMMA: options[COMMA]}, filled, usual=usual)


def _written(column: pd.Series, cells: pd.Series, fitted: bool) -> Reading:
    filled, limits = cells.notna().to_numpy(), matching(cells, f"{_LIMIT}.*")
    # If every cell is a limit, they are the names of bands, such as <=50K and >50K.
    limits &= fitted or not limits[filled].all()
    nudges = np.zeros(len(cells))
    if limits.any():
        # <x becomes half of x, as is customary for a detection limit. >x gets 1 % more, by hand.
        nudges = 0.01 * matching(cells, ">[^=].*") - 0.5 * matching(cells, "<[^=].*")
        cells = rewrite(cells, {f"^{_LIMIT}": ""})
    cells = rewrite(cells, {"[\N{MINUS SIGN}\N{EN DASH}]": "-"})
    beside = units(cells)
    unit = str(beside.mode().iloc[0]) if beside.notna().any() else ""
    # Letters count as a unit only on most cells, and a multiple such as 5k only on all of them.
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
    options = {name: v + nudges * np.abs(v) for name, v in options.items()}
    return Reading(column, options, filled, unit, limits=limits)


def _with_marks(cells: pd.Series, decimal: str, thousands: str) -> Floats:
    gap = f"[{thousands} {_APOSTROPHES}]"
    whole = rf"[1-9]\d{{0,2}}(?:{gap}\d{{2,3}})*{gap}\d{{3}}|\d+"
    number = rf"[-+]?(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:e[-+]?\d+)?"
    return _finite(_cast(to_arrow(rewrite(cells, {gap: "", f"[{decimal}]": "."}, only=number))))


def _cast(text: pa.Array) -> Floats:
    """The numbers, with NaN for blanks. Raises ``ArrowInvalid`` if some cell is neither."""
    return _parsed(from_bytes(*as_bytes(text)))


def _parsed(text: pa.Array) -> Floats:
    if len(text) > _FEW_CELLS:
        text[:20].cast(pa.float64())  # fails early; Arrow would go on to the end after a fault
    return text.cast(pa.float64()).to_numpy(zero_copy_only=False)


def _finite(values: Floats) -> Floats:
    return np.where(infinite, np.nan, values) if (infinite := np.isinf(values)).any() else values
