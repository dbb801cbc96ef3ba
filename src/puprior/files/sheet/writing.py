"""From a planned round to a sheet."""

import zlib
from pathlib import Path

import numpy as np
import pandas as pd

from puprior.base.arrays import Ints
from puprior.base.errors import InputError
from puprior.base.files import atomic
from puprior.data.columns.cells import match_column
from puprior.data.ledger import Pile, Round
from puprior.files.sheet.keys import Key, key_text
from puprior.files.sheet.rows import marks, shown
from puprior.files.source import Loaded
from puprior.files.writing import with_columns, write_csv

OUTCOME, KEY = "outcome", "audit_key"
BILLION = 10**9


def new_lines(rows: Loaded, chosen: Round) -> pd.DataFrame:
    """For each row: its outcome, its place, its cells but the label and the score, and a key."""
    at, strata, draws = chosen.rows, chosen.strata, chosen.draws
    how: list[Ints | int]
    if draws:
        target = round((draws.recall or 0) * BILLION)
        how = [draws.populations, draws.turns, draws.n_draws, target, round(100 * draws.bet)]
    else:
        assert strata
        how = [strata.population, strata.starts, strata.sizes, strata.found, 0]
    lot = zlib.crc32(np.stack(np.broadcast_arrays(at, *how)).astype("<i8").tobytes())
    first: list[Ints | int] = [
        chosen.number,
        lot,
        np.arange(len(at)) + 1,
        len(at),
        at,
        *Pile.of(rows.data.labeled),
    ]
    numbers = np.stack(np.broadcast_arrays(*first, *how), axis=1).tolist()
    both = zip(numbers, marks(rows, at).to_numpy(), strict=True)
    keys = [key_text(Key._make([*fields, *own])) for fields, own in both]
    ways = [chosen.outcomes == 1, chosen.outcomes == 0, np.isin(at, chosen.unsure)]
    added = {OUTCOME: np.select(ways, ["1", "0", "unsure"], ""), "row": rows.places(at)}
    return with_columns(added, shown(rows, at)).assign(**{KEY: keys})


def extended(frame: pd.DataFrame, lines: pd.DataFrame) -> pd.DataFrame:
    """A sheet's own lines and columns, then the new lines."""
    names = {name: match_column(name, frame.columns) or name for name in lines}
    return pd.concat([frame.astype(object), lines.rename(columns=names).astype(object)])


def check_unused(path: Path) -> None:
    if path.exists():
        raise InputError(f"{path} exists, and may hold someone's checks. Write to a new file.")


def write_sheet(path: Path, lines: pd.DataFrame) -> None:
    """No file is ever replaced by a sheet, unless it is that very sheet."""
    with atomic(path) as scratch:
        write_csv(scratch, lines)
        if not (path.is_file() and path.read_bytes() == scratch.read_bytes()):
            check_unused(path)
