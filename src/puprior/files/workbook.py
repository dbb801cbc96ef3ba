"""Excel workbooks (xlsx)."""

import re
import warnings
from collections.abc import Collection, Iterator
from datetime import datetime, time
from itertools import islice
from typing import IO, Any

import openpyxl
import pandas as pd
from openpyxl.cell.read_only import EMPTY_CELL

from puprior.base.errors import InputError, unknown
from puprior.data.columns.cells import fold, match_column, quote_all, warn
from puprior.data.table import Table, check_shape
from puprior.files.layout import TOP_ROWS, as_list, find_header, is_list, to_frames, top_rows


def read_workbook(
    file: IO[bytes], expected: Collection[str], name: str | None, no_header: bool, may_list: bool
) -> Table:
    """Read the values that the sheet shows; formulas are not run. The index holds row numbers."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions
        book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        if not book.worksheets:
            raise InputError(
                "It is a Strict Open XML workbook, or has no sheet. Save it as an ordinary Excel "
                "workbook (xlsx), or as CSV."
            )
        sheet, rows, width, blanks = _choose_sheet(book, name, expected), {}, 0, set[str]()
        for number, row in _rows(sheet, blanks):
            rows[number], width = row, max(width, len(row))
            check_shape(len(rows), width)
        if blanks:
            _warn_of_formulas(openpyxl.load_workbook(file, read_only=True)[sheet.title], blanks)
    padded = [row + [None] * (width - len(row)) for row in rows.values()]
    if may_list and is_list(top_rows(padded)):
        return Table([as_list(padded)])
    start, header = find_header(top_rows(padded), expected, no_header)
    grid = pd.DataFrame(padded, index=pd.Index(rows, name="row"), dtype=object)
    frames = to_frames(iter([grid.iloc[start + bool(header) :]]), header, expected)
    return Table(frame for frame, _ in frames)


def _warn_of_formulas(sheet: Any, blanks: set[str]) -> None:
    sheet.reset_dimensions()
    formulas = (
        cell.coordinate for row in sheet.iter_rows() for cell in row if cell.data_type == "f"
    )
    if unsaved := [place for place in formulas if place in blanks]:
        warn(
            f"{len(unsaved):,} formulas have no saved value and count as missing, first in cell "
            f"{unsaved[0]}. Open the workbook in a spreadsheet and save it, which works them out."
        )


def _choose_sheet(book: Any, name: str | None, expected: Collection[str]) -> Any:
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    if name is not None:
        found = match_column(name, sheets)
        if found is None:
            raise unknown("sheet", name, sheets)
        return sheets[found]
    wanted = set(map(fold, expected))
    ratings = {title: _rating(sheet, wanted) for title, sheet in sheets.items()}
    most = max(ratings.values())
    best = [title for title, rating in ratings.items() if rating == most]
    if len(best) > 1 and any(most):
        raise InputError(f"The sheets {quote_all(best)} all hold a table. Choose one with --sheet.")
    return sheets[best[0]]


def _rating(sheet: Any, wanted: set[str]) -> tuple[int, bool, bool]:
    """How many expected names a sheet has, and whether it is filled and visible."""
    top = [row for _, row in islice(_rows(sheet, set()), TOP_ROWS)]
    named = max((len(wanted.intersection(map(fold, row))) for row in top), default=0)
    return named, bool(top), bool(top) and sheet.sheet_state == "visible"


def _rows(sheet: Any, blanks: set[str]) -> Iterator[tuple[int, list[Any]]]:
    """The filled rows. ``blanks`` gets the cells that the file lists, but without any value."""
    sheet.reset_dimensions()  # which some programs write wrongly
    for number, cells in enumerate(sheet.iter_rows(), start=1):
        row = [_value(cell) for cell in cells]
        listed = (cell for cell in cells if cell.value is None and cell is not EMPTY_CELL)
        blanks.update(cell.coordinate for cell in listed if cell.data_type == "n")
        while row and row[-1] is None:
            row.pop()
        if row:
            yield number, row


def _value(cell: Any) -> Any:
    value = cell.value
    if type(value) is int and re.fullmatch("00+", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))  # an ID shown with leading zeros
    if isinstance(value, datetime) and value.time() == time():
        return value.date()
    return value
