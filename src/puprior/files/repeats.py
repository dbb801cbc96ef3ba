"""Rows that arrive twice: through two parts of a folder, or as two references to one paper.

A folder's parts are read in the order of their paths, less those that are empty or whose names
start with ``.`` or ``_``. A row that an earlier part has too counts once, with a warning:

- if its whole part is a copy, as ``b.csv.gz`` is of ``b.csv``;
- with ``--id``, if no part repeats a row within itself. If only its label differs, the run stops;
- otherwise, if over ten times as many rows are equal across parts as chance would explain.
"""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from puprior.base.arrays import Ints, Mask
from puprior.base.errors import InputError
from puprior.data.columns.cells import as_given, exact_ids, match_column, quote, quote_all, warn
from puprior.data.table import Table
from puprior.files import references

# Set by hand.
BEYOND_CHANCE = 10
"""Equal rows in different parts are repeats if there are so many times more than chance gives."""
MIN_COPIED_ROWS = 10
"""A part is a copy of an equal one if so many of its rows differ from the row above."""


def without_repeated_rows(
    table: Table, sizes: Mapping[Path, int], id: str | None, label: str | None
) -> Table:
    """``table`` holds the rows of one part after another, and ``sizes`` says how many."""
    parts = list(sizes)
    id, label = (name and match_column(name, table.names) for name in (id, label))
    # An ID says that two rows are one even if their labels differ.
    compared = sorted(table.names.drop([label] if id and label else []), key=lambda n: n != id)
    firsts = _first_equals(table.columns(compared), len(table))
    owners = np.repeat(np.arange(len(parts)), list(sizes.values()))
    repeats = _repeats(firsts, owners, has_id=bool(id))
    if not repeats.any():
        return table

    if id and label:
        labels = pd.factorize(exact_ids(table.column(label)))[0]
        if len(rows := np.flatnonzero(repeats & (labels != labels[firsts]))):
            name, both = table.take(rows[:1])[id].iloc[0], owners[[firsts[rows[0]], rows[0]]]
            raise InputError(
                f"The row {quote(name)} is in both {parts[both[0]]} and {parts[both[1]]}, with "
                f"different values of {label!r}. Keep only the current parts in the folder."
            )
    later = quote_all(parts[at] for at in np.unique(owners[repeats]))
    warn(f"{repeats.sum():,} rows of {later} are in an earlier part too. Each counts once.")
    return Table(_kept(table, ~repeats))


def without_repeated_papers(table: Table) -> Table:
    frame = pd.concat(table.batches())
    firsts = references.papers(frame)
    for name in frame.columns.drop([references.RECORD, *references.FIELDS]):  # of subfolders
        cells = as_given(frame[name]).fillna("").to_numpy()
        if (differing := cells != cells[firsts]).any():
            raise InputError(
                f"The paper {quote(frame['title'].iloc[differing.argmax()])} has two values of "
                f"{name!r}. Pass the known positives with --positives, and the whole search with "
                "--unlabeled."
            )
    kept = references.merged(frame, firsts)
    if count := len(frame) - len(kept):
        warn(f"{count:,} of {len(frame):,} references repeat another. Each paper counts once.")
    return Table([kept.set_axis(frame.index[kept.index])])


def without_known_papers(known: Table, search: Table) -> tuple[Table, Table]:
    """A search finds the known papers again. They leave it, and fill the gaps of their twins."""
    frames = [pd.concat(table.batches()) for table in (known, search)]
    both = pd.concat(frames)
    firsts = np.array(references.papers(both))
    # Only a twin in the other file matters here.
    firsts = np.where(firsts < len(known), firsts, np.arange(len(both)))
    firsts[: len(known)] = np.arange(len(known))
    kept = references.merged(both, firsts.tolist())
    if len(kept) == len(known):
        raise InputError("All its references are known positives. Pass the whole search.")
    if count := len(both) - len(kept):
        warn(
            f"{count:,} of the {len(search):,} references are known positives, and count as those."
        )
    first, second = (
        Table([rows[frame.columns].set_axis(both.index[rows.index].rename(frame.index.name))])
        for rows, frame in zip((kept[: len(known)], kept[len(known) :]), frames, strict=True)
    )
    return first, second


def _first_equals(columns: Iterable[pd.Series], n_rows: int) -> Ints:
    """For each row, the first one that is equal to it in all columns."""
    firsts, rows, kinds = np.arange(n_rows), np.arange(n_rows), np.zeros(n_rows, int)
    for column in columns:
        cells = column.iloc[rows]
        cells = cells if cells.dtype.kind in "biufmM" else as_given(cells)
        kinds = pd.factorize(kinds * n_rows + pd.factorize(cells, use_na_sentinel=False)[0])[0]
        # As a rule, no row has an equal left after a column or two.
        shared = np.bincount(kinds)[kinds] > 1
        rows, kinds = rows[shared], kinds[shared]
        if not len(rows):
            break
    _, starts, places = np.unique(kinds, return_index=True, return_inverse=True)
    firsts[rows] = rows[starts[places]]
    return firsts


def _repeats(firsts: Ints, owners: Ints, has_id: bool) -> Mask:
    """The rows that an earlier part has brought already.

    In discrete data, rows are equal by chance. The equal rows within parts show how often.
    """
    n_parts, repeats = owners[-1] + 1, np.zeros(len(firsts), bool)
    if (owners[firsts] == owners).all():
        return repeats
    seen = set[bytes]()
    for rows in np.split(np.arange(len(owners)), np.flatnonzero(np.diff(owners)) + 1):
        content, changes = firsts[rows].tobytes(), np.count_nonzero(np.diff(firsts[rows]))
        repeats[rows] = content in seen and changes >= MIN_COPIED_ROWS
        seen.add(content)
    within = ~repeats & pd.Series(firsts * n_parts + owners).duplicated().to_numpy()
    across = ~repeats & (owners[firsts] != owners)
    # Without an ID, having seen no equal rows within parts does not rule out a few across them.
    by_chance = (within.sum() + (not has_id)) * (n_parts - 1)
    return repeats | (across & (across.sum() > BEYOND_CHANCE * by_chance))


def _kept(table: Table, kept: Mask) -> Iterator[pd.DataFrame]:
    done = 0
    for frame in table.batches():
        yield frame[kept[done : done + len(frame)]]
        done += len(frame)
