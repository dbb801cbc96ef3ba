"""What all cells and column names share: stray spaces, letter case and spellings of "missing"."""

import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute

from puprior.base.arrays import Ints, Mask
from puprior.base.errors import EstimateWarning, InputError, advice, unknown

TEXT = pd.StringDtype("pyarrow")

MISSING = (
    *("", "-", "--", "\N{EN DASH}", "\N{EM DASH}", "?", ".", "\\n", "missing"),
    *("na", "n/a", "n.a.", "<na>", "nan", "-nan", "nat", "null", "(null)", "none", "nil"),
    *("#n/a", "#na", "#nv", "#value!", "#div/0!", "#ref!", "#name?", "#num!", "#null!"),
)
YES = ("1", "yes", "y", "true", "t", "ja", "wahr", "oui", "vrai", "sí", "verdadero")
NO = ("0", "no", "n", "false", "f", "nein", "falsch", "non", "faux", "falso")

_INVISIBLE = "[\u200b\u200e\u200f\ufeff]"
_AROUND_IDS = " \t\r\n\u00a0\u202f\u3000" + _INVISIBLE.strip("[]")
_SHOWN_CHARACTERS = 40
_EMPTY = pa.scalar("", pa.large_string())


def as_given(column: pd.Series) -> pd.Series:
    """Every cell as text, unchanged if it was text; absent cells stay absent."""
    if column.dtype == TEXT:
        return column
    if isinstance(column.dtype, pd.StringDtype):
        return column.astype(TEXT)
    return column.astype(object).map(_spell, na_action="ignore").astype(TEXT)


def tidy(column: pd.Series) -> pd.Series:
    """Lower-case text without stray spaces or look-alike characters, and NA for missing values."""
    cells = to_arrow(column)
    if _is_untidy(cells):
        if not compute.all(compute.string_is_ascii(cells)).as_py():
            cells = to_arrow(as_given(column).astype(object).str.normalize("NFKC"))
        cells = compute.replace_substring_regex(cells, _INVISIBLE, "")
        cells = compute.replace_substring_regex(cells, r"[\x00-\x20]{2,}|[\x00-\x1f]", " ")
        cells = compute.utf8_trim_whitespace(cells)
        cells = compute.utf8_lower(cells)
    cells = compute.ascii_lower(cells)
    missing = compute.is_in(cells, pa.array(MISSING, cells.type))
    return _like(
        column, compute.if_else(missing, None, cells) if compute.any(missing).as_py() else cells
    )


def _is_untidy(cells: Any) -> bool:
    """Whether a cell has more than printable ASCII, or a space that is not between two words."""
    text, places = as_bytes(cells)
    codes = np.frombuffer(text, np.uint8)
    is_space = codes == ord(" ")
    starts, stops = (each[places[1:] > places[:-1]] for each in (places[:-1], places[1:]))
    return bool(
        ((codes < ord(" ")) | (codes > ord("~"))).any()
        or (is_space[:-1] & is_space[1:]).any()
        or (is_space[starts] | is_space[stops - 1]).any()
    )


def exact_ids(column: pd.Series) -> pd.Series:
    """Cells as IDs, with "" for an empty one. Only the spaces around them are dropped.

    So a, A, 007, 7, NA and None are six IDs. A cell that is stored as the number 7.0 gives 7.
    """
    if isinstance(column.dtype, pd.CategoricalDtype):  # whose gaps turn whole numbers into floats
        names = to_arrow(exact_ids(pd.Series(column.cat.categories)))
        codes = column.cat.codes.to_numpy()
        return _like(column, names.take(pa.array(codes, mask=codes < 0)).fill_null(""))
    if column.dtype == object:  # binary IDs, such as UUIDs, need not be valid UTF-8
        spelled = [c.decode(errors="backslashreplace") if type(c) is bytes else c for c in column]
        column = pd.Series(spelled, column.index, object, column.name)
    is_whole = column.dtype.kind in "iu"
    cells = pa.array(column).cast(pa.large_string()) if is_whole else to_arrow(column)
    return _like(column, compute.utf8_trim(cells, _AROUND_IDS).fill_null(""))


def levels(column: pd.Series) -> pd.Series:
    """Cells as names of categories, with "" for missing.

    A spreadsheet turns 007 into 7, and a data frame turns 7 into 7.0: all three are one level.
    """
    codes, names = level_codes(column)
    return _like(column, to_arrow(names).take(codes))


def level_codes(column: pd.Series) -> tuple[Ints, pd.Series]:
    """Each cell's position among the distinct cells, and the :func:`levels` of those."""
    typed = column.dtype.kind in "biu"
    codes, distinct = pd.factorize(column if typed else as_given(column), use_na_sentinel=False)
    rules = {r"^(-?)0*(\d+)(?:[.,]0)?$": r"\1\2", r"([a-z])\.$": r"\1"}
    cells = rewrite(tidy(pd.Series(distinct)), rules | {"^true$": "yes", "^false$": "no"})
    return codes, cells.fillna("")


