"""Splitting regular lines of CSV with Arrow, which is several times as quick as the csv module.

Arrow drops misplaced quotation marks without a word, and knows neither line numbers nor short
rows. So it gets only the lines for which none of that matters.
"""

import codecs

import numpy as np
import pyarrow as pa
from pyarrow import csv

_MOST_BYTES = 2**31 - 2  # in one of Arrow's blocks


def split_lines(lines: list[str], width: int, separator: str) -> pa.Table | None:
    """The columns "0", "1", ..., with the cells that the csv module would give; or None.

    Each line must be a whole row of ``width`` cells, with quotation marks only around cells.
    """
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
    return table if len(table) == len(lines) else None


def _quotes_enclose_cells(text: bytes, separator: str) -> bool:
    """Whether each quotation mark opens a cell, closes one, or is doubled within one."""
    if b'"' not in text:
        return True
    codes = np.frombuffer(text + b"\n", np.uint8)
    quotes = np.flatnonzero(codes == ord('"'))
    outside = codes[np.r_[quotes[::2] - 1, quotes[1::2] + 1]]
    return len(quotes) % 2 == 0 and not outside.tobytes().strip(f'{separator}"\r\n'.encode())
