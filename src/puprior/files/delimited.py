"""CSV and its relatives, read into columns of text.

Python's csv module splits the lines. Arrow's reader is faster, but drops misplaced quotation marks
without a word, and knows neither line numbers nor runs of spaces. DuckDB's takes time that grows
with the square of the number of columns.
"""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, filterfalse, islice
from math import ceil
from typing import IO, Any, TypeVar

import chardet
import numpy as np
import pandas as pd
import pyarrow as pa

from puprior.base.errors import InputError
from puprior.base.parallel import progress
from puprior.data.columns.cells import exact_ids, fold, warn
from puprior.data.table import LIMITS, Table, batch_rows, check_limit
from puprior.files import layout

SEPARATORS = ("\t", ";", "|", ",")
"""In the order that settles a tie: commas also stand inside numbers."""
UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
CODE_PAGES = ("cp1252", "cp1251", "cp932", "gb18030")

# Set by hand: how much text the separator is chosen from, and how many cells are Python strings
# at a time before Arrow stores them compactly.
_TOP_CHARACTERS, _CELLS_AT_ONCE = 2_000_000, 5_000
_QUOTES = 'Put the whole cell in quotes, and write each " inside it as "".'

Item = TypeVar("Item")
Record = tuple[int, list[str]]
"""The line where a row starts, and its cells."""


@contextmanager
def as_text(file: IO[bytes], encoding: str | None) -> Iterator[IO[str]]:
    sample = _encoding_sample(file)
    if encoding is None:
        found = chardet.detect(sample, include_encodings=UNICODE + CODE_PAGES)["encoding"]
        if found is None:
            raise InputError(
                "It is not text in a known encoding, nor xlsx, Parquet, npy or npz. "
                "Save it as CSV in UTF-8, or pass --encoding."
            )
        if (encoding := codecs.lookup(found).name) in CODE_PAGES:
            warn(f"It is not UTF-8 and was read as {encoding}. If that is wrong, pass --encoding.")
    try:
        file.seek(0)
        with io.TextIOWrapper(file, encoding, newline="") as text:
            yield text
    except (LookupError, UnicodeError) as error:
        raise InputError(
            f"It cannot be decoded as {encoding} ({error}). Pass another --encoding."
        ) from error


def _encoding_sample(file: IO[bytes]) -> bytes:
    """The first lines that are not plain ASCII, however far down they are, after a few others."""
    longest = LIMITS["bytes in a line"]
    while block := file.read(longest + 1):
        check_limit(0 if b"\n" in block or b"\r" in block else len(block), "bytes in a line")
        if b"\0" in block[:4] or block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return block[: 1 << 16]  # UTF-16 and UTF-32 cannot be split into lines as bytes
        if not block.isascii():
            lines = (block + file.readline(longest)).splitlines(keepends=True)
            others = dict.fromkeys(islice(filterfalse(bytes.isascii, lines[20:]), 1000))
            return b"".join([*lines[:20], *others])
    return b""


def read_delimited(
    text: IO[str], expected: Collection[str], no_header: bool = False, ids: pd.Series | None = None
) -> Table:
    """Read the table in a text, or else its list of ``ids``. The index holds line numbers."""
    csv.field_size_limit(LIMITS["bytes in a line"])
    head = _from_the_top(text).read(_TOP_CHARACTERS)
    separator = _separator(head, expected)
    # An ID may hold what looks like a separator, as sp|P04637|P53_HUMAN does.
    if ids is not None and _lines_are_ids(head, ids):
        separator = "\t"
    # Spaces are kept, for the sake of IDs, unless they come before an opening quote.
    padded = separator == " " or f'{separator} "' in head
    dialect: dict[str, Any] = {"delimiter": separator, "skipinitialspace": padded}

    def read() -> Table:
        rows = (row for _, row in _records(text, dialect, []))
        if ids is not None and layout.is_list(top := layout.top_rows(rows)):
            return Table([layout.as_list(chain(top, rows))])
        return Table(_frames(text, dialect, expected, no_header))

    try:
        return read()
    except InputError:
        if separator == "\t":  # where a quotation mark is often just part of the text
            with suppress(InputError):
                dialect["quoting"] = csv.QUOTE_NONE
                return read()
        raise


def _from_the_top(text: IO[str]) -> IO[str]:
    """Rewound, but past a byte-order mark."""
    text.seek(0)
    if text.read(1) != "\ufeff":
        text.seek(0)
    return text


def _lines_are_ids(head: str, ids: pd.Series) -> bool:
    lines = exact_ids(pd.Series(head.splitlines()[: layout.TOP_ROWS], dtype=object))
    return bool(lines[lines != ""].isin(ids).to_numpy(bool).sum() > (lines != "").sum() / 2)