# Patterns go straight to Arrow's RE2: pandas would parse each one again on every call.
def matching(cells: pd.Series, pattern: str) -> Mask:
    """Mask of the cells that match the whole of ``pattern``."""
    return holding(to_arrow(cells), f"^(?:{pattern})$")


def holding(cells: Any, pattern: str) -> Mask:
    """Mask of the cells of an Arrow column in which ``pattern`` occurs."""
    return np.array(compute.match_substring_regex(cells, pattern).fill_null(False))


def rewrite(cells: pd.Series, rules: dict[str, str], only: str | None = None) -> pd.Series:
    """Replace each pattern in turn. Cells that do not match the whole of ``only`` become NA."""
    array = to_arrow(cells)
    if only:
        array = compute.if_else(matching(cells, only), array, None)
    for pattern, replacement in rules.items():
        array = compute.replace_substring_regex(array, pattern, replacement)
    return _like(cells, array)


def to_arrow(column: pd.Series) -> Any:
    cells = column.array
    is_text = isinstance(cells, pd.arrays.ArrowStringArray)
    return (cells if is_text else as_given(column).array).__arrow_array__()


def as_bytes(cells: Any) -> tuple[bytes, Ints]:
    """The cells of an Arrow column end to end; and the places where they start, then the end.

    One search through all bytes is many times quicker than a search in each cell.
    """
    cells = cells.fill_null(_EMPTY) if cells.null_count else cells
    if isinstance(cells, pa.ChunkedArray):
        cells = cells.chunk(0) if cells.num_chunks == 1 else cells.combine_chunks()
    _, offsets, text = cells.buffers()
    places = np.frombuffer(offsets, np.int64)[cells.offset : cells.offset + len(cells) + 1]
    return text[places[0] : places[-1]].to_pybytes(), places - places[0]


def from_bytes(text: bytes, places: Ints) -> pa.Array:
    """The reverse of :func:`as_bytes`, with null for an empty cell."""
    filled = np.packbits(places[1:] > places[:-1], bitorder="little")
    return pa.LargeStringArray.from_buffers(
        len(places) - 1, *map(pa.py_buffer, (places, text, filled))
    )


def fold(name: object) -> str:
    """A column's name for comparing: without case, stray spaces, underscores or a leading #."""
    text = re.sub(r"[\s_]+", " ", unicodedata.normalize("NFKC", str(name))).strip().casefold()
    return text.removeprefix("#").lstrip() or text


def matcher(names: Iterable[str]) -> Callable[[str], str | None]:
    """:func:`match_column` for many names, without a search for each."""
    exact, alike = dict.fromkeys(names), dict[str, list[str]]()
    for name in exact:
        alike.setdefault(fold(name), []).append(name)
    return lambda name: name if name in exact else match_column(name, alike.get(fold(name), ()))


def match_column(name: str, names: Iterable[str]) -> str | None:
    """The one of ``names`` that is meant by ``name``, if any."""
    if name in names:
        return name
    wanted = fold(name)
    alike = [other for other in names if fold(other) == wanted]
    if len(alike) > 1:
        raise InputError(f"{name!r} could mean the columns {quote_all(alike)}. Rename one of them.")
    return alike[0] if alike else None


def find_column(name: str, names: Iterable[str]) -> str:
    """As :func:`match_column`, for a column that must be there."""
    found = match_column(str(name), names)
    if found is None:
        # The list in the message stays short for a table of thousands of columns.
        closest = sorted(names, key=lambda other: fold(other)[:2] != fold(name)[:2])[:40]
        raise unknown("column", name, closest)
    return found


def quote(value: object) -> str:
    """A cell for a message: short, and with control characters spelled out."""
    text = str(value)
    return repr(text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "...")


def quote_all(values: Iterable[object], most: int = 6) -> str:
    listed = list(values)
    more = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return ", ".join(map(quote, listed[:most])) + more


def first_cell(column: pd.Series, mask: Mask) -> str:
    """The first cell under ``mask`` and its place, such as "'abc' (line 7)"."""
    at = int(mask.argmax())
    return f"{quote(column.iloc[at])} ({column.index.name or 'row'} {column.index[at]})"


def leave_out() -> str:
    return advice("leave it out", "leave it out with --drop")


def warn(message: str) -> None:
    warnings.warn(message, EstimateWarning, stacklevel=3)


def _like(column: pd.Series, array: Any) -> pd.Series:
    return pd.Series(pd.arrays.ArrowStringArray(array), index=column.index, name=column.name)


def _spell(value: Any) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return str(int(value))
    return str(value)


def distinct_names(names: list[str], expected: Collection[str]) -> list[str]:
    """Number the repeats of a name, as a join of two tables leaves them."""
    wanted = set(map(fold, expected))
    taken: dict[str, None] = {}
    for name, count in Counter(names).items():
        if count > 1 and fold(name) in wanted:
            raise InputError(f"{count} columns are called {name!r}. Rename all but one.")
    for name in names:
        unique, number = name, 1
        while unique in taken:
            number += 1
            unique = f"{name} ({number})"
        taken[unique] = None
    return list(taken)
