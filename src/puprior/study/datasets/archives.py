"""Files found by name inside archives, however these are nested and compressed.

Everything is read in memory and nothing is extracted, so no member's name or link can touch the
disk.
"""

import io
import lzma
import os
import zlib
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple

from xopen import xopen

from puprior.base.errors import InputError

MAX_DEPTH = 4  # set by hand; the catalogue's downloads nest two deep

_COMPRESSED = (".gz", ".xz", ".bz2", ".Z")
# libarchive's name for each format. Its "rar" is only the older of RAR's two formats.
_FORMATS = {".zip": "zip_seekable", ".tar": "tar", ".rar": "all"}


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
    return plain_name(name).endswith(tuple(_FORMATS))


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
            for name, content in _files(path.as_posix(), path.read_bytes(), found, MAX_DEPTH):
                for pattern, members in found.items():
                    part = matched_part(name, pattern)
                    if part and members.setdefault(part, content) != content:
                        raise InputError(f"It has two different files named {part}. Keep one.")
        except InputError:
            raise
        except (OSError, EOFError, ValueError, lzma.LZMAError, zlib.error) as error:
            raise InputError(f"{path.name} is damaged or unreadable ({error}).") from error
    return {pattern: sorted(map(Member._make, found[pattern].items())) for pattern in found}


def _files(name: str, content: bytes, patterns: Iterable[str], depth: int) -> Iterator[Member]:
    """The file itself, decompressed; or, of an archive, the files that match a pattern."""
    plain = plain_name(name)
    if name.endswith(".Z"):
        if not content.startswith(b"\x1f\x9d"):  # libarchive would return it unchanged
            raise ValueError("not the format of Unix compress")
        ((_, content),) = _entries(content, "raw", ["*"])
    elif name != plain:
        # Not by libarchive, so that the demo runs on a system that lacks it.
        kind: Any = "gz" if name.endswith(".tgz") else name.rpartition(".")[2]
        content = xopen(io.BytesIO(content), "rb", threads=0, format=kind).read()
    if not is_archive(plain):
        yield Member(plain, content)
    elif depth == 0:
        raise ValueError(f"archives are nested more than {MAX_DEPTH} deep")
    else:
        for member in _entries(content, _FORMATS[Path(plain).suffix], patterns):
            yield from _files(*member, patterns, depth - 1)


def _entries(content: bytes, kind: str, patterns: Iterable[str]) -> Iterator[Member]:
    """An archive's files that match a pattern or are archives themselves."""
    try:
        import libarchive
    except (ImportError, OSError, AttributeError, TypeError) as error:
        # The binding fails in any of these ways where the system lacks the library.
        raise InputError("Install the system's libarchive, or unpack the files by hand.") from error
    try:
        with libarchive.memory_reader(content, kind) as archive:
            for entry in archive:
                name = os.fsdecode(entry.pathname)
                if not entry.isfile or entry.islnk or "__MACOSX/" in name:
                    continue
                if is_archive(name) or any(matched_part(plain_name(name), p) for p in patterns):
                    yield Member(name, b"".join(entry.get_blocks(1 << 16)))
    except libarchive.ArchiveError as error:
        raise ValueError(error.msg) from error
