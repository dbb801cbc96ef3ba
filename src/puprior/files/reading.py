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
from pyarrow import dataset
from xopen import xopen

from puprior.base.errors import InputError, about
from puprior.base.files import parts_of
from puprior.base.parallel import progress
from puprior.data.columns.cells import TEXT, matcher, quote_all
from puprior.data.table import LIMITS, Table, check_limit
from puprior.files import matrices
from puprior.files.delimited import as_text, read_delimited

# Libraries that name file types take a header such as "BMI,age" for the start of a picture.
_UNREAD = {
    rb"\xd0\xcf\x11\xe0": "an old Excel workbook (xls), or one with a password",
    rb"%PDF": "a PDF document",
    rb"\x80[\x02-\x05]": "a pickle, which could run code when opened",
    rb"\s*(?:\[\s*)?\{\s*\"": "JSON",
    rb"(?i)\s*<(?:\?xml|!doctype|html|table)": "HTML or XML",
    rb"(?i)(?:\s*%.*\n)*\s*@relation\s": "an ARFF file",
    rb"MATLAB \d.\d MAT": "a MATLAB file",
    rb"\x89HDF": "an HDF5 file",
    rb"SQLite format": "an SQLite database",
    rb"ARROW1": "a Feather file",
}
_FORMATS = "Save the table as CSV, xlsx, Parquet, SVMlight, npy or npz."


@dataclass(frozen=True)
class Forms:
    """The options that say how to read a file, where its content does not."""

    decimal: str | None = None
    dates: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    no_header: bool = False

    @property
    def conventions(self) -> list[str]:
        return [convention for convention in (self.decimal, self.dates) if convention]


def read_table(path: Path, expected: Collection[str] = (), forms: Forms = Forms()) -> Table:
    """Read a file, or a folder of parts. The ``expected`` names help to find sheet and header."""
    table = _read_folder(path, expected, forms) if path.is_dir() else _read(path, expected, forms)
    if not len(table):
        raise InputError(f"{path}: It has no rows of data. Check that the export finished.")
    return table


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
    if re.match(rb"PAR1[\x00-\x08\x15]", start):
        return matrices.read_parquet(file, expected)
    if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _parse_zip(file, expected, forms)
    if start.startswith(b"\x93NUMPY"):
        return matrices.read_npy(_small_enough(file))
    for magic, what in _UNREAD.items():
        if re.match(magic, start):
            raise InputError(f"It is {what}. {_FORMATS}")
    with as_text(file, forms.encoding) as text:
        if not matrices.is_svmlight(text.read(1 << 20)):
            return read_delimited(text, expected, forms.no_header)
        _small_enough(file)
        text.seek(0)
        return matrices.read_svmlight(text.read())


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

        return read_workbook(file, expected, forms.sheet, forms.no_header)
    if all(name.endswith(".npy") for name in names):
        return matrices.read_npz(file)
    raise InputError(f"It is a zip archive, but neither xlsx nor npz. Unpack it. {_FORMATS}")


def _read_folder(folder: Path, expected: Collection[str], forms: Forms) -> Table:
    if not (parts := parts_of(folder)):
        raise InputError(f"The folder {folder} holds no file. Check that the export finished.")

    def frames() -> Iterator[pd.DataFrame]:
        names, done = None, 0
        for part in progress(parts, "Reading parts"):
            table, keys = _read(folder / part, expected, forms), _partition_keys(part)
            names = names or [*dict.fromkeys([*table.names, *keys])]
            own = [*map(matcher([*table.names, *keys]), names)]
            if {*table.names, *keys}.symmetric_difference(own) or table.sparse is not None:
                raise InputError(
                    f"{folder / part} is not a table with the columns of {parts[0]}: "
                    f"{quote_all(names)}. Keep only the parts of one table in the folder."
                )
            for frame in table.batches():
                index = pd.RangeIndex(done + 1, done + 1 + len(frame), name="row")
                whole = frame.assign(**keys).astype(dict.fromkeys(keys, TEXT))
                yield whole[own].set_axis(names, axis="columns").set_axis(index)
                done += len(frame)

    try:
        return Table(frames())
    except (pa.ArrowTypeError, pa.ArrowInvalid) as error:
        raise InputError(
            f"The parts in {folder} store a column as different types ({error}). Save them alike."
        ) from error


def _partition_keys(part: Path) -> dict[str, str | None]:
    """The columns that Spark and Arrow keep in the names of folders, such as known=1."""
    names = [unquote(name.partition("=")[0]) for name in part.parent.parts if "=" in name]
    folders = dataset.HivePartitioning(pa.schema(dict.fromkeys(names, pa.string())))
    return dict(dataset.get_partition_keys(folders.parse(part.as_posix())))
