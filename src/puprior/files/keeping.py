"""The one rule for every output: replace a file only if we wrote it, and it is still as written.

A hidden file in each folder records the hashes of what we wrote there. Any other file of an
output's name is first copied to a name beside it, and a sheet is not touched at all.
"""

import json
import os
import shutil
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial, reduce
from pathlib import Path
from zlib import crc32

from puprior.base.errors import EstimateWarning, InputError
from puprior.base.files import atomic, free_path, write_text
from puprior.data.columns.cells import warn

RECORD = ".puprior.json"
LARGEST_SHEET = 1 << 26  # bytes; set by hand. A larger one is kept like any other file.


def check_outputs(outputs: Iterable[Path], inputs: Sequence[Path]) -> None:
    """Refuse, before any work, to write over an input or a sheet, or where no file can be."""
    for path in outputs:
        if path.exists() and any(path.samefile(other) for other in inputs):
            raise InputError(f"{path} is an input file and would be overwritten. Write elsewhere.")
        if any(each.is_dir() and each.resolve() in path.resolve().parents for each in inputs):
            raise InputError(f"{path} would be read as a part of the input. Write elsewhere.")
        if path.exists() and not path.is_file():
            raise InputError(f"{path} exists and is not a regular file. Write elsewhere.")
        if path.exists() and path.stat().st_size < LARGEST_SHEET and not _is_ours(path.resolve()):
            # Imported here so that a usual run does not wait for it.
            from puprior.files.sheet.reading import is_sheet

            with warnings.catch_warnings(action="ignore", category=EstimateWarning):
                if is_sheet(path):
                    raise InputError(f"{path} is a sheet and would be lost. Write elsewhere.")
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            problem = "is not writable" if folder.is_dir() else "is a file"
            raise InputError(f"{folder} {problem}. Write elsewhere.")


@contextmanager
def replacing(*paths: Path) -> Iterator[list[Path]]:
    """Yield a scratch file for each path. None is replaced until all are written."""
    with ExitStack() as stack:
        scratches = [stack.enter_context(atomic(path)) for path in paths]
        yield scratches
        for scratch, target in zip(scratches, map(Path.resolve, paths), strict=True):
            new, record = _digest(scratch), _record(target)
            old = _digest(target) if target.exists() else new
            if old not in (new, *record.get(target.name, ())):
                _keep(target)
                old = new
            # The old hash stays too, in case the program ends before the file is replaced.
            write_text(target.with_name(RECORD), json.dumps(record | {target.name: [new, old]}))


def _keep(path: Path) -> None:
    kept = free_path(path.with_stem(f"{path.stem}.kept"))
    with atomic(kept) as scratch:
        shutil.copy2(path, scratch)
    warn(f"{path.name} was edited, or not written by puprior. It is kept as {kept}.")


def _is_ours(path: Path) -> bool:
    return _digest(path) in _record(path).get(path.name, ())


def _record(path: Path) -> dict[str, list[str]]:
    try:
        return dict(json.loads(path.with_name(RECORD).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _digest(path: Path) -> str:
    """Size and CRC: a cryptographic hash would take several times as long."""
    with path.open("rb") as file:
        parts = iter(partial(file.read, 1 << 18), b"")
        return f"{reduce(lambda crc, part: crc32(part, crc), parts, 0):08x}-{file.tell()}"
