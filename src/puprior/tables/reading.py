"""The one way in for users' files. A file's first bytes say what it is, whatever its name."""

import bz2
import gzip
import io
import lzma
import re
import warnings
import zipfile
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import IO, Any

from puprior.base.errors import EstimateWarning, InputError
from puprior.tables import matrices
from puprior.tables.delimited import read_delimited, to_utf8
from puprior.tables.layout import distinct_names
from puprior.tables.table import Table, check_limit

_COMPRESSED: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_UNREAD = {
    rb"\xd0\xcf\x11\xe0": "an old Excel workbook (xls), or one with a password",
    rb"%PDF": "a PDF document",
    rb"\x80[\x02-\x05]": "a pickle, which could run code when opened",
    rb"\s*(?:\[\s*)?\{\s*\"": "JSON",
    rb"(?i)\s*<(?:\?xml|!doctype|html|table)": "HTML or XML",
    rb"SQLite format": "an SQLite database",
    rb"ARROW1": "a Feather file",
}
_FORMATS = "Save the table as CSV, xlsx, Parquet, SVMlight, npy or npz."


def read_table(
    path: str | PathLike[str],
    *,
    expected: Collection[str] = (),
    sheet: str | None = None,
    encoding: str | None = None,
) -> Table:
    """Read a file in any supported format.

    Parameters
    ----------
    expected
        Names of columns that should be there. They help to find the sheet and the header.
    sheet, encoding
        The sheet of a workbook and the encoding of a text file, where they cannot be found out.
    """
    with about(path):
        try:
            table = _parse(_load(Path(path)), expected, sheet, encoding)
        except (InputError, MemoryError):
            raise
        except Exception as error:
            # Each library has its own set of exceptions for a damaged file.
            cause = getattr(error, "strerror", None) or error
            raise InputError(
                f"It cannot be read ({cause}). Check that it is complete, or save it again."
            ) from error
        if len(table.frame) == 0:
            raise InputError("It has no rows of data. Check that the export finished.")
        table.frame.columns = distinct_names(list(table.frame.columns), expected)
        return table


@contextmanager
def about(path: str | PathLike[str]) -> Iterator[None]:
    """Name the file in any error or warning about its content."""
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", EstimateWarning)
            yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    for warning in caught:
        warnings.warn(f"{path}: {warning.message}", warning.category, stacklevel=3)


def _load(path: Path) -> bytes:
    check_limit(path.stat().st_size, "bytes")
    with path.open("rb") as file:
        data = _read_within_limit(file)
    for magic, unpack in _COMPRESSED.items():
        if re.match(magic, data):
            return _read_within_limit(unpack(io.BytesIO(data)))
    return data


def _read_within_limit(file: IO[bytes]) -> bytes:
    content = io.BytesIO()
    while block := file.read(1 << 24):
        content.write(block)
        check_limit(content.tell(), "bytes")
    return content.getvalue()


def _parse(
    data: bytes, expected: Collection[str], sheet: str | None, encoding: str | None
) -> Table:
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _parse_zip(data, expected, sheet)
    if re.match(rb"PAR1[\x00-\x08\x15]", data):
        return matrices.read_parquet(data)
    if data.startswith(b"\x93NUMPY"):
        return matrices.read_npy(data)
    for magic, what in _UNREAD.items():
        if re.match(magic, data[:1000]):
            raise InputError(f"It is {what}. {_FORMATS}")
    text = to_utf8(data, encoding)
    if matrices.is_svmlight(text):
        return matrices.read_svmlight(text)
    return Table(read_delimited(text, expected))


def _parse_zip(data: bytes, expected: Collection[str], sheet: str | None) -> Table:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
    check_limit(sum(member.file_size for member in members), "bytes")
    names = [member.filename for member in members]
    if "xl/workbook.xml" in names:
        # Imported here so that other files do not wait for openpyxl.
        from puprior.tables.workbook import read_workbook

        return Table(read_workbook(data, sheet, expected))
    if all(name.endswith(".npy") for name in names):
        return matrices.read_npz(data)
    raise InputError(f"It is a zip archive, but neither xlsx nor npz. Unpack it. {_FORMATS}")
