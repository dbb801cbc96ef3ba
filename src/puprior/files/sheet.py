"""The audit's sheet: a CSV file that people fill in, sort and save again in a spreadsheet.

Each line carries a key of letters and digits, which no spreadsheet takes for a number or a date. It
holds the line's row and stratum, so reading the sheet needs neither the scores nor the seed that
drew it. It is scrambled, so that it does not betray the row's rank, and has a checksum that covers
the data's unlabeled rows.
"""

import struct
from base64 import b32decode, b32encode
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from puprior.base.arrays import Ints
from puprior.base.errors import InputError, about
from puprior.data.columns.cells import (
    as_given,
    find_column,
    first_cell,
    levels,
    match_column,
    matching,
)
from puprior.data.columns.labels import read_outcomes
from puprior.data.columns.numbers import read_numbers
from puprior.data.ledger import Round, Strata
from puprior.files.reading import Forms, read_table
from puprior.files.source import Loaded
from puprior.files.writing import with_columns

OUTCOME, KEY = "outcome", "audit_key"
_FIELDS = struct.Struct("<B5I")  # round, row, start, size, population, found
_CHECKSUM = 4
# What a spreadsheet makes of IDs such as SEPT2, 1-2 and those of sixteen digits.
_MANGLED = (
    r"\d{1,4}[-/. ](?:\d{1,2}|[a-z]{3})(?:[-/. ]\d{1,4})?(?: 00:00:00)?|[a-z]{3}[- ]\d{1,4}"
    r"|[\d.,]+e\+\d+|\d{16,}"
)
_OTHER_DATA = (
    "This audit was drawn from other data, or the unlabeled rows have changed since. Pass the "
    "file, the labels and the --id that 'puprior audit' was given."
)


class Sheet(NamedTuple):
    """A sheet as read: its cells, and its rounds for the ledger."""

    frame: pd.DataFrame
    rounds: list[Round]


def new_lines(rows: Loaded, drawn: Ints, strata: Strata, number: int) -> pd.DataFrame:
    """The lines of round ``number``: an empty outcome, the row's cells but its score, and a key."""
    order, fingerprint = _identify(rows)
    places = np.empty(len(rows.data.labeled), int)
    places[order] = np.arange(len(order))
    keys = [
        _key(fingerprint, _FIELDS.pack(number, *line, strata.population, strata.found))
        for line in zip(places[drawn], strata.starts, strata.sizes, strict=True)
    ]
    cells = _shown(rows, drawn)
    lines = with_columns({OUTCOME: [""] * len(keys), "row": rows.places(drawn)}, cells)
    return lines.assign(**{KEY: keys})


def read_sheet(path: Path, rows: Loaded, forms: Forms) -> Sheet:
    frame = pd.concat(read_table(path, [KEY], Forms(encoding=forms.encoding)).batches())
    with about(path):
        if not match_column(KEY, frame.columns):
            raise InputError(
                f"It has no column {KEY!r}. Pass the sheet that 'puprior audit' wrote."
            )
        order, fingerprint = _identify(rows)
        keys = frame[find_column(KEY, frame.columns)]
        fields = [_fields(fingerprint, key) for key in levels(keys)]
        if (unread := np.array([each is None for each in fields])).all():
            raise InputError(_OTHER_DATA)
        if unread.any() or (unread := keys.duplicated().to_numpy()).any():
            raise InputError(
                f"The key {first_cell(keys, unread)} is missing, changed, repeated or from another "
                "audit. Restore it or remove the line. Rows that you chose yourself go in "
                "--checked."
            )
        numbers, places, starts, sizes, populations, found = np.array(fields).T
        drawn = order[places]
        expected = _shown(rows, drawn)
        _check_cells(frame, expected, rows.source.id is not None)
        # If the data have a column of that name, the sheet's own got a prefix.
        outcome = with_columns({OUTCOME: []}, expected[:0]).columns[0]
        answers = read_outcomes(frame[find_column(outcome, frame.columns)])

    rounds = []
    for lines in (numbers == number for number in np.unique(numbers)):
        if len(np.unique(starts[lines])) < lines.sum():
            raise InputError(
                f"{path} mixes the lines of separate audits. Pass one of their sheets."
            )
        strata = Strata(starts[lines], sizes[lines], populations[lines][0], found[lines][0])
        rounds.append(Round(drawn[lines], answers[lines], strata))
    return Sheet(frame, rounds)


def extended(sheet: Sheet, lines: pd.DataFrame) -> pd.DataFrame:
    """The sheet's own lines and columns, then the new lines."""
    names = {name: match_column(name, sheet.frame.columns) or name for name in lines}
    return pd.concat([sheet.frame.astype(object), lines.rename(columns=names).astype(object)])


def _identify(rows: Loaded) -> tuple[Ints, bytes]:
    """The unlabeled rows in a lasting order, and a checksum of which rows they are.

    With IDs that are unique, both survive sorting the data.
    """
    unlabeled = np.flatnonzero(~rows.data.labeled)
    names = pd.Series(unlabeled)
    if rows.source.id and (ids := levels(rows.column(rows.source.id).iloc[unlabeled])).is_unique:
        order = ids.argsort().to_numpy()
        unlabeled, names = unlabeled[order], ids.iloc[order]
    digest = sha256()
    for start in range(0, len(names), 100_000):
        digest.update("".join(f"{name}\n" for name in names.iloc[start : start + 100_000]).encode())
    return unlabeled, digest.digest()


def _key(fingerprint: bytes, fields: bytes) -> str:
    checksum = sha256(fingerprint + fields).digest()[:_CHECKSUM]
    return "k" + b32encode(checksum + _scrambled(fields, checksum)).decode().lower()


def _fields(fingerprint: bytes, key: str) -> Sequence[int] | None:
    try:
        raw = b32decode(key[1:].upper())
        fields = _scrambled(raw[_CHECKSUM:], raw[:_CHECKSUM])
        return _FIELDS.unpack(fields) if _key(fingerprint, fields) == key else None
    except (ValueError, struct.error):
        return None


def _scrambled(fields: bytes, checksum: bytes) -> bytes:
    """Doing it twice undoes it."""
    return bytes(a ^ b for a, b in zip(fields, sha256(checksum).digest(), strict=False))


def _shown(rows: Loaded, drawn: Ints) -> pd.DataFrame:
    """The cells that a checker may see."""
    hidden = [name for name, role, _ in rows.data.roles if role in ("label", "score", "checks")]
    return rows.take(drawn).drop(columns=hidden)


def _check_cells(frame: pd.DataFrame, expected: pd.DataFrame, has_id: bool) -> None:
    """The keys say which rows these are. The IDs, and the other cells, must agree with that."""
    agreeing = []
    for name, cells in expected.items():
        if (found := match_column(name, frame.columns)) is None:
            continue
        written = levels(as_given(frame[found]).str.removeprefix("'"))
        same = written.to_numpy() == levels(cells).to_numpy()
        if has_id and name == expected.columns[0]:
            if (wrong := ~same & ~matching(written, _MANGLED)).any():
                raise InputError(
                    f"The ID {first_cell(frame[found], wrong)} is unknown, or not the one that its "
                    "key was drawn for. Restore it. When sorting, sort all columns together."
                )
        elif cells.nunique() > 1 and not matching(written, _MANGLED).all():
            # A spreadsheet rounds numbers, and may write them with another decimal mark.
            given, read = (read_numbers(each).values for each in (cells, written))
            agreeing.append(np.mean(same | np.isclose(given, read, rtol=0.01)))
    if max(agreeing, default=1) < 0.9:
        raise InputError(_OTHER_DATA)
