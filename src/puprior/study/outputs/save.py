"""Writing tables as CSV, Markdown and LaTeX, and figures as PDF and PNG."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from tabulate import tabulate

from puprior.base.files import atomic, write_text
from puprior.files.writing import write_csv

_MARKDOWN = str.maketrans({"|": "\\|", "<": "&lt;", "\n": " "})


def save_results(
    paths: Iterable[str],
    tables: Mapping[str, pd.DataFrame] = {},
    figures: Mapping[str, Figure] = {},
    formats: Mapping[str, str] = {},
) -> None:
    """Write to each path the table or the figure that has its name."""
    for path in map(Path, paths):
        if path.suffix in (".pdf", ".png"):
            undated = {"CreationDate": None} if path.suffix == ".pdf" else None
            with atomic(path) as scratch:
                figures[path.stem].savefig(scratch, dpi=200, metadata=undated)
        else:
            save_table(tables[path.stem], [str(path)], formats)


def save_table(table: pd.DataFrame, paths: Iterable[str], formats: Mapping[str, str] = {}) -> None:
    """Write CSV at full precision, and Markdown and LaTeX with 3 decimals or a column's format.

    Each path's suffix gives its format. The index is not written.
    """
    header = [str(column) for column in table]
    specs = [formats.get(column, ".3f") for column in header]
    cells = [header, *(list(map(_cell, row, specs)) for row in table.itertuples(index=False))]
    right = [pd.api.types.is_numeric_dtype(dtype) for dtype in table.dtypes]
    aligned = ["right" if numeric else "left" for numeric in right] if len(table) else []
    latex = tabulate(cells, "firstrow", "latex_booktabs", disable_numparse=True, colalign=aligned)
    texts = {".md": markdown(cells, right), ".tex": latex + "\n"}
    for path in map(Path, paths):
        if path.suffix == ".csv":
            write_csv(path, table)
        else:
            write_text(path, texts[path.suffix])


def _cell(value: Any, spec: str) -> str:
    if pd.isna(value):
        return ""
    return format(value, spec) if isinstance(value, float) else str(value)


def markdown(cells: list[list[str]], right: list[bool]) -> str:
    """A table whose first row is its header; ``right`` marks the columns that hold numbers.

    It is not padded, as tabulate's would be, because the manual quotes tables with long cells.
    """
    rows = [[cell.translate(_MARKDOWN) for cell in row] for row in cells]
    rows.insert(1, ["--:" if numeric else "---" for numeric in right])
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)
