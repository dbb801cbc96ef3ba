"""CSV output that opens correctly in a spreadsheet, and in which no cell is a formula.

Arrow's own writer puts every text in quotes, which breaks tools such as cut and awk, and that of
pandas takes time that grows with the square of the number of columns. So Arrow's kernels join
the cells here.
"""

import codecs
from collections.abc import Iterable
from os import PathLike
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute

from puprior.base.files import atomic
from puprior.base.spool import Spool
from puprior.data.columns.cells import fold, to_arrow
from puprior.data.columns.vectors import first_value

_STARTS_FORMULA = r"^(?:[\t\r]|\s*[-=+@\x{FF0D}\x{FF1D}\x{FF0B}\x{FF20}])"
_HARMLESS = r"^\s*(?:[-+][$€£]?[\d.,]+(?:[eE][-+]?\d+)?%?|-+)\s*$"
_NUMERALS = b"0123456789.-"


def csv_lines(frame: pd.DataFrame) -> pa.Array:
    """A line for each row: the cells as they are, but with an apostrophe before any formula."""
    cells = [_quoted(_text(column)) for _, column in frame.items()]
    # Joining thousands of columns at once would not fit in the processor's cache.
    runs = [_joined(*cells[at : at + 50], between=",") for at in range(0, len(cells), 50)]
    return _joined(_joined(*runs, between=","), "\r\n")


def write_lines(file: IO[bytes], names: Iterable[str], lines: Iterable[pa.Array]) -> None:
    """Write the header and :func:`csv_lines`, once all of those are known."""
    titles = _quoted(pa.array([*map(str, names)], pa.large_string())).to_pylist()
    header, waiting = (",".join(titles) + "\r\n").encode(), Spool()
    is_ascii = header.isascii()
    for part in lines:
        waiting.append(pa.table({"lines": part}))
        is_ascii = is_ascii and _bytes(part).isascii()
    # Without a byte-order mark, Excel takes UTF-8 for a Windows code page.
    file.write(codecs.BOM_UTF8 * (not is_ascii) + header)
    for table in waiting.tables():
        file.write(_bytes(table["lines"].combine_chunks()))


def write_csv(path: str | PathLike[str], frame: pd.DataFrame) -> None:
    with atomic(path) as scratch, scratch.open("wb") as file:
        write_lines(file, frame.columns, [csv_lines(frame)])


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
    if isinstance(column.dtype, pd.StringDtype):
        cells = to_arrow(column)
    elif column.dtype.kind in "iuf":
        cells = pa.array(column, from_pandas=True)
    elif column.dtype.kind == "M":
        cells = pa.array(column.astype(str).where(column.notna()), from_pandas=True)
    elif isinstance(first_value(column), np.ndarray):  # NumPy would print a long one cut short
        cells = to_arrow(column.map(np.ndarray.tolist, na_action="ignore"))
    else:
        cells = to_arrow(column)
    return pa.chunked_array(cells).cast(pa.large_string()).combine_chunks().fill_null("")


def _quoted(cells: pa.Array) -> pa.Array:
    # Patterns are slow, and few columns hold any character that they look for.
    content = _bytes(cells)
    if not content.translate(None, _NUMERALS) and _are_numbers(cells):
        return cells
    if not content.isascii() or any(mark in content for mark in b"-=+@\t\r"):
        formulas = compute.match_substring_regex(cells, _STARTS_FORMULA)
        if compute.any(formulas).as_py():
            formulas = compute.and_not(formulas, compute.match_substring_regex(cells, _HARMLESS))
            cells = compute.if_else(formulas, _joined("'", cells), cells)
    if any(mark in content for mark in b'",\r\n'):
        quoted = _joined('"', compute.replace_substring(cells, '"', '""'), '"')
        cells = compute.if_else(compute.match_substring_regex(cells, '[",\r\n]'), quoted, cells)
    return cells


def _are_numbers(cells: pa.Array) -> bool:
    """For cells of digits, points and minus signs: whether none is a sum, such as -2-3."""
    unsigned = compute.ascii_ltrim(cells, "-")
    signs = len(_bytes(cells)) - len(_bytes(unsigned))
    return b"-" not in _bytes(unsigned) and signs == compute.starts_with(cells, "-").true_count


def _joined(*parts: Any, between: str = "") -> pa.Array:
    texts = (
        pa.scalar(p, pa.large_string()) if isinstance(p, str) else p for p in (*parts, between)
    )
    return compute.binary_join_element_wise(*texts)


def _bytes(cells: pa.Array) -> bytes:
    """All cells, one after another."""
    offsets, content = cells.buffers()[1:]
    start, end = np.frombuffer(offsets, np.int64)[[cells.offset, cells.offset + len(cells)]]
    return content[start:end].to_pybytes() if content else b""
