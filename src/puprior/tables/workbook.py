"""Excel workbooks (xlsx)."""

import io
import re
import warnings
from collections.abc import Collection, Iterator
from datetime import datetime, time
from itertools import islice
from typing import Any

import openpyxl
import pandas as pd

from puprior.base.errors import InputError, unknown
from puprior.tables.cells import fold, match_column, quote_all
from puprior.tables.layout import TOP_ROWS, find_header, to_frame
from puprior.tables.table import check_shape


def read_workbook(data: bytes, sheet: str | None, expected: Collection[str]) -> pd.DataFrame:
    """Read the values that the sheet shows; formulas are not run. The index holds row numbers."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        rows, width = {}, 0
        for number, row in _rows(_choose_sheet(book, sheet, expected)):
            rows[number], width = row, max(width, len(row))
            check_shape(len(rows), width)
    start, has_header = find_header(list(islice(rows.values(), TOP_ROWS)), expected)
    padded = [row + [None] * (width - len(row)) for row in rows.values()]
    grid = pd.DataFrame(padded, index=pd.Index(rows, name="row"), dtype=object)
    return to_frame(grid.iloc[start:], has_header, expected)


def _choose_sheet(book: Any, name: str | None, expected: Collection[str]) -> Any:
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    if name is not None:
        found = match_column(name, sheets)
        if found is None:
            raise unknown("sheet", name, sheets)
        return sheets[found]
    wanted = set(map(fold, expected))
    merits = {title: _merit(sheet, wanted) for title, sheet in sheets.items()}
    most = max(merits.values())
    best = [title for title, merit in merits.items() if merit == most]
    if len(best) > 1 and any(most):
        raise InputError(f"The sheets {quote_all(best)} all hold a table. Choose one with --sheet.")
    return sheets[best[0]]


def _merit(sheet: Any, wanted: set[str]) -> tuple[int, bool, bool]:
    """How many expected names a sheet has, and whether it is filled and visible."""
    top = [row for _, row in islice(_rows(sheet), TOP_ROWS)]
    named = max((len(wanted.intersection(map(fold, row))) for row in top), default=0)
    return named, bool(top), bool(top) and sheet.sheet_state == "visible"


def _rows(sheet: Any) -> Iterator[tuple[int, list[Any]]]:
    sheet.reset_dimensions()  # which some programs write wrongly
    for number, cells in enumerate(sheet.iter_rows(), start=1):
        row = [_value(cell) for cell in cells]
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
