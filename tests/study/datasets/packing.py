"""Small archives and catalogue entries made on the spot."""

import io
import struct
import tarfile
import zipfile
import zlib
from ctypes.util import find_library
from pathlib import Path

import pytest

from puprior.study.datasets.binarize import binarize
from puprior.study.datasets.catalogue import make_entry, read_catalogue
from puprior.study.datasets.sources import DatasetCopy

ROOT = Path(__file__).parents[3]
CATALOGUE = read_catalogue(ROOT / "data/catalogue.yaml")

needs_libarchive = pytest.mark.skipif(not find_library("archive"), reason="no libarchive here")


def as_zip(files):
    """With a fixed date, so that parallel test runners build the same bytes."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def as_tar(files, compression=""):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return stream.getvalue()


def as_rar(files):
    """RAR 4 as Windows writes it, without compression."""

    def block(kind, flags, body):
        header = struct.pack("<BHH", kind, flags, 7 + len(body)) + body
        return struct.pack("<H", zlib.crc32(header) & 0xFFFF) + header

    archive = b"Rar!\x1a\x07\x00" + block(0x73, 0, bytes(6))
    for name, content in files.items():
        path, size = name.replace("/", "\\").encode(), len(content)
        fields = size, size, 2, zlib.crc32(content), 0x50210000, 20, 0x30, len(path), 0x20
        archive += block(0x74, 0x8000, struct.pack("<IIBIIBBHI", *fields) + path) + content
    return archive + block(0x7B, 0x4000, b"")


def as_unix_compress(content):
    """LZW with 9-bit codes, which is all that up to 250 bytes need."""
    assert 0 < len(content) <= 250
    table, codes, word = {bytes([byte]): byte for byte in range(256)}, [], b""
    for letter in (bytes([byte]) for byte in content):
        if word + letter not in table:
            codes.append(table[word])
            table[word + letter] = len(table) + 1  # code 256 is reserved
            word = b""
        word += letter
    codes.append(table[word])
    bits = sum(code << 9 * place for place, code in enumerate(codes))
    return b"\x1f\x9d\x90" + bits.to_bytes(-(-9 * len(codes) // 8), "little")


def put(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return tuple(folder / name for name in files)


def read_own(folder, content, **settings):
    """A user's single file, read through an entry of their own."""
    entry = make_entry("own", {"files": ["own"], "positive": [1]} | settings)
    return binarize(DatasetCopy("supplied", put(folder, {"own": content}), entry.forms))[0]
