"""Writing files so that a crash leaves the old content or the new, never a part."""

import secrets
import shutil
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, count
from os import PathLike
from os.path import lexists
from pathlib import Path


@contextmanager
def atomic(path: str | PathLike[str]) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, and move it onto ``path`` on success.

    A link is followed, and a file that is replaced keeps its permissions.
    """
    target = Path(path).resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{secrets.token_hex(6)}.{Path(path).name}")
    try:
        if replaces := target.exists():
            scratch.touch(0o600)
        yield scratch
        if replaces:
            shutil.copymode(target, scratch)
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def free_path(path: Path) -> Path:
    """``path``, or if that is taken, the first free one of name-2.csv, name-3.csv and so on."""
    others = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(each for each in chain([path], others) if not lexists(each))


def parts_of(folder: Path) -> list[Path]:
    """The sorted, relative paths of a folder's files. Names that start with . or _ are skipped."""
    found = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return [part for part in found if not any(name[0] in "._" for name in part.parts)]


def write_text(path: str | PathLike[str], text: str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


@contextmanager
def clean_up_when_terminated() -> Iterator[None]:
    """Let SIGTERM unwind the program as Ctrl-C does, so that no scratch file stays."""
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
