"""Files found by name inside archives, however these are nested and compressed.

Everything is read in memory and nothing is extracted, so no member's name or link can touch the
disk.
"""

import io
import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, cast

from unlzw3 import unlzw
from xopen import xopen

from puprior.base.errors import InputError

MAX_DEPTH = 4

_COMPRESSED = (".gz", ".xz", ".bz2", ".Z")
_DAMAGE = (
    OSError,
    EOFError,
    ValueError,
    RuntimeError,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)

Lazy = tuple[str, Callable[[], bytes]]


class Member(NamedTuple):
    """A file's content, and as many of the last parts of its path as its pattern has."""

    name: str
    content: bytes


def plain_name(name: str) -> str:
    """``name`` as it would be after decompression."""
    if name.endswith(".tgz"):
        return name.removesuffix(".tgz") + ".tar"
    return next((name.removesuffix(end) for end in _COMPRESSED if name.endswith(end)), name)


def is_archive(name: str) -> bool:
    return plain_name(name).endswith(tuple(_UNPACK))


def matched_part(path: str, pattern: str) -> str | None:
    """The end of ``path``, if it matches the shell-style ``pattern`` folder by folder."""
    wanted = pattern.split("/")
    tail = path.split("/")[-len(wanted) :]
    if len(tail) < len(wanted) or tail[-1].startswith("."):
        return None
    return "/".join(tail) if all(map(fnmatchcase, tail, wanted)) else None


def find_members(paths: Iterable[Path], patterns: Iterable[str]) -> dict[str, list[Member]]:
    """The files that match each pattern, decompressed and sorted by name.

    Equal copies count once, so an archive may lie beside its extracted content.
    """
    found: dict[str, dict[str, bytes]] = {pattern: {} for pattern in patterns}
    for path in paths:
        try:
            for name, read in _leaves(path.as_posix(), path.read_bytes, MAX_DEPTH):
                parts = {pattern: matched_part(name, pattern) for pattern in found}
                content = read() if any(parts.values()) else b""
                for pattern, part in parts.items():
                    if part and found[pattern].setdefault(part, content) != content:
                        raise InputError(f"It has two different files named {part}. Keep one.")
        except InputError:
            raise
        except _DAMAGE as error:
            raise InputError(f"{path.name} is damaged or unreadable ({error}).") from error
    return {pattern: sorted(map(Member._make, found[pattern].items())) for pattern in found}


def _leaves(name: str, read: Callable[[], bytes], depth: int) -> Iterator[Lazy]:
    """The plain files in ``name``, each with a function to call at most once, before the next."""
    if "__MACOSX/" in name:
        return
    plain = plain_name(name)

    def content() -> bytes:
        packed, kind = read(), "gz" if name.endswith(".tgz") else name[len(plain) + 1 :]
        if kind in ("", "Z"):
            return unlzw(packed) if kind else packed
        return xopen(io.BytesIO(packed), "rb", threads=0, format=cast(Any, kind)).read()

    if not is_archive(plain):
        yield plain, content
        return
    if depth == 0:
        raise ValueError(f"archives are nested more than {MAX_DEPTH} deep")
    unpack = _UNPACK[plain[plain.rindex(".") :]]
    for inner, read_inner in unpack(io.BytesIO(content())):
        yield from _leaves(inner, read_inner, depth - 1)


def _zip_members(stream: io.BytesIO) -> Iterator[Lazy]:
    with zipfile.ZipFile(stream) as archive:
        for info in archive.infolist():
            if not info.is_dir():
                yield info.filename, partial(archive.read, info)


def _tar_members(stream: io.BytesIO) -> Iterator[Lazy]:
    with tarfile.open(fileobj=stream) as archive:
        for info in archive:
            if info.isfile() and (member := archive.extractfile(info)):
                yield info.name, member.read


def _rar_members(stream: io.BytesIO) -> Iterator[Lazy]:
    try:
        import libarchive
    except (ImportError, OSError, AttributeError, TypeError) as error:
        # The binding fails in any of these ways where the system lacks the library.
        raise RuntimeError("RAR needs the system's libarchive; or unpack it by hand") from error
    try:
        with libarchive.memory_reader(stream.getvalue()) as archive:
            for item in archive:
                if item.isfile:
                    yield os.fsdecode(item.pathname), io.BytesIO(b"".join(item.get_blocks())).read
    except libarchive.ArchiveError as error:
        raise ValueError(error.msg) from error


_UNPACK = {".zip": _zip_members, ".tar": _tar_members, ".rar": _rar_members}
