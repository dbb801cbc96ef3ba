"""Deciding what a column holds: numbers, dates, categories, codes, free text or identifiers.

A column comes in one part per file, since each file may write its values in its own way, and the
decision is made for all parts together. The labels play no part in it.

- A number is one feature. ``12%`` is 0.12, ``<1.5`` half of that, and ``13:45`` hours. A column
  beyond 1e30 or below 1e-30 is rescaled. If every cell is like ``1.234``, that is a decimal point.
- A date gives day and weekday; the month if the dates span over a year; and the hour if all files
  have times. Under a name like ``date``, ``20240131`` and a spreadsheet's serials are dates too.
- A category gives a 0/1 feature for each value. With over 30 values, it gives one for each of the
  100 most common that have 5 rows, how common the value is, and how often it is labeled in the
  other folds. Repeated whole numbers under a name like ``store_id`` or ``zip`` are categories.
- Text, and lists of codes in over 30 combinations, give the tf-idf of up to 20,000 words or whole
  codes that occur in two rows or more.
- An ID is left out, since IDs often follow the order of labeling. Its values nearly all differ,
  and are short strings, whole numbers under a name like ``id``, or whole numbers that would have
  repeated if they were measurements.

``--by`` reads its column in the same way. Dates go by month, and numbers with over 31 values in
fifths, unless they are named like codes or passed to ``--category``.
"""

import re
from collections.abc import Callable, Collection

import numpy as np
import pandas as pd

from puprior.base.arrays import Floats
from puprior.base.errors import InputError
from puprior.data.columns.cells import (
    as_given,
    first_cell,
    leave_out,
    levels,
    matching,
    quote_all,
    tidy,
    warn,
)
from puprior.data.columns.codes import as_lists, list_separators
from puprior.data.columns.dates import read_dates, read_dates_or_serials
from puprior.data.columns.kinds import (
    FEW_LEVELS,
    Category,
    Codes,
    Column,
    Date,
    LeftOut,
    Number,
    Text,
    Vector,
)
from puprior.data.columns.notation import Reading
from puprior.data.columns.numbers import plain_numbers, read_numbers, units
from puprior.data.columns.vectors import vector_size
from puprior.data.columns.words import UNSPACED_SCRIPTS

IDENTIFIER = "looks like an ID"

# These, and the thresholds in the functions below, were set by hand.
_PROBED_ROWS = 2_000
_NEARLY_ALL = 0.9
_CODE_NAMES = {"id", "uuid", "guid", "code", "zip", "zipcode", "postcode"}
_ID_NAMES = _CODE_NAMES | {"key", "no", "nr", "number", "ref", "reference", "row", "rowid"}
_KINDS_OF_THINGS = {
    *("branch", "category", "class", "cluster", "county", "department", "district"),
    *("group", "hospital", "office", "region", "school", "segment", "shop", "site", "state"),
    *("store", "team", "type", "ward"),
}
_ROW_NAMES = re.compile(
    r"column 1|\(unnamed\)|Unnamed: 0(?:\.\d+)*(?:_[xy])?|\.\.\.1|__index_level_0__"
)
"""What R and pandas call a column of row names that has no name, also after saving it again."""
_MAYBE_ROW_NAMES = re.compile(r"X(?:\.\d+)?|\.\.\.\d+|V1|_c0|index|level_0")
"""Those that a feature may have too."""
_DATE_NAMES = {"date", "datetime", "timestamp", "time", "day", "datum", "fecha"}


