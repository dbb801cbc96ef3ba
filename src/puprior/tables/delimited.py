"""CSV and its relatives, read into columns of text."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from charset_normalizer import from_bytes

from puprior.base.arrays import Ints
from puprior.base.errors import InputError
from puprior.tables.cells import TEXT, fold, warn
from puprior.tables.layout import TOP_ROWS, find_header, to_frame
from puprior.tables.table import LIMITS, check_shape

SEPARATORS = ("\t", ";", "|", ",")
"""In the order that settles a tie: commas also stand inside numbers."""

_WINDOWS = [*(f"cp125{digit}" for digit in range(9)), "cp932", "cp949", "cp950", "gb18030"]
_UNICODE = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_TOP_CHARACTERS = 2_000_000
_CELLS_PER_BATCH = 5_000


def to_utf8(data: bytes, encoding: str | None) -> bytes:
    """The text in UTF-8, without a byte-order mark."""
    encoding = encoding or _detect(data)
    try:
        return data.decode(encoding).encode().removeprefix(codecs.BOM_UTF8)
    except (LookupError, UnicodeError) as error:
        raise InputError(
            f"It cannot be decoded as {encoding} ({error}). Pass another --encoding."
        ) from error


def read_delimited(data: bytes, expected: Collection[str]) -> pd.DataFrame:
    """Read UTF-8 text. The frame's index holds line numbers."""
    csv.field_size_limit(LIMITS["bytes"])
    head = _open(data).read(_TOP_CHARACTERS)
    separator = _separator(head, expected)
    if separator == " ":
        data = re.sub(rb"(?m) +(?=\r?$)", b"", data)
    # Spaces are kept, for the sake of IDs, unless they come before an opening quote.
    padded = separator == " " or f'{separator} "' in head
    dialect: dict[str, Any] = {"delimiter": separator, "skipinitialspace": padded}
    try:
        return _read(data, dialect, expected)
    except InputError:
        if separator == "\t":  # where a quotation mark is often just part of the text
            with suppress(InputError):
                return _read(data, {**dialect, "quoting": csv.QUOTE_NONE}, expected)
        raise


def _detect(data: bytes) -> str:
    if b"\0" not in data[:4]:
        with suppress(UnicodeError):
            data.decode()
            return "utf-8"
    matches = from_bytes(data, cp_isolation=_UNICODE + _WINDOWS)
    best = matches.best()
    if best is None:
        raise InputError(
            "It is not text in a known encoding, nor xlsx, Parquet, npy or npz. "
            "Save it as CSV in UTF-8, or pass --encoding."
        )
    if best.encoding.startswith("utf"):
        return best.encoding
    # A few accents fit many code pages equally well, and the Western one is by far the commonest.
    tied = [m for m in matches if m.chaos <= best.chaos and "cp1252" in m.could_be_from_charset]
    encoding = "cp1252" if tied else best.encoding
    warn(f"The file is not in UTF-8 and was read as {encoding}. If that is wrong, pass --encoding.")
    return encoding


def _open(data: bytes) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")


def _separator(head: str, expected: Collection[str]) -> str:
    """The separator that reveals an expected name, and splits the most rows equally."""
    if stated := re.match(r'"?sep=([^"\r\n])', head):
        return stated[1]
    wanted = set(map(fold, expected))
    if fold(head.lstrip().partition("\n")[0].strip('"\r')) in wanted:
        return "\t"  # a single column, whose commas are decimal ones

    def merit(separator: str) -> tuple[bool, bool, int]:
        lines = io.StringIO(head, newline="")
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        rows = [row for row in islice(reader, TOP_ROWS) if "".join(row).strip()]
        split = [row for row in rows if len(row) > 1]
        named = any(wanted.intersection(map(fold, row)) for row in split)
        agreeing = max(Counter(map(len, split)).values(), default=0)
        return named, len(split) > len(rows) / 2, agreeing

    best = max(SEPARATORS, key=merit)
    # Spaces also stand inside text, so they separate only where nothing else does.
    return " " if not any(merit(best)[:2]) and any(merit(" ")[:2]) else best


def _records(data: bytes, dialect: dict[str, Any]) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not an empty line, with the line where it starts."""
    reader = csv.reader(_open(data), strict=True, **dialect)
    line = 1
    try:
        for row in reader:
            if row:
                yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"Line {line} has a quotation mark that is not closed, or text after a closing one. "
            'Put the whole cell in quotes, and write each " inside it as "".'
        ) from error


def _read(data: bytes, dialect: dict[str, Any], expected: Collection[str]) -> pd.DataFrame:
    top = [row for _, row in islice(_records(data, dialect), TOP_ROWS)]
    start, has_header = find_header(top, expected)
    width = len(top[start])
    check_shape(data.count(b"\n"), width)

    # Batches keep few Python strings alive at a time; Arrow holds the rest compactly.
    records = islice(_records(data, dialect), start, None)
    line_batches, row_batches = [], []
    while batch := list(islice(records, 1 + _CELLS_PER_BATCH // width)):
        line_numbers, rows = zip(*batch, strict=True)
        line_batches.append(np.array(line_numbers))
        row_batches.append(pa.array(rows, pa.large_list(pa.large_string())))
    lines, cells = np.concatenate(line_batches), pa.concat_arrays(row_batches)
    check_shape(len(lines), width)

    starts, lengths = np.asarray(cells.offsets)[:-1], np.asarray(cells.value_lengths())
    _refuse_long_rows(cells, lines, width, dialect["delimiter"])
    columns = {
        at: TEXT.__from_arrow__(cells.values.take(pa.array(starts + at, mask=lengths <= at)))
        for at in range(width)
    }
    grid = pd.DataFrame(columns, index=pd.Index(lines, name="line"))
    frame = to_frame(grid, has_header, expected)
    needed = max((at + 1 for at, name in enumerate(top[start]) if name.strip()), default=0)
    if len(short := frame.index.intersection(lines[lengths < needed])):
        warn(
            f"{len(short):,} of {len(frame):,} rows have fewer cells than the header, first line "
            f"{short[0]}. Their last cells count as missing."
        )
    return frame


def _refuse_long_rows(cells: Any, lines: Ints, width: int, separator: str) -> None:
    for at in np.flatnonzero(np.asarray(cells.value_lengths()) > width):
        row = cells[at].as_py()
        if "".join(row[width:]).strip():
            raise InputError(
                f"Line {lines[at]} has {len(row)} cells, but line {lines[0]}, where the table "
                f"starts, has {width}. Name every column there, and put quotes around cells that "
                f"hold {separator!r}."
            )
