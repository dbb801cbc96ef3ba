"""Splitting regular lines of CSV into cells, without a step of Python for each.

Arrow's reader is as quick on narrow tables. But it drops misplaced quotation marks without a word,
and on a wide table it needs several times the time and the memory.
"""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from puprior.base.arrays import Ints, Mask

_QUOTE, _LINE_END = b'"\n'
_COLUMNS_AT_ONCE = 200  # set by hand


def split_lines(lines: list[str], width: int, separator: str) -> pa.Array | None:
    """The cells one after another, as the csv module would give them; or None if in doubt.

    Each line must be a whole row of ``width`` cells, with quotation marks only around cells.
    """
    text = "".join(lines).encode()
    text = text.replace(b"\r\n", b"\n") if b"\r" in text else text
    text = text if text.endswith(b"\n") else text + b"\n"
    if b"\r" in text or width < 2 or not separator.isascii():
        return None
    codes = np.frombuffer(text, np.uint8)
    is_mark = (codes == ord(separator)) | (codes == _LINE_END)
    marks, quotes = np.flatnonzero(is_mark), np.flatnonzero(codes == _QUOTE)
    if len(quotes) % 2:
        return None
    # Within a cell, two quotation marks in a row stand for one. All others must be at its ends.
    opening, closing = quotes[::2], quotes[1::2]
    is_doubled = codes[opening - 1] == _QUOTE
    closes_well = is_mark[closing + 1] | (codes[closing + 1] == _QUOTE)
    if not ((is_mark[opening - 1] | is_doubled) & closes_well).all():
        return None
    is_quoted = _between(marks, opening, closing)
    ends = marks[~is_quoted]
    if len(ends) != len(lines) * width or (codes[ends[width - 1 :: width]] != _LINE_END).any():
        return None

    dropped = np.concatenate([opening[~is_doubled], closing])
    is_mark[marks[is_quoted]], is_mark[dropped] = False, True
    n_dropped = 1 + np.bincount(ends.searchsorted(dropped), minlength=len(ends))
    offsets = np.concatenate([[0], ends + 1 - n_dropped.cumsum()])
    return pa.LargeStringArray.from_buffers(
        len(ends), pa.py_buffer(offsets), pa.py_buffer(codes[~is_mark])
    )


def to_columns(cells: pa.Array, width: int) -> Iterator[pa.Array]:
    """The columns of cells that stand row after row."""
    n_rows = len(cells) // width
    for first in range(0, width, _COLUMNS_AT_ONCE):
        count, some = min(_COLUMNS_AT_ONCE, width - first), cells
        # The cells of a wide table's column lie far apart, so its neighbours are fetched with it.
        if count < width and n_rows:
            some = pa.concat_arrays(
                [cells.slice(at, count) for at in range(first, len(cells), width)]
            )
        turned = some.take(np.arange(len(some)).reshape(n_rows, count).T.ravel())
        yield from (turned.slice(at * n_rows, n_rows) for at in range(count))


def _between(places: Ints, starts: Ints, stops: Ints) -> Mask:
    """Which of the sorted places lie after a start and before its stop."""
    bounds = places.searchsorted(np.column_stack([starts, stops]).ravel())
    lengths = np.diff(bounds, prepend=0, append=len(places))
    return np.repeat(np.arange(len(lengths)) % 2 == 1, lengths)
