"""CSV output that opens correctly in a spreadsheet, and in which no cell is a formula."""

from os import PathLike
from typing import Any

import pandas as pd

from puprior.base.files import atomic
from puprior.tables.cells import as_given, fold, matching

_STARTS_FORMULA = r"(?s)(?:[\t\r]|\s*[-=+@\x{FF0D}\x{FF1D}\x{FF0B}\x{FF20}]).*"
_HARMLESS = r"\s*(?:[-+][$€£]?[\d.,]+(?:[eE][-+]?\d+)?%?|-+)\s*"


def to_csv(frame: pd.DataFrame) -> bytes:
    """The cells as they are, but with an apostrophe before any that would be a formula."""
    names = _defuse(pd.Series(frame.columns, dtype=object))
    safe = pd.DataFrame({at: _defuse(cells) for at, (_, cells) in enumerate(frame.items())})
    # With this line end, a lone CR or LF inside a cell is quoted too.
    text = safe.to_csv(header=names.tolist(), index=False, lineterminator="\r\n")
    # Without a byte-order mark, Excel takes UTF-8 for a Windows code page.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def write_csv(path: str | PathLike[str], frame: pd.DataFrame) -> None:
    with atomic(path) as scratch:
        scratch.write_bytes(to_csv(frame))


def with_columns(added: dict[str, Any], frame: pd.DataFrame) -> pd.DataFrame:
    """``frame`` after the ``added`` columns, which get a prefix where their names are in use."""
    taken = set(map(fold, frame.columns))
    columns = {}
    for name, values in added.items():
        while fold(name) in taken:
            name = f"puprior_{name}"
        columns[name] = values
    return pd.concat([pd.DataFrame(columns), frame.reset_index(drop=True)], axis="columns")


def _defuse(column: pd.Series) -> pd.Series:
    if column.dtype.kind in "biufM":
        return column
    cells = as_given(column)
    return cells.mask(matching(cells, _STARTS_FORMULA) & ~matching(cells, _HARMLESS), "'" + cells)