def guess(name: str, parts: list[pd.Series]) -> tuple[Column, list[Reading]]:
    """The column's kind and, for numbers and dates, its reading in each file to learn from."""
    if any(part.dtype.kind == "c" for part in parts):
        raise InputError(f"Column {name!r} holds complex numbers. Split it in two, or drop it.")
    dated = bool(_DATE_NAMES.intersection(_name_words(name)))
    if size := max(map(vector_size, parts)):
        return Vector(name, size), []
    # Plain numbers skip the checks below, which would be slow on tens of thousands of columns.
    readings = [] if dated else [*filter(None, map(_quantities, parts))]
    if len(readings) == len(parts) and (column := _numbers(name, readings)):
        return column, readings
    probes = [_probe(part) for part in parts]
    if all(probe.empty for probe in probes):
        return LeftOut(name, "empty"), []
    if any(probe.empty for probe in probes):
        return LeftOut(name, "empty in one file, which would give the label away"), []
    if len(parts) > 1 and all(map(_is_constant, probes)) and all(map(_is_constant, parts)):
        return LeftOut(name, "the same in every row of each file"), []
    if any(isinstance(part.dtype, pd.CategoricalDtype) for part in parts):
        return as_category(name, parts), []

    numeric = [_is_readable(read_numbers, [probe]) for probe in probes]
    maybe_dates = dated or (
        not all(numeric) and any(_is_readable(read_dates, [probe]) for probe in probes)
    )
    if maybe_dates and _is_readable(read_dates_or_serials, probes):
        readings = [read_dates_or_serials(part) for part in parts]
        days = [_present(reading) for reading in readings]
        if all(map(len, days)) and np.ptp(np.concatenate(days)) > 0:
            return Date(name), readings
    elif (all(numeric) or _is_readable(read_numbers, probes)) and not any(
        map(_holds_codes, probes)
    ):
        readings = [read_numbers(part) for part in parts]
        if column := _numbers(name, readings):
            return column, readings
    return _non_numeric(name, parts), []


def typed(column: pd.Series, split: int, *hints: Collection[str | None]) -> pd.Series:
    """Text as the numbers or dates that it holds. A second file's cells start at ``split``.

    ``hints`` name the conventions for cells that can be read in two ways. Yes and no stay words.
    """
    kind, readings = guess(str(column.name), [column])
    if not isinstance(kind, Number | Date):
        return column
    if isinstance(kind, Number) and (
        column.dtype.kind in "biuf" or len(np.unique(_present(readings[0]))) <= 2
    ):
        return column
    read = read_numbers if isinstance(kind, Number) else read_dates_or_serials
    parts = column.iloc[:split], column.iloc[split:]
    values = np.concatenate([read(part).settle(*hints) for part in parts if len(part)])
    cells = pd.Series(values, column.index, name=column.name)
    return pd.to_datetime(cells, unit="D") if isinstance(kind, Date) else cells.convert_dtypes()


def is_named_like_codes(name: str) -> bool:
    """Whether whole numbers under this name stand for things, and measure nothing."""
    return _is_named(name, _ID_NAMES | _KINDS_OF_THINGS)


def as_category(name: str, parts: list[pd.Series]) -> Column:
    return _non_numeric(name, parts, declared=True)


def as_text(name: str, parts: list[pd.Series]) -> Column:
    text = Text(name, [], []).learn(pd.concat(map(as_given, parts)))
    return text if text.words else LeftOut(name, "no word occurs in two rows")


def _quantities(column: pd.Series) -> Reading | None:
    """The column's reading, if it holds bare numbers that vary and do not look like codes."""
    reading = None if isinstance(column.dtype, pd.CategoricalDtype) else plain_numbers(column)
    values = _present(reading) if reading else np.zeros(0)
    if not len(values) or values.min() == values.max():
        return None
    is_digits = column.dtype.kind not in "biuf" and _are_whole(values)
    return None if is_digits and matching(column, r"0\d{2,}|\d{16,}").any() else reading


