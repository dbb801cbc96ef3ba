"""Writing tables as CSV, Markdown and LaTeX, and figures as PDF and PNG."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from puprior.base.files import atomic, write_text

_LATEX = str.maketrans(
    {c: "\\" + c for c in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "±": r"$\pm$"}
)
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
    texts = {
        ".csv": table.to_csv(index=False),
        ".md": markdown(cells, right),
        ".tex": _latex(cells, right),
    }
    for path in paths:
        write_text(path, texts[Path(path).suffix])


def _cell(value: Any, spec: str) -> str:
    if pd.isna(value):
        return ""
    return format(value, spec) if isinstance(value, float) else str(value)


def markdown(cells: list[list[str]], right: list[bool]) -> str:
    """A table whose first row is its header; ``right`` marks the columns that hold numbers."""
    rows = [[cell.translate(_MARKDOWN) for cell in row] for row in cells]
    rows.insert(1, ["--:" if numeric else "---" for numeric in right])
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def _latex(cells: list[list[str]], right: list[bool]) -> str:
    header, *rows = (" & ".join(cell.translate(_LATEX) for cell in row) + r" \\" for row in cells)
    begin = r"\begin{tabular}{" + "".join("r" if numeric else "l" for numeric in right) + "}"
    lines = [begin, r"\toprule", header, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}"]
    return "\n".join(lines) + "\n"
