"""Finding the table in a sheet: its header under any titles, and its rows above any totals.

- The header may stand in the first 100 rows, below titles and up to 10,000 ``#`` comments.
- There is none if a third of the first row is numbers, if all its cells recur in their columns, or
  with ``--no-header``. The columns are then called 1, 2, ...
- Names match whatever their case, stray spaces, underscores and a leading ``#``. A repeated name
  is numbered: ``id``, ``id (2)``.
- Blank rows, blank columns and repeats of the header are skipped. So are, with a warning, a row of
  units, comments, and totals, notes or an end mark below the table.
- A row with too many cells is an error. One with too few is filled with missing values.
- Quotation marks that would swallow whole rows are an error. In a TSV file they are text.

The limits and shares in these rules were set by hand.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from puprior.base.arrays import Mask
from puprior.base.errors import InputError
from puprior.data.columns.cells import (
    MISSING,
    as_given,
    distinct_names,
    fold,
    holding,
    quote,
    quote_all,
    to_arrow,
    warn,
)

TOP_ROWS = 100
"""How far down the header is looked for, comments aside; and how far up for totals."""
TOP_CELLS = 500_000
"""Of a very wide table, fewer rows are looked at."""
MOST_COMMENTS = 10_000

_NUMBER = re.compile(r"[-+(]?[$€£]?[.,]?\d[\d.,:/ -]*(?:e[-+]?\d+)?[%)]?", re.IGNORECASE)
_TOTAL = re.compile(r"(?:grand |sub)?(?:totals?|totale|sum|summe|gesamt|average|mean)\b\W*(.*)")
_FEW_KINDS, _FOOTER_COLUMNS, _MOST_MARKS = 5, 500, 3

Row = Sequence[Any]


def is_comment(row: Row) -> bool:
    return bool(row) and str(row[0]).startswith("#")


def without_comments(rows: Sequence[Row]) -> Sequence[Row]:
    return [row for row in rows if not is_comment(row)] or rows


def top_rows(rows: Iterable[Row]) -> list[Any]:
    top, others, cells = [], 0, 0
    for row in rows:
        top.append(row)
        others, cells = others + (not is_comment(row)), cells + len(row)
        if others == TOP_ROWS or len(top) == MOST_COMMENTS or cells > TOP_CELLS:
            break
    return top


def is_list(top: Sequence[Row]) -> bool:
    """Whether the filled cells stand in one column, or in one row."""
    widths = [len(cells) for cells in map(_filled, without_comments(top)) if cells]
    return len(widths) == 1 or set(widths) == {1}


def as_list(rows: Iterable[Row]) -> pd.DataFrame:
    """All filled cells as one column, without the remarks."""
    cells = [cell for row in rows if not _is_remark(row) for cell in row if _spell(cell)]
    return pd.DataFrame({"1": pd.Series(cells, dtype=object)}).rename(index=lambda at: at + 1)


def find_header(
    top: Sequence[Row], expected: Collection[str], no_header: bool = False
) -> tuple[int, list[str] | None]:
    """Where the table starts among the ``top`` rows, and the columns' names if that row has them.

    The header is the first row that is about as wide as the data, unless a row without numbers
    has more of the ``expected`` names.
    """
    rows = [_filled(row) for row in top]
    if not any(rows):
        raise InputError("It is empty. Check that the export finished.")
    widths = [len(row) for row in without_comments([row for row in rows if row])]
    wide = 0.75 * np.percentile(widths, 75, method="lower")
    start = next(at for at, row in enumerate(rows) if len(row) >= wide)
    # A comment is the header if it stands right above the data, or has as many cells.
    while _is_remark(rows[start]) and start + 1 < len(rows) and not _holds_data(rows[start + 1]):
        if len(top[start]) == len(top[-1]) and not _is_remark(rows[start + 1]):
            break
        start += 1
    if no_header:
        return start + _is_remark(rows[start]), None
    wanted = {fold(name) for name in expected if not _NUMBER.fullmatch(name)}
    named = {
        at: len(wanted.intersection(map(fold, row)))
        for at, row in enumerate(rows)
        if at == start or not any(map(_NUMBER.fullmatch, row))
    }
    best = max(named, key=lambda at: (named[at], len(rows[at]) >= wide, at == start, -at))
    if not named[best] and (_holds_data(rows[start]) or _recurs(top[start], top[start + 1 :])):
        warn("The first row looks like data, not like names, so the columns are called 1, 2, ...")
        return start, None
    start = best if named[best] else start
    return start, _aligned([*map(_spell, top[start])], without_comments(top[start + 1 :]))


def _is_remark(row: Row) -> bool:
    """Whether the row starts like "# text" or "##", and not with a name such as "#id"."""
    return is_comment(row) and bool(re.match(r"#(?:#|\s|$)", row[0]))


def _recurs(row: Row, below: Sequence[Row]) -> bool:
    """Whether each cell turns up again in its column, in rows that are not just its repeats."""
    others = [other for other in below if other != row and len(other) == len(row)]
    return len(row) > 1 and all(any(o[at] == cell for o in others) for at, cell in enumerate(row))


def _aligned(header: list[str], below: Sequence[Row]) -> list[str]:
    """NumPy puts a # before the names, and R gives the column of row names none."""
    lengths = {len(row) for row in below}
    if header[0] == "#" and lengths == {len(header) - 1}:
        return header[1:]
    shifted = lengths == {len(header) + 1} and any(_spell(row[-1]) for row in below)
    return ["", *header] if shifted and len({row[0] for row in below}) == len(below) else header