def _probe(column: pd.Series) -> pd.Series:
    """Some cells that are not missing, from all over the column."""
    cells = column.iloc[:: 1 + len(column) // _PROBED_ROWS]
    found = _filled(cells)
    if len(found) < FEW_LEVELS and len(cells) < len(column):
        return _filled(column).iloc[:_PROBED_ROWS]
    return found


def _filled(column: pd.Series) -> pd.Series:
    cells = column if column.dtype.kind in "biufmM" else tidy(column)
    return column.iloc[cells.notna().to_numpy(bool)]


def _is_constant(column: pd.Series) -> bool:
    return bool(levels(column).nunique() == 1)


def _is_readable(read: Callable[[pd.Series], Reading], probes: list[pd.Series]) -> bool:
    """Whether nearly all cells can be read, or all but a few words that stand for "unknown"."""
    failed = np.concatenate([read(probe).unreadable for probe in probes])
    if failed.all() or failed.mean() <= 0.05:
        return not failed.all()
    cells = pd.concat(map(as_given, probes))
    return bool(cells[failed].nunique() < (1 - _NEARLY_ALL) * cells.nunique())


def _holds_codes(probe: pd.Series) -> bool:
    """Whether all cells are digits, and some have leading zeros or are too long for a float."""
    if probe.dtype.kind in "biufm":
        return False
    cells = tidy(probe).dropna()
    return bool(matching(cells, r"0\d{2,}|\d{16,}").any() and matching(cells, r"\d+").all())


def _numbers(name: str, readings: list[Reading]) -> Column | None:
    """A column of numbers, or None if they are better taken as categories."""
    values = [_present(reading) for reading in readings]
    pooled = np.concatenate(values)
    if not len(pooled) or pooled.min() == pooled.max():
        return None
    if _are_whole(pooled) and np.abs(pooled).max() < 1e20:
        if _are_ids(max(values, key=len), name):
            return LeftOut(name, IDENTIFIER)
        if _is_named(name, _CODE_NAMES):
            return None
    return Number(name)


def _are_ids(integers: Floats, name: str) -> bool:
    """Whether the whole numbers of this column identify rows."""
    n, distinct = len(integers), len(pd.unique(integers))
    # Row numbers repeat where tables were stacked, but still count up.
    if _ROW_NAMES.fullmatch(name) and distinct > FEW_LEVELS:
        return True
    if _MAYBE_ROW_NAMES.fullmatch(name) and np.mean(np.diff(integers) > 0) > _NEARLY_ALL:
        return distinct > FEW_LEVELS
    if _is_id_name(name):
        return distinct > _NEARLY_ALL * n
    # Measured values would repeat: n draws from a range of r values collide about n²/2r times.
    return distinct == n and n**2 / (2 * (float(np.ptp(integers)) + 1)) >= 20


def _non_numeric(name: str, parts: list[pd.Series], declared: bool = False) -> Column:
    """A category, free text, or a column to leave out. One ``declared`` a category is no text."""
    by_file = [levels(part) for part in parts]
    cells = pd.concat(by_file)
    if cells.nunique() == 1:
        return LeftOut(name, "the same in every row")
    largest = max(by_file, key=len)
    filled = largest[largest != ""]
    distinct = filled.nunique()
    if not declared and distinct > FEW_LEVELS and (codes := _as_codes(name, parts)):
        return codes
    unique = distinct > _NEARLY_ALL * len(filled) and distinct > 1
    if unique and (_is_id_name(name) or (declared and distinct > FEW_LEVELS)):
        return LeftOut(name, IDENTIFIER)
    if declared or (distinct <= FEW_LEVELS and not unique):
        return Category.learn(name, cells)

    probe = _probe(filled)
    beside = units(probe)
    if beside.notna().mean() > 0.5 and matching(probe, r".*\d[., ].*|.*[$€£¥].*").mean() > 0.5:
        raise InputError(
            f"Column {name!r} mixes units or currencies ({quote_all(beside.dropna().unique())}). "
            f"Convert it to one of them, or {leave_out()}."
        )
    _warn_if_nearly_read(name, probe)
    words = 1 + probe.str.count(f" |{UNSPACED_SCRIPTS}").mean()
    if words >= 5 or (words >= 3 and distinct > 0.2 * len(filled)):
        return as_text(name, parts)
    if unique and distinct > FEW_LEVELS:
        return LeftOut(name, IDENTIFIER)
    category = Category.learn(name, cells)
    return category if category.features else LeftOut(name, IDENTIFIER)


def _as_codes(name: str, parts: list[pd.Series]) -> Codes | None:
    if not (separators := list_separators(_probe(max(parts, key=len)))):
        return None
    codes = Codes(name, [], [], separators).learn(pd.concat(map(as_lists, parts)))
    return codes if codes.words else None


def _warn_if_nearly_read(name: str, probe: pd.Series) -> None:
    for kind, read in (("numbers", read_numbers), ("dates", read_dates)):
        failed = read(probe).unreadable
        if 0 < failed.mean() < 0.5:
            warn(
                f"Column {name!r} is not taken as {kind}, because {failed.mean():.0%} of its cells "
                f"are something else, such as {first_cell(probe, failed)}. If it should be, "
                "correct or empty those cells."
            )


def _present(reading: Reading) -> Floats:
    return reading.values[~gaps] if (gaps := np.isnan(reading.values)).any() else reading.values


def _are_whole(values: Floats) -> bool:
    return bool(values[0].is_integer() and (values == np.floor(values)).all())


def _is_id_name(name: str) -> bool:
    return bool(_ROW_NAMES.fullmatch(name)) or _is_named(name, _ID_NAMES)


def _is_named(name: str, endings: set[str]) -> bool:
    return bool(endings.intersection(_name_words(name)[-1:]))


def _name_words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
