"""CSV and its relatives, read into columns of text.

Regular stretches of lines go to :mod:`.splitting`. Python's csv module reads all others, and finds
their faults.
"""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import chain, filterfalse, islice
from math import ceil
from typing import IO, Any, TypeVar

import chardet
import numpy as np
import pandas as pd
import pyarrow as pa

from puprior.base.arrays import Ints
from puprior.base.errors import InputError
from puprior.base.parallel import ahead, progress
from puprior.base.spool import release_memory, spooled
from puprior.data.columns.cells import exact_ids, fold, warn
from puprior.data.table import LIMITS, Table, batch_rows, check_limit
from puprior.files import layout
from puprior.files.splitting import split_lines

SEPARATORS = ("\t", ";", "|", ",")
"""In the order that settles a tie: commas also stand inside numbers."""
UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
CODE_PAGES = ("cp1252", "cp1251", "cp932", "gb18030")

# Set by hand: how much text the separator is chosen from, how many cells are split at a time, and
# how many are Python strings at a time before Arrow stores them compactly.
_TOP_CHARACTERS, _CHUNK_CELLS, _CELLS_AT_ONCE = 2_000_000, 10_500_000, 5_000
_QUOTES = 'Put the whole cell in quotes, and write each " inside it as "".'

Item = TypeVar("Item")
Record = tuple[int, list[str]]
"""The line where a row starts, and its cells."""
Chunk = tuple[Ints, pa.Table]
"""The lines of some rows, and their cells; absent ones are null."""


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
    text: IO[str],
    expected: Collection[str],
    no_header: bool = False,
    ids: pd.Series | None = None,
    n_jobs: int = 1,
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
        rows = (row for _, row in _Rows(text, dialect).records())
        if ids is not None and layout.is_list(top := layout.top_rows(rows)):
            return Table([layout.as_list(chain(top, rows))])
        with closing(_frames(text, dialect, expected, no_header, n_jobs)) as frames:
            return Table(frames)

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


class _Rows:
    """Reads a text from its top. ``usual`` rows help to notice stray quotation marks."""

    def __init__(
        self, text: IO[str], dialect: dict[str, Any], usual: Sequence[list[str]] = ()
    ) -> None:
        self.text, self.dialect, self.line = _from_the_top(text), dialect, 1
        self.swallows = layout.swallowing(usual, dialect["delimiter"])

    def records(self, taken: Iterable[str] = ()) -> Iterator[Record]:
        """Each row that is not an empty line, starting with the lines already ``taken``."""
        reader, top = csv.reader(chain(taken, self.text), strict=True, **self.dialect), self.line
        try:
            for row in reader:
                line, self.line = self.line, top + reader.line_num
                if self.line > line + 1 and self.swallows(row):
                    raise InputError(
                        f"A quotation mark in line {line} is closed only in line {self.line - 1}, "
                        f"and the lines between look like rows of their own. {_QUOTES}"
                    )
                if row:
                    yield line, row
        except csv.Error as error:
            raise InputError(
                f"Line {self.line} has a quotation mark that is not closed, or text after a "
                f"closing one. {_QUOTES}"
            ) from error

    def chunks(self, size: int, width: int, comments: list[int]) -> Iterator[Chunk]:
        """The remaining rows, ``size`` at a time. The lines of comments go to ``comments``."""
        separator = self.dialect["delimiter"]
        is_usual = not self.dialect["skipinitialspace"] and "quoting" not in self.dialect
        for lines in _groups(self.text, size):
            if is_usual and (cells := split_lines(lines, width, separator)):
                self.line += len(lines)
                yield np.arange(self.line - len(lines), self.line), cells
            else:
                yield _to_arrow(islice(self.records(lines), size), width, separator, comments)


def _frames(
    text: IO[str], dialect: dict[str, Any], expected: Collection[str], no_header: bool, n_jobs: int
) -> Generator[pd.DataFrame]:
    top = layout.top_rows(row for _, row in _Rows(text, dialect).records())
    start, header = layout.find_header(top, expected, no_header)
    width, first = len(header or top[start]), start + bool(header)
    check_limit(width, "columns")
    comments, short, total = list[int](), list[int](), 0
    rows, n_chunks = (
        _Rows(text, dialect, top[first:]),
        ceil(batch_rows(width) * width / _CHUNK_CELLS),
    )
    list(islice(rows.records(), first))  # the titles and the header
    chunks = rows.chunks(ceil(batch_rows(width) / n_chunks), width, comments)
    last = max((at for at, name in enumerate(header or top[start]) if name.strip()), default=0)
    with closing(ahead(_groups(chunks, n_chunks), n_jobs)) as batches:
        grids = progress(map(_grid, batches), "Reading")
        for frame, is_short in layout.to_frames(grids, header, expected, last):
            short, total = short + frame.index[is_short].tolist(), total + len(frame)
            yield frame
    release_memory()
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


def _to_arrow(records: Iterable[Record], width: int, separator: str, comments: list[int]) -> Chunk:
    lines, cells, stored = [], list[Any](), []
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
        if len(cells) > _CELLS_AT_ONCE:
            stored.append(pa.array(cells, pa.large_string()))
            cells.clear()
    flat = pa.concat_arrays([*stored, pa.array(cells, pa.large_string())])
    starts = np.arange(0, len(flat), width)
    return np.array(lines, np.int64), pa.table(
        {str(at): flat.take(starts + at) for at in range(width)}
    )


def _grid(chunks: list[Chunk]) -> pd.DataFrame:
    lines, tables = zip(*chunks, strict=True)
    cells = pa.concat_tables(tables).columns
    if len(chunks) > 1:  # even one batch of so wide a table would fill the memory
        del tables
        chunks.clear()
        cells = spooled(cells)
        release_memory()
    columns = dict(enumerate(map(pd.arrays.ArrowStringArray, cells)))
    return pd.DataFrame(columns, pd.Index(np.concatenate(lines), name="line"), copy=False)