def _separator(head: str, expected: Collection[str]) -> str:
    """The separator that reveals an expected name, and splits the most rows equally."""
    if stated := re.match(r'"?sep=([^"\r\n])', head):
        return stated[1]
    wanted = set(map(fold, expected))
    if fold(head.lstrip().partition("\n")[0].strip('"\r')) in wanted:
        return "\t"  # a single column, whose commas are decimal ones

    def rating(separator: str) -> tuple[bool, bool, int]:
        reader = csv.reader(io.StringIO(head, ""), delimiter=separator, skipinitialspace=True)
        top = layout.top_rows(row for row in reader if "".join(row).strip())
        named = any(wanted.intersection(map(fold, row)) for row in top if len(row) > 1)
        rows = layout.without_comments(top)
        split = [len(row) for row in rows if len(row) > 1]
        return named, len(split) > len(rows) / 2, max(Counter(split).values(), default=0)

    ratings = {separator: rating(separator) for separator in SEPARATORS}
    best = max(ratings, key=ratings.__getitem__)
    # Spaces also stand inside text, so they separate only where nothing else does.
    return " " if not any(ratings[best][:2]) and any(rating(" ")[:2]) else best


def _records(text: IO[str], dialect: dict[str, Any], usual: list[list[str]]) -> Iterator[Record]:
    """Each row that is not an empty line. ``usual`` rows help to notice stray quotation marks."""
    reader, line = csv.reader(_from_the_top(text), strict=True, **dialect), 1
    swallows = layout.swallowing(usual, dialect["delimiter"])
    try:
        for row in reader:
            if reader.line_num > line and swallows(row):
                raise InputError(
                    f"A quotation mark in line {line} is closed only in line {reader.line_num}, "
                    f"and the lines between look like rows of their own. {_QUOTES}"
                )
            if row:
                yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"Line {line} has a quotation mark that is not closed, or text after a closing one. "
            + _QUOTES
        ) from error


def _frames(
    text: IO[str], dialect: dict[str, Any], expected: Collection[str], no_header: bool
) -> Iterator[pd.DataFrame]:
    top = layout.top_rows(row for _, row in _records(text, dialect, []))
    start, header = layout.find_header(top, expected, no_header)
    width, first = len(header or top[start]), start + bool(header)
    check_limit(width, "columns")
    comments, short, total = list[int](), list[int](), 0
    records = islice(_records(text, dialect, top[first:]), first, None)
    size = 1 + _CELLS_AT_ONCE // width
    chunks = (_to_arrow(c, width, dialect["delimiter"], comments) for c in _groups(records, size))
    grids = (_grid(batch, width) for batch in _groups(chunks, ceil(batch_rows(width) / size)))
    last = max((at for at, name in enumerate(header or top[start]) if name.strip()), default=0)
    for frame, is_short in layout.to_frames(progress(grids, "Reading"), header, expected, last):
        short, total = short + frame.index[is_short].tolist(), total + len(frame)
        yield frame
    if comments:
        warn(f"Skipped {len(comments):,} comments that start with #, first line {comments[0]}.")
    if short:
        warn(
            f"{len(short):,} of {total:,} rows have fewer cells than the header, first line "
            f"{short[0]}. Their last cells count as missing."
        )


def _groups(items: Iterator[Item], size: int) -> Iterator[list[Item]]:
    """Lists of ``size`` items. There is always a first one, even if it is empty."""
    return chain([list(islice(items, size))], iter(lambda: list(islice(items, size)), []))


def _to_arrow(
    records: list[Record], width: int, separator: str, comments: list[int]
) -> tuple[list[int], pa.Array]:
    """The rows' lines, and their cells one after another; absent ones are null."""
    lines, cells = [], list[Any]()
    for line, row in records:
        if len(row) != width:
            if layout.is_comment(row):
                comments.append(line)
                continue
            if "".join(row[width:]).strip():
                raise InputError(
                    f"Line {line} has {len(row)} cells, but the table starts with {width}. Name "
                    f"every column in the header, and put quotes around cells that hold "
                    f"{separator!r}."
                )
            cells += [*row, *[None] * width][:width]
        else:
            cells += row
        lines.append(line)
    return lines, pa.array(cells, pa.large_string())


def _grid(chunks: list[tuple[list[int], pa.Array]], width: int) -> pd.DataFrame:
    lines = np.fromiter(chain.from_iterable(lines for lines, _ in chunks), np.int64)
    cells = pa.concat_arrays([cells for _, cells in chunks])
    starts = np.arange(0, len(cells), width)
    columns = {at: pd.arrays.ArrowStringArray(cells.take(starts + at)) for at in range(width)}
    return pd.DataFrame(columns, pd.Index(lines, name="line"), copy=False)
