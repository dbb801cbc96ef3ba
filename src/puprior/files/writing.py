"""CSV output that opens correctly in a spreadsheet, and in which no cell is a formula.

Arrow's writer puts every text in quotes, which breaks tools such as cut and awk. Polars' does not
give the lines one by one, to be put in another order.
"""

import codecs
import os
import shutil
import sys
from collections.abc import Iterable
from itertools import chain, islice
from os import PathLike
from tempfile import SpooledTemporaryFile
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute

from puprior.base.arrays import Floats
from puprior.base.files import atomic
from puprior.base.spool import needing_room, release_pages
from puprior.data.columns.cells import as_bytes, fold, holding, to_arrow
from puprior.data.columns.vectors import first_value

_SPACES = r"[\t-\r\x{85}\pZ]*"
FORMULA = rf"[\t\r]|{_SPACES}[-=+@\x{{FF0D}}\x{{FF1D}}\x{{FF0B}}\x{{FF20}}]"
"""How a cell starts that a spreadsheet may take for a formula."""
_NUMBER_OR_DASHES = rf"^{_SPACES}(?:[-+][$€£]?[0-9.,]+(?:[eE][-+]?[0-9]+)?%?|-+){_SPACES}$"
_MAY_START_FORMULA = np.isin(np.arange(256), [*range(33), *b"-=+@", *range(128, 256)])
_NEED_QUOTES = '",\r\n'
_COLUMNS_AT_ONCE = 200  # whose cells fit in the processor's cache; set by hand
_IN_MEMORY = 1 << 22  # bytes of output that need no temporary file; set by hand


def csv_lines(frames: Iterable[pd.DataFrame]) -> pa.Table:
    """The rows of frames that stand side by side, for :func:`write_lines`.

    Each column of the result holds the text of many, with the commas between them.
    """
    columns, parts = (_escaped(_text(cells)) for frame in frames for _, cells in frame.items()), []
    while some := list(islice(columns, _COLUMNS_AT_ONCE)):
        parts.append(_joined(some, ","))
        release_pages()
    return pa.table(parts, [*map(str, range(len(parts)))])


def write_lines(file: IO[bytes], names: Iterable[str], lines: Iterable[pa.Table]) -> None:
    """Write the header and the rows to an empty file, which must be open for reading too."""
    header = _escaped(pa.array(map(str, names), pa.large_string())).to_pylist()
    is_ascii = True
    for text in chain([f"{','.join(header)}\r\n".encode()], map(_as_text, lines)):
        # Without a byte-order mark, Excel takes UTF-8 for a Windows code page.
        if is_ascii and not (is_ascii := text.isascii()):
            _insert(file, codecs.BOM_UTF8)
        file.write(text)


def print_lines(names: Iterable[str], lines: Iterable[pa.Table]) -> None:
    """Nothing reaches standard output until all rows are known."""
    with SpooledTemporaryFile(_IN_MEMORY) as waiting:
        with needing_room():
            write_lines(waiting, names, lines)
        waiting.seek(0)
        shutil.copyfileobj(waiting, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def _insert(file: IO[bytes], mark: bytes) -> None:
    """Put ``mark`` before all that has been written. Each block pushes its end into the next."""
    file.seek(0)
    while block := file.read(_IN_MEMORY):
        file.seek(-len(block), os.SEEK_CUR)
        both = mark + block
        file.write(both[: len(block)])
        mark = both[len(block) :]
    file.write(mark)


def write_csv(path: str | PathLike[str], frame: pd.DataFrame) -> None:
    with atomic(path) as scratch, scratch.open("w+b") as file:
        write_lines(file, frame.columns, [csv_lines([frame])])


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


def _as_text(table: pa.Table) -> bytes:
    first, *others = table.columns
    parts = [first, *chain.from_iterable((",", other) for other in others), "\r\n"]
    return as_bytes(_joined(parts))[0]


def _escaped(cells: pa.Array) -> pa.Array:
    """With an apostrophe before each formula, and with quotes around the cells that need them."""
    text, places = as_bytes(cells)
    codes = np.frombuffer(text + b"0", np.uint8)
    firsts, filled = codes[places[:-1]], places[1:] > places[:-1]
    # The usual case: digits and points, and no minus sign but at the start of a number.
    inner = np.count_nonzero(codes == ord("-")) - np.count_nonzero((firsts == ord("-")) & filled)
    if codes.min() >= ord("-") and codes.max() <= ord("9") and b"/" not in text and not inner:
        return cells
    suspects = _MAY_START_FORMULA.take(firsts) & filled
    if len(some := cells.filter(suspects)):
        suspects[suspects] = holding(some, f"^(?:{FORMULA})") & ~holding(some, _NUMBER_OR_DASHES)
    if suspects.any():
        cells = compute.if_else(suspects, _joined(["'", cells]), cells)
    if not any(mark in text for mark in _NEED_QUOTES.encode()):
        return cells
    doubled = compute.replace_substring(cells, '"', '""') if b'"' in text else cells
    return compute.if_else(holding(cells, f"[{_NEED_QUOTES}]"), _joined(['"', doubled, '"']), cells)


def _joined(parts: list[Any], separator: str = "") -> pa.Array:
    """Row by row, from columns and from texts that all rows share. A missing cell is empty."""
    typed = (
        pa.scalar(p, pa.large_string()) if isinstance(p, str) else p for p in [*parts, separator]
    )
    return compute.binary_join_element_wise(*typed, null_handling="replace")