def swallowing(usual: Sequence[Row], separator: str) -> Callable[[Row], bool]:
    """A test for a row of several lines: whether stray quotes have joined rows like ``usual``."""
    width = max(map(len, usual), key=[*map(len, usual)].count, default=0)

    @cache
    def column_kinds() -> dict[int, set[str]]:
        """What each column of numbers or of a few words holds. Other columns may hold anything."""
        columns = zip(*(row for row in usual if len(row) == width), strict=True)
        kinds = {at: {*map(_kind, cells), ""} for at, cells in enumerate(columns)}
        return {at: seen for at, seen in kinds.items() if len(seen) <= min(_FEW_KINDS, len(usual))}

    def swallows(row: Row) -> bool:
        kinds = column_kinds()
        lines = [line.split(separator) for line in separator.join(row).splitlines() if line]
        fitting = sum(
            len(cells) == width and all(_kind(cells[at]) in seen for at, seen in kinds.items())
            for cells in lines
        )
        is_tab = separator == "\t" and width > 1
        enough = fitting > 1 if is_tab else bool(kinds) and (fitting - 1) * (width - 1) > 1
        return enough and fitting >= 0.7 * len(lines)

    return swallows


def _kind(cell: str) -> str:
    cell = cell.strip(' "').lower()
    return "" if cell in MISSING else "0" if _NUMBER.fullmatch(cell) else cell


def to_frames(
    grids: Iterator[pd.DataFrame],
    header: list[str] | None,
    expected: Collection[str],
    last: int = 0,
) -> Iterator[tuple[pd.DataFrame, Mask]]:
    """Name the columns of the grids below a header, and keep only their rows of data.

    With each frame comes a mask of the rows that end before the column at ``last``.
    """
    names: dict[int, str] = {}
    for grid, is_final in _marking_the_last(grids):
        grid = grid[~_blank_rows(grid) & ~_repeats_header(grid, header)]
        if is_first := not names:
            names = _names(grid, header or [""] * grid.shape[1], expected, is_whole=is_final)
        frame = grid[list(names)].set_axis(list(names.values()), axis="columns")
        rows = slice(
            _units_rows(frame) if is_first else 0,
            len(frame) - (_footer_rows(frame) if is_final else 0),
        )
        yield frame.iloc[rows], grid.iloc[rows, last].isna().to_numpy()


def _marking_the_last(grids: Iterator[pd.DataFrame]) -> Iterator[tuple[pd.DataFrame, bool]]:
    """A short grid joins the one before it, so that no footer is cut in two."""
    grid = next(grids)
    for following in grids:
        if len(following) > 2 * TOP_ROWS:
            yield grid, False
        grid = following if len(following) > 2 * TOP_ROWS else pd.concat([grid, following])
    yield grid, True


def _names(
    grid: pd.DataFrame, header: list[str], expected: Collection[str], is_whole: bool
) -> dict[int, str]:
    """The name at each position. If the grid is the whole table, blank unnamed columns go."""
    kept = [
        at
        for at, name in enumerate(header)
        if name or not is_whole or not len(grid) or _has_content(grid[at]).any()
    ]
    unnamed = "column {}" if any(header) else "{}"
    names = [header[at] or unnamed.format(place + 1) for place, at in enumerate(kept)]
    return dict(zip(kept, distinct_names(names, expected), strict=True))


def _spell(cell: object) -> str:
    return "" if cell is None or cell is pd.NA else " ".join(str(cell).split())


