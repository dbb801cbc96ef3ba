"""Splitting regular lines of CSV with Arrow, which is several times as quick as the csv module.

Arrow drops misplaced quotation marks without a word, and knows neither line numbers nor short
rows. So it gets only the lines for which none of that matters.
"""

import codecs

import numpy as np
import pyarrow as pa
from pyarrow import compute, csv

from puprior.base.spool import Spool

_MOST_BYTES = 2**31 - 2  # in one of Arrow's blocks
_MANY_CELLS = 4_000_000
"""Only a wide table has more in a batch. Arrow's reader would spend long on each of its columns."""


def split_lines(lines: list[str], width: int, separator: str) -> list[pa.Array] | None:
    """The columns, with the cells that the csv module would give; or None.

    Each line must be a whole row of ``width`` cells, with quotation marks only around cells.
    """
    if len(lines) * width > _MANY_CELLS:
        return _split_wide(lines, width, separator)
    text, names = "".join(lines).encode(), [*map(str, range(width))]
    is_odd = b"\0" in text or text.startswith(codecs.BOM_UTF8) or len(text) > _MOST_BYTES
    if is_odd or not separator.isascii() or not _quotes_enclose_cells(text, separator):
        return None
    try:
        table = csv.read_csv(
            pa.BufferReader(text),
            csv.ReadOptions(use_threads=False, block_size=len(text) + 1, column_names=names),
            csv.ParseOptions(delimiter=separator, newlines_in_values=True),
            csv.ConvertOptions(
                check_utf8=False, column_types=dict.fromkeys(names, pa.large_string())
            ),
        )
    except pa.ArrowInvalid:
        return None
    return table.columns if len(table) == len(lines) else None


def _split_wide(lines: list[str], width: int, separator: str) -> list[pa.Array] | None:
    if any(
        '"' in line or line.count(separator) != width - 1 or line[0] in "\r\n" for line in lines
    ):
        return None
    rows = pa.array((line.rstrip("\r\n") for line in lines), pa.large_string(), size=len(lines))
    rows = compute.split_pattern(rows, separator)
    return as_columns(rows.flatten(), width)


def as_columns(cells: pa.Array, width: int) -> list[pa.Array]:
    """From the cells of one row after another. The columns of a large batch wait on disk."""
    starts = np.arange(0, len(cells), width)
    groups = np.array_split(np.arange(width), min(width, 1 + 10 * len(cells) // _MANY_CELLS))
    tables = (pa.table([cells.take((group[:, None] + starts).ravel())], [""]) for group in groups)
    stored = Spool(tables).tables() if len(cells) > _MANY_CELLS else tables
    return [
        table[0].slice(at * len(starts), len(starts))
        for table, group in zip(stored, groups, strict=True)
        for at in range(len(group))
    ]


def _quotes_enclose_cells(text: bytes, separator: str) -> bool:
    """Whether each quotation mark opens a cell, closes one, or is doubled within one."""
    if b'"' not in text:
        return True
    codes = np.frombuffer(text + b"\n", np.uint8)
    quotes = np.flatnonzero(codes == ord('"'))
    outside = codes[np.r_[quotes[::2] - 1, quotes[1::2] + 1]]
    return len(quotes) % 2 == 0 and not outside.tobytes().strip(f'{separator}"\r\n'.encode())
