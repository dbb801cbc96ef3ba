"""The key on each line of a sheet: letters and digits, which no spreadsheet takes for a number.

It says which row the line is of, and how that row was chosen. So reading a sheet needs neither the
scores nor the seed that drew it. It is scrambled, so that nobody sees a row's rank or whether it
was drawn at random, and it has a checksum.
"""

import struct
from base64 import b32decode, b32encode
from hashlib import sha256, shake_128
from typing import NamedTuple

import numpy as np
import pandas as pd

from puprior.base.arrays import Ints
from puprior.data.columns.cells import levels
from puprior.data.ledger import Pile
from puprior.files.source import Loaded

_FIELDS, _CHECKSUM = struct.Struct("<H10IB6s6s"), 5
_FIRST_FIELDS, _FIRST_CHECKSUM = struct.Struct("<B5I"), 4
FIRST_LENGTH = 41
"""Keys of format 1 have so many characters."""


class Key(NamedTuple):
    """The fields of a key in format 2. Those that format 1 lacks are 0 or empty.

    Attributes
    ----------
    number, lot
        The round's number, and a hash of its rows that tells apart two rounds of one number.
    line, n_lines
        The line's place in the round from 1, and the round's size.
    place, n_rows, n_known
        The row's position in the data, and their size, when the sheet was written.
    population
        How many rows could be drawn.
    start, size, found
        In an audit, as in :class:`.Strata`. In a review: the row's turn, the number of draws, and
        the recall to prove in billionths.
    bet
        In a review, the bet in percent. In an audit, 0.
    id_mark, cells_mark
        Hashes of the row's ID and of its other cells.
    """

    number: int
    lot: int
    line: int
    n_lines: int
    place: int
    n_rows: int
    n_known: int
    population: int
    start: int
    size: int
    found: int
    bet: int = 0
    id_mark: bytes = b""
    cells_mark: bytes = b""


def key_text(key: Key) -> str:
    fields = _FIELDS.pack(*key)
    checksum = sha256(fields).digest()[:_CHECKSUM]
    scrambled = _xor(fields, shake_128(checksum).digest(len(fields)))
    return "k" + b32encode(checksum + scrambled).decode().lower()


def read_key(text: str) -> Key | None:
    """None if it is damaged, or no key."""
    raw = _decoded(text)
    fields = _xor(raw[_CHECKSUM:], shake_128(raw[:_CHECKSUM]).digest(_FIELDS.size))
    key = Key(*_FIELDS.unpack(fields)) if len(fields) == _FIELDS.size else None
    return key if key and key_text(key) == text else None


def read_first_keys(texts: list[str], rows: Loaded) -> tuple[list[Key | None], bool]:
    """Keys of format 1, whose checksum covers the unlabeled rows; and whether they go by IDs."""
    order, fingerprint, by_id = _first_order(rows)
    pile = Pile.of(rows.data.labeled)

    def read(text: str) -> Key | None:
        raw = _decoded(text)
        checksum, scrambled = raw[:_FIRST_CHECKSUM], raw[_FIRST_CHECKSUM:]
        fields = _xor(scrambled, sha256(checksum).digest())
        if sha256(fingerprint + fields).digest()[:_FIRST_CHECKSUM] != checksum:
            return None
        number, place, start, size, population, found = _FIRST_FIELDS.unpack(fields)
        return Key(number + 1, 0, 0, 0, int(order[place]), *pile, population, start, size, found)

    return [*map(read, texts)], by_id


def _first_order(rows: Loaded) -> tuple[Ints, bytes, bool]:
    """The unlabeled rows, in the order of their IDs if those are unique, and a hash of them all."""
    unlabeled = np.flatnonzero(~rows.data.labeled)
    names, by_id = pd.Series(unlabeled), False
    if rows.source.id and (ids := levels(rows.column(rows.source.id).iloc[unlabeled])).is_unique:
        order = ids.argsort().to_numpy()
        unlabeled, names, by_id = unlabeled[order], ids.iloc[order], True
    digest = sha256()
    for start in range(0, len(names), 100_000):
        digest.update("".join(f"{name}\n" for name in names.iloc[start : start + 100_000]).encode())
    return unlabeled, digest.digest(), by_id


def _decoded(text: str) -> bytes:
    try:
        return b32decode(text[1:].upper())
    except ValueError:
        return b""


def _xor(fields: bytes, mask: bytes) -> bytes:
    return bytes(a ^ b for a, b in zip(fields, mask, strict=False))
