"""The one way in for users' files. A file's first bytes say what it is, whatever its name."""

import re
import shutil
import zipfile
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO
from urllib.parse import unquote

import pandas as pd
import pyarrow as pa
from xopen import xopen

from puprior.base.errors import InputError, about
from puprior.base.files import parts_of
from puprior.base.parallel import progress
from puprior.data.columns.cells import TEXT, matcher, quote_all, warn
from puprior.data.table import LIMITS, Table, check_limit
from puprior.files import matrices, references, unread
from puprior.files.delimited import as_text, read_delimited
from puprior.files.repeats import without_repeated_papers, without_repeated_rows


@dataclass(frozen=True)
class Forms:
    """The options that say how to read a file, where its content does not.

    With ``ids``, the file may be a list of some of them. Such a list is read as one column that
    has every cell, since its first line may be a header or an ID.
    """

    decimal: str | None = None
    dates: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    no_header: bool = False
    ids: pd.Series | None = None
    jobs: int = 1

    @property
    def conventions(self) -> list[str]:
        return [convention for convention in (self.decimal, self.dates) if convention]


def read_table(
    path: Path,
    expected: Collection[str] = (),
    forms: Forms = Forms(),
    id: str | None = None,
    label: str | None = None,
) -> Table:
    """Read a file, or a folder of parts. The ``expected`` names help to find sheet and header.

    The columns ``id`` and ``label`` help to tell whether two parts hold the same row.
    """
    if path.is_dir():
        table, sizes = _read_folder(path, expected, forms)
    else:
        table, sizes = _read(path, expected, forms), {}
    with about(path):
        if not len(table):
            problem = "has no rows of data" if len(table.names) else "is empty"
            raise InputError(f"It {problem}. Check that the export finished.")
        if table.sample.index.name == references.PLACE:
            return without_repeated_papers(table)
        return without_repeated_rows(table, sizes, id, label) if len(sizes) > 1 else table


def _read(path: Path, expected: Collection[str], forms: Forms) -> Table:
    with about(path), ExitStack() as stack:
        file: IO[bytes] = stack.enter_context(path.open("rb"))
        try:
            if not file.seekable():  # a pipe
                pipe, file = file, stack.enter_context(TemporaryFile())
                shutil.copyfileobj(pipe, file)
                file.seek(0)
            # Opened by its descriptor, so that xopen goes by the content and not by the name.
            unnamed = stack.enter_context(open(file.fileno(), "rb", closefd=False))
            return _parse(stack.enter_context(xopen(unnamed, "rb", threads=0)), expected, forms)
        except (InputError, MemoryError):
            raise
        except Exception as error:
            if getattr(error, "errno", None):  # a fault of the disk, not of the file
                raise
            # Each library has its own set of exceptions for a damaged file.
            raise InputError(
                f"It cannot be read ({error}). Check that it is complete, or save it again."
            ) from error


def _parse(file: IO[bytes], expected: Collection[str], forms: Forms) -> Table:
    start = file.read(1 << 16)
    file.seek(0)
    if not start.strip() and len(start) < 1 << 16:
        return Table([pd.DataFrame()])
    if re.match(rb"PAR1[\x00-\x08\x15]", start):
        return matrices.read_parquet(file, expected)
    if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _parse_zip(file, expected, forms)
    if start.startswith(b"\x93NUMPY"):
        return matrices.read_npy(_small_enough(file))
    unread.refuse_by_start(start)
    with as_text(file, forms.encoding) as text:
        head = text.read(1 << 20).lstrip("\ufeff")
        unread.refuse_by_start(head[: 1 << 16].encode())  # which UTF-16 would have hidden
        if not (form := references.format_of(head)) and not matrices.is_svmlight(head):
            return read_delimited(text, expected, forms.no_header, forms.ids, forms.jobs)
        _small_enough(file)
        text.seek(0)
        whole = text.read()
        return references.read_references(whole, form) if form else matrices.read_svmlight(whole)


def _small_enough(file: IO[bytes]) -> IO[bytes]:
    """For a format that is read whole. A compressed file does not state its size."""
    check_limit(file.seek(LIMITS["bytes"]) + len(file.read(1)), "bytes")
    file.seek(0)
    return file


def _parse_zip(file: IO[bytes], expected: Collection[str], forms: Forms) -> Table:
    members = zipfile.ZipFile(file).infolist()
    check_limit(sum(member.file_size for member in members), "bytes")
    names = [member.filename for member in members]
    file.seek(0)
    if any(name.endswith("workbook.xml") for name in names):
        # Imported here so that other files do not wait for openpyxl.
        from puprior.files.workbook import read_workbook

        return read_workbook(file, expected, forms.sheet, forms.no_header, forms.ids is not None)
    if all(name.endswith(".npy") for name in names):
        return matrices.read_npz(file)
    raise unread.refusal_of_zip(names)


def _read_folder(
    folder: Path, expected: Collection[str], forms: Forms
) -> tuple[Table, dict[Path, int]]:
    """The rows of all parts, and how many each has brought."""
    unread.refuse_versioned(folder)
    if not (parts := parts_of(folder)):
        raise InputError(f"The folder {folder} holds no file. Check that the export finished.")
    sizes: dict[Path, int] = {}

    def frames() -> Iterator[pd.DataFrame]:
        names, done = None, 0
        for part in progress(parts, "Reading parts"):
            table, keys = _read(folder / part, expected, forms), _partition_keys(part)
            if not len(table):
                if not len(table.names):
                    warn(f"Skipped {folder / part}, which is empty.")
                continue
            sizes[part] = len(table)
            names = names or [*dict.fromkeys([*table.names, *keys])]
            own = [*map(matcher([*table.names, *keys]), names)]
            if {*table.names, *keys}.symmetric_difference(own) or table.sparse is not None:
                raise InputError(
                    f"{folder / part} is not a table with the columns of {next(iter(sizes))}: "
                    f"{quote_all(names)}. Keep only the parts of one table in the folder."
                )
            for frame in table.batches():
                place = references.PLACE if frame.index.name == references.PLACE else "row"
                index = pd.RangeIndex(done + 1, done + 1 + len(frame), name=place)
                whole = _untyped_if_empty(frame).assign(**keys).astype(dict.fromkeys(keys, TEXT))
                yield whole[own].set_axis(names, axis="columns").set_axis(index)
                done += len(frame)
        if not sizes:
            yield pd.DataFrame()

    try:
        return Table(frames()), sizes
    except (pa.ArrowTypeError, pa.ArrowInvalid) as error:
        raise InputError(
            f"The parts in {folder} store a column as different types ({error}). Save them alike."
        ) from error


def _untyped_if_empty(frame: pd.DataFrame) -> pd.DataFrame:
    """pandas saves a column without values as floats, whatever it holds in other parts."""
    empty = [name for name, cells in frame.select_dtypes("floating").items() if cells.isna().all()]
    return frame.assign(**dict.fromkeys(empty))


def _partition_keys(part: Path) -> dict[str, str | None]:
    """The columns that Spark and Arrow keep in the names of folders, such as known=1."""
    from pyarrow import dataset

    names = [unquote(name.partition("=")[0]) for name in part.parent.parts if "=" in name]
    folders = dataset.HivePartitioning(pa.schema(dict.fromkeys(names, pa.string())))
    return dict(dataset.get_partition_keys(folders.parse(part.as_posix())))
