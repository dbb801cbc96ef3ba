"""Dates as people write them, read as days since 1970. Times with a zone are moved to UTC.

pandas parses each distinct day, in formats that are listed here. Left to guess, it swaps day and
month without a word, and takes "2024" and "12:30" for dates. Polars does not guess month names.
"""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute

from puprior.base.arrays import Floats
from puprior.data.columns.cells import matching, rewrite, tidy, to_arrow
from puprior.data.columns.notation import DAY_FIRST, MONTH_FIRST, Reading
from puprior.data.columns.numbers import CLOCK, clock_hours, read_numbers

_ZONE = r"(?: ?(?:z|utc|gmt))?(?: ?(?P<hours>[-+]\d\d)(?::?(?P<minutes>\d\d))?)?"
_STAMP = rf"^(?P<day>.*?)(?:(?:t|,? | at )(?P<clock>{CLOCK}){_ZONE})?$"
_WEEKDAY = r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]? "
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"

# Every separator has become a space by the time that these are tried.
_CLEAR = ("%Y %m %d", "%d %b %Y", "%b %d %Y", "%d %b %y", "%b %d %y", "%Y %b %d", "%b %Y", "%Y %m")
_FORMATS = {DAY_FIRST: ("%d %m %Y", "%d %m %y"), MONTH_FIRST: ("%m %d %Y", "%m %d %y")}
_SHAPES = (
    r"\d{4}[-/.] ?\d\d?[-/.] ?\d\d?\.?|\d{4}-\d\d|\d\d?[-/.] ?\d\d?[-/.] ?\d{4}"
    rf"|\d\d?/\d\d?/\d\d|\d\d[-.]\d\d[-.]\d\d|[\d ./-]*(?:{_MONTHS})[a-z]*[\d ,./-]+"
)

_SERIAL_OF_1970 = 25_569  # a spreadsheet's number for 1 January 1970
# The numbers that are taken for dates, set by hand: serials of 1927 to 2119, and yyyymmdd.
_SERIALS, _COMPACT = (10_000, 80_000), (19_000_101, 21_991_231)


def read_dates(column: pd.Series) -> Reading:
    """Read every cell as a date, with the day first and with the month first."""
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    if isinstance(column.dtype, pd.StringDtype):
        with suppress(pa.ArrowInvalid):  # the usual case, in one pass: ISO 8601 throughout
            text = to_arrow(column)
            text = compute.if_else(compute.equal(text, ""), None, text)
            _, stamps = text[:20].cast(pa.timestamp("s")), text.cast(pa.timestamp("s"))
            column = pd.Series(np.array(stamps), index=column.index, name=column.name)
    if column.dtype.kind == "M":
        days = _days(pd.to_datetime(column, utc=True).dt.tz_localize(None))
        return Reading(column, {DAY_FIRST: days, MONTH_FIRST: days}, ~np.isnan(days))
    cells = tidy(column)
    fields = compute.extract_regex(to_arrow(cells), _STAMP).flatten()
    # There are far fewer distinct days, times of day and zones than rows.
    (day_codes, written), clocks, *zone = (
        pd.factorize(pd.arrays.ArrowStringArray(field), use_na_sentinel=False) for field in fields
    )
    hours = np.nan_to_num(clock_hours(pd.Series(clocks[1])))[clocks[0]]
    whole, minutes = (np.nan_to_num(read_numbers(pd.Series(v)).values)[at] for at, v in zone)
    hours -= whole + np.copysign(minutes, whole) / 60
    time = np.round(hours * 3600) / 86_400
    options = {name: days[day_codes] + time for name, days in _calendar(written).items()}
    return Reading(column, options, cells.notna().to_numpy())


def read_dates_or_serials(column: pd.Series) -> Reading:
    """For a column known to hold dates: also read a spreadsheet's 45296, and 20240105."""
    dates = read_dates(column)
    if not dates.unreadable.any():
        return dates
    numbers = pd.Series(read_numbers(column).values)
    compact = numbers.where(numbers.between(*_COMPACT)).round().astype("Int64").astype("string")
    days = np.where(
        numbers.between(*_SERIALS),
        np.round((numbers - _SERIAL_OF_1970) * 86_400) / 86_400,
        _days(pd.to_datetime(compact, format="%Y%m%d", errors="coerce")),
    )
    options = {name: np.where(dates.unreadable, days, v) for name, v in dates.options.items()}
    return Reading(column, options, dates.filled)


def _calendar(written: Any) -> dict[str, Floats]:
    """The days of dates that have no time, with the day first and with the month first."""
    cells = rewrite(pd.Series(written), {_WEEKDAY: "", r"(\d)(?:st|nd|rd|th)\b": r"\1"})
    dotted = matching(cells, r"\d\d?\..*")
    rules = {f"({_MONTHS})[a-z]*": r" \1 ", "[-/., ]+": " ", "^ | $": ""}
    cells = rewrite(cells, rules, only=_SHAPES)
    options = {name: _parse(cells, _CLEAR + formats) for name, formats in _FORMATS.items()}
    # Nobody writes the month first with dots.
    options[MONTH_FIRST][dotted] = options[DAY_FIRST][dotted]
    return options


def _parse(cells: pd.Series, formats: tuple[str, ...]) -> Floats:
    days = np.full(len(cells), np.nan)
    shaped = cells.notna().to_numpy()
    for layout in formats:
        left = np.isnan(days) & shaped
        if left.any():
            days[left] = _days(pd.to_datetime(cells[left], format=layout, errors="coerce"))
    return days


def _days(stamps: pd.Series) -> Floats:
    seconds = stamps.to_numpy("datetime64[s]")
    return np.where(np.isnat(seconds), np.nan, seconds.astype(np.int64) / 86_400)