def _filled(row: Iterable[object]) -> list[str]:
    return [text for text in map(_spell, row) if text]


def _holds_data(row: list[str]) -> bool:
    """Whether a third of the cells are numbers, other than names that count up: 2023, 2024."""
    numbers = [cell for cell in row if _NUMBER.fullmatch(cell)]
    whole = [int(cell) for cell in numbers if cell.isdecimal() and len(cell) < 10]
    counting = len(whole) == len(numbers) > 1 and (np.diff(whole) == 1).all()
    return not counting and len(numbers) >= len(row) / 3


def _has_content(column: pd.Series) -> Mask:
    return holding(to_arrow(column), r"[^\s\pZ\x00]")


def _rows_where(grid: pd.DataFrame, holds: Callable[[int, pd.Series], Mask]) -> Mask:
    """The rows in which every cell passes. Most are ruled out by their first cell."""
    rows, found = np.arange(len(grid)), np.zeros(len(grid), bool)
    for at in range(grid.shape[1]):
        if not len(rows := rows[holds(at, grid[at].iloc[rows])]):
            break
    found[rows] = True
    return found


def _blank_rows(grid: pd.DataFrame) -> Mask:
    return _rows_where(grid, lambda _, cells: ~_has_content(cells))


def _repeats_header(grid: pd.DataFrame, header: list[str] | None) -> Mask:
    """Files that were joined end to end carry their header again."""

    def is_name(at: int, cells: pd.Series) -> Mask:
        if not (header and header[at]):
            return np.full(len(cells), bool(header))
        return (as_given(cells).str.strip(" \ufeff") == header[at]).to_numpy(bool, na_value=False)

    return _rows_where(grid, is_name)


def _units_rows(frame: pd.DataFrame) -> int:
    """1 if the first row has no number, and above columns of numbers two words or its only one."""
    if len(frame) < 2 or any(map(_NUMBER.fullmatch, first := _filled(frame.iloc[0].tolist()))):
        return 0
    words = []
    for column in frame.iloc[:20].to_numpy().T:
        word, *cells = map(_spell, column)
        cells = [cell for cell in cells if cell.lower() not in MISSING]
        if word.lower() not in MISSING and cells and all(map(_NUMBER.fullmatch, cells)):
            words.append(word)
    is_alone = frame.shape[1] > 2 and sum(cell.lower() not in MISSING for cell in first) == 1
    if len(words) < 2 - is_alone:
        return 0
    warn(f"Skipped {frame.index.name} {frame.index[0]}, which holds units ({quote_all(words)}).")
    return 1


def _footer_rows(frame: pd.DataFrame) -> int:
    """How many of the last rows are totals, end marks, or notes: a few words and no number."""
    rows = [[*map(_spell, row)] for row in frame.iloc[-TOP_ROWS:, :_FOOTER_COLUMNS].to_numpy()]
    usual = np.median([sum(map(bool, row)) for row in rows] or [0])
    # A line that ends after its first cell is a mark, unless rows further up end there too.
    lone = frame.iloc[-TOP_ROWS:, 1:_FOOTER_COLUMNS].isna().all(axis="columns").to_numpy()
    marks = lone.sum() if lone.sum() <= _MOST_MARKS and lone[-lone.sum() :].all() else 0
    for skipped, row in enumerate(rows[:0:-1]):
        first, *rest = _filled(row) or [""]
        # "Total" may be an ordinary value of its column, and "Mean streets" that of a full row.
        total, column = _TOTAL.fullmatch(first.lower()), frame.iloc[:, row.index(first)]
        is_total = total and not (total[1] and all(row)) and (column == first).sum() <= 1
        is_prose = " " in first or first.endswith(":") or not any(map(str.isalnum, first or "a"))
        # A word in a column of numbers tells a note from a row of data that has gaps.
        misplaced = any(
            _kind(above) == "0" and _kind(cell) not in ("", "0")
            for above, cell in zip(rows[0], row, strict=True)
        )
        is_note = is_prose and (misplaced or (row[0] and not rest)) and usual >= 3
        is_note = is_note and len(rest) < usual / 2 and not any(map(_NUMBER.fullmatch, rest))
        is_mark = skipped < marks and usual > 1 + (first[:1].isalnum() and not misplaced)
        if not (is_total or is_note or is_mark or (_is_remark(row) and not is_comment(rows[0]))):
            return skipped
        place = f"{frame.index.name} {frame.index[-1 - skipped]}"
        warn(f"Skipped {place} ({quote(first)}), which is a total or a remark below the table.")
    return max(0, len(rows) - 1)
