"""Finding the table in a sheet: its header under any titles, and its rows above any totals."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from puprior.base.arrays import Mask
from puprior.base.errors import InputError
from puprior.tables.cells import MISSING, as_given, fold, matching, quote, quote_all, warn

TOP_ROWS = 100
"""How far down the header is looked for."""

_NUMBER = re.compile(r"[-+(]?[$€£]?[.,]?\d[\d.,:/ -]*(?:e[-+]?\d+)?[%)]?", re.IGNORECASE)
_TOTAL = re.compile(r"(?:grand |sub)?(?:totals?|totale|sum|summe|gesamt|average|mean)\b\W*(.*)")


def find_header(top: Sequence[Sequence[object]], expected: Collection[str]) -> tuple[int, bool]:
    """Where the table starts among the ``top`` rows, and whether that row names the columns.

    The header is the first row that is about as wide as the data, unless a row without numbers
    has more of the ``expected`` names.
    """
    rows = [_filled(row) for row in top]
    widths = [len(row) for row in rows]
    if not any(widths):
        raise InputError("It is empty. Check that the export finished.")
    wide = 0.75 * np.percentile([width for width in widths if width], 75, method="lower")
    start = next(at for at, width in enumerate(widths) if width >= wide)
    wanted = {fold(name) for name in expected if not _NUMBER.fullmatch(name)}
    named = {
        at: len(wanted.intersection(map(fold, row)))
        for at, row in enumerate(rows)
        if at == start or not any(map(_NUMBER.fullmatch, row))
    }
    best = max(named, key=lambda at: (named[at], widths[at] >= wide, -at))
    return (best, True) if named[best] else (start, not _holds_data(rows[start]))


def to_frame(grid: pd.DataFrame, has_header: bool, expected: Collection[str]) -> pd.DataFrame:
    """Name the columns of a ``grid`` that starts at its header, and keep only the rows of data."""
    header = [_spell(cell) for cell in grid.iloc[0]] if has_header else [""] * grid.shape[1]
    body = grid.iloc[int(has_header) :]
    filled = np.column_stack([_has_content(column) for _, column in body.items()])
    columns = [at for at, name in enumerate(header) if name or filled[:, at].any()]
    rows = filled.any(axis=1)
    if has_header:
        rows &= ~_repeats_header(body, header)
    else:
        warn("The first row looks like data, not like names, so the columns are called 1, 2, ...")
    frame, filled = body.iloc[rows, columns], filled[rows][:, columns]
    unnamed = "column {}" if has_header else "{}"
    names = [header[at] or unnamed.format(place + 1) for place, at in enumerate(columns)]
    frame = frame.set_axis(distinct_names(names, expected), axis="columns")
    return frame.iloc[_units_rows(frame) : len(frame) - _footer_rows(frame, filled)]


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


def _spell(cell: object) -> str:
    return "" if cell is None or cell is pd.NA else " ".join(str(cell).split())


def _filled(row: Sequence[object]) -> list[str]:
    return [text for text in map(_spell, row) if text]


def _holds_data(row: list[str]) -> bool:
    """Columns may be called 0, 1, 2 or 2023, 2024, but other numbers are no names."""
    numbers = [cell for cell in row if _NUMBER.fullmatch(cell)]
    whole = [int(cell) for cell in numbers if cell.isdecimal() and len(cell) < 10]
    counting = len(whole) == len(numbers) > 1 and (np.diff(whole) == 1).all()
    return not counting and len(numbers) >= len(row) / 3


def _has_content(column: pd.Series) -> Mask:
    return matching(column, r"(?s).*[^\s\pZ\x00].*")


def _repeats_header(body: pd.DataFrame, header: list[str]) -> Mask:
    """Files that were joined end to end carry their header again."""
    rows = np.arange(len(body))
    for at, name in enumerate(header):
        if name and len(rows):
            cells = as_given(body.iloc[rows, at]).str.strip(" \ufeff")
            rows = rows[(cells == name).to_numpy(bool, na_value=False)]
    return np.isin(np.arange(len(body)), rows)


def _units_rows(frame: pd.DataFrame) -> int:
    """1 if the first row has no number, and words above two or more columns of numbers."""
    if len(frame) < 2 or any(map(_NUMBER.fullmatch, _filled(frame.iloc[0].tolist()))):
        return 0
    words = []
    for column in frame.iloc[:20].to_numpy().T:
        word, *cells = map(_spell, column)
        cells = [cell for cell in cells if cell.lower() not in MISSING]
        if word.lower() not in MISSING and cells and all(map(_NUMBER.fullmatch, cells)):
            words.append(word)
    if len(words) < 2:
        return 0
    warn(f"Skipped {frame.index.name} {frame.index[0]}, which holds units ({quote_all(words)}).")
    return 1


def _occurs_once(column: pd.Series, value: str) -> bool:
    return bool((column == value).sum() <= 1)


def _footer_rows(frame: pd.DataFrame, filled: Mask) -> int:
    """How many of the last rows are totals, or remarks in the first column alone."""
    counts = filled.sum(axis=1)
    for skipped in range(min(len(frame) - 1, TOP_ROWS)):
        at = -1 - skipped
        column = frame.iloc[:, filled[at].argmax()]
        first = _spell(column.iloc[at])
        # "Total" may be an ordinary value of its column, and "Mean streets" that of a full row.
        total = _TOTAL.fullmatch(first.lower())
        is_total = total and not (total[1] and filled[at].all()) and _occurs_once(column, first)
        is_prose = " " in first or not any(map(str.isalnum, first))
        is_remark = counts[at] == 1 and filled[at, 0] and is_prose and np.median(counts) >= 3
        if not (is_total or is_remark):
            return skipped
        place = f"{frame.index.name} {frame.index[at]}"
        warn(f"Skipped {place} ({quote(first)}), which is a total or a remark below the table.")
    return max(0, min(len(frame) - 1, TOP_ROWS))
