"""CSV output that opens correctly in a spreadsheet, and in which no cell is a formula.

Polars writes it. Arrow's writer puts every text in quotes, which breaks tools such as cut and awk.
"""

import codecs
import io
import shutil
from collections.abc import Iterable
from itertools import chain
from os import PathLike
from tempfile import SpooledTemporaryFile
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa

from puprior.base.arrays import Floats
from puprior.base.files import atomic
from puprior.base.spool import needing_room
from puprior.data.columns.cells import fold, to_arrow
from puprior.data.columns.vectors import first_value

_STARTS_FORMULA = r"^(?:[\t\r]|\s*[-=+@\x{FF0D}\x{FF1D}\x{FF0B}\x{FF20}])"
_NUMBER_OR_DASHES = r"^\s*(?:[-+][$€£]?[0-9.,]+(?:[eE][-+]?[0-9]+)?%?|-+)\s*$"
_IN_MEMORY = 1 << 22  # bytes of output that need no temporary file; set by hand


def csv_lines(frame: pd.DataFrame) -> pa.Table:
    """The rows as :func:`write_lines` takes them, with every cell as text."""
    return pa.table({str(at): _text(column) for at, (_, column) in enumerate(frame.items())})


def write_lines(file: IO[bytes], names: Iterable[str], lines: Iterable[pa.Table]) -> None:
    """Write the header and the rows. Nothing reaches ``file`` until all of them are known."""
    header = pa.table({str(at): [str(name)] for at, name in enumerate(names)})
    with SpooledTemporaryFile(_IN_MEMORY) as waiting:
        is_ascii = True
        for text in map(_as_csv, chain([header], lines)):
            is_ascii &= text.isascii()
            with needing_room():
                waiting.write(text)
        # Without a byte-order mark, Excel takes UTF-8 for a Windows code page.
        file.write(b"" if is_ascii else codecs.BOM_UTF8)
        waiting.seek(0)
        shutil.copyfileobj(waiting, file)


def write_csv(path: str | PathLike[str], frame: pd.DataFrame) -> None:
    with atomic(path) as scratch, scratch.open("wb") as file:
        write_lines(file, frame.columns, [csv_lines(frame)])


def rounded(probabilities: Floats) -> Floats:
    """Seven significant digits: short to read, and enough to keep the order of the rows."""
    return np.asarray(probabilities, dtype=np.float32)


def free_names(added: Iterable[str], taken: Iterable[str]) -> list[str]:
    """Names for new columns, with a prefix where one is in use."""
    folded, names = set(map(fold, taken)), []
    for name in added:
        while fold(name) in folded:
            name = f"puprior_{name}"
        names.append(name)
    return names


def with_columns(added: dict[str, Any], frame: pd.DataFrame) -> pd.DataFrame:
    """``frame`` after the ``added`` columns."""
    columns = dict(zip(free_names(added, frame.columns), added.values(), strict=True))
    return pd.concat([pd.DataFrame(columns), frame.reset_index(drop=True)], axis="columns")


def _text(column: pd.Series) -> pa.Array:
    if column.dtype.kind in "iuf":
        return pa.array(column, from_pandas=True).cast(pa.large_string())
    if column.dtype.kind == "M":
        column = column.astype(str).where(column.notna())
    elif isinstance(first_value(column), np.ndarray):  # NumPy would print a long one cut short
        column = column.map(np.ndarray.tolist, na_action="ignore")
    return to_arrow(column)


def _as_csv(table: pa.Table) -> bytes:
    """The lines of a table of text, with an apostrophe before each formula."""
    # Imported here so that a command that writes no table does not wait for it.
    import polars as pl

    # All cells in one column, since Polars would prepare the patterns anew for each column.
    cells, cell = (
        pl.DataFrame({"cell": pa.concat_arrays([c.combine_chunks() for c in table.columns])}),
        pl.col("cell"),
    )
    is_formula = cell.str.contains(_STARTS_FORMULA) & ~cell.str.contains(_NUMBER_OR_DASHES)
    # An empty cell becomes null, which Polars writes without quotes.
    escaped = cells.select(pl.when(is_formula).then("'" + cell).when(cell != "").then(cell))
    n_rows, text = len(table), io.BytesIO()
    columns = {
        str(at): escaped.to_series().slice(at * n_rows, n_rows) for at in range(table.num_columns)
    }
    pl.DataFrame(columns).write_csv(text, include_header=False, line_terminator="\r\n")
    return text.getvalue()
