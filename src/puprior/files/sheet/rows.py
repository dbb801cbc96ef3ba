"""Which row of today's data a sheet's line is of.

A key holds the row's position, and marks of its ID and of its other cells. If the data have been
sorted or have grown, the marks find the row. If its cells have changed instead, it must still be in
its place, and the cells on the sheet must bear that out.
"""

from dataclasses import replace
from hashlib import blake2b

import numpy as np
import pandas as pd
from scipy import sparse

from puprior.base.arrays import Ints, Mask
from puprior.base.checks import check_matrix
from puprior.base.errors import InputError, advice
from puprior.data.columns.cells import (
    as_given,
    distinct_names,
    exact_ids,
    first_cell,
    fold,
    levels,
    matcher,
    matching,
)
from puprior.data.columns.numbers import read_numbers
from puprior.data.frames import as_frame
from puprior.data.object import Data
from puprior.data.table import Table, batch_rows
from puprior.files.own_columns import WRITTEN
from puprior.files.source import Loaded, Source
from puprior.files.writing import free_names
from puprior.inputs import Inputs
from puprior.scoring.ranking import Ranking

MARKS = ["id_mark", "cells_mark"]
_NO_ID = bytes(6)
# What a spreadsheet makes of IDs such as SEPT2, 1-2 and those of sixteen digits.
_MANGLED = (
    r"\d{1,4}[-/. ](?:\d{1,2}|[a-z]{3})(?:[-/. ]\d{1,4})?(?: 00:00:00)?|[a-z]{3}[- ]\d{1,4}"
    r"|[\d.,]+e\+\d+|\d{16,}"
)


def other_data(problem: str) -> InputError:
    given = advice(
        "the rows that it was planned on", "the data and the --id that it was drawn from"
    )
    return InputError(f"This sheet was drawn from other data: {problem}. Pass {given}.")


def in_memory(data: Data, ranking: Ranking | None) -> Loaded:
    """The caller's rows as if they came from a file. An index of their own serves as the ID."""
    frame = None if data.X is None else as_frame(data.table)
    if frame is None:
        frame = pd.DataFrame(index=range(len(data.labeled)))
        data = data if data.X is None else replace(data, X=check_matrix(data.table))
    frame = frame.set_axis(distinct_names([*map(str, frame.columns)], ()), axis="columns")
    frame, name, index = frame.reset_index(drop=True), None, data.index
    if index is not None and not index.equals(pd.RangeIndex(len(index))):
        (name,) = free_names([str(index.name or "id")], frame.columns)
        frame = pd.concat([pd.Series(index.to_flat_index(), name=name), frame], axis="columns")
    return Loaded(Source((), id=name), [Table([frame])], Inputs(data, ranking=ranking))


def shown(rows: Loaded, at: Ints) -> pd.DataFrame:
    """The cells that a checker may see."""
    roles = "label", "score", "checks"
    hidden = [name for name, role, note in rows.data.roles if role in roles or note == WRITTEN]
    cells = rows.take(at).drop(columns=hidden)
    # A sparse file's only column is its label.
    return cells if rows.tables[0].sparse is None else cells.iloc[:, :0]


def marks(rows: Loaded, at: Ints) -> pd.DataFrame:
    """Of these rows. That of the cells does not depend on the order of the columns."""
    cells, ids = shown(rows, at), [""] * len(at)
    if rows.source.id and cells.shape[1]:
        cells, ids = cells.iloc[:, 1:], exact_ids(cells.iloc[:, 0]).tolist()
    if cells.shape[1]:
        flat = cells[sorted(cells.columns, key=fold)].astype(object).to_numpy().ravel()
        texts = levels(pd.Series(flat, dtype=object)).to_numpy(object).reshape(cells.shape)
        contents = ["\n".join(row).encode() for row in texts]
    else:
        ranking = rows.inputs.ranking
        values = ranking.by_model if rows.data.X is None and ranking else rows.data.X
        X = sparse.csr_matrix(values[at], dtype="<f4").sorted_indices()
        parts = (np.split(each, X.indptr[1:-1]) for each in (X.indices.astype("<i8"), X.data))
        contents = [b"".join(map(np.ndarray.tobytes, row)) for row in zip(*parts, strict=True)]
    found = [_mark(name.encode()) if name else _NO_ID for name in ids], [*map(_mark, contents)]
    return pd.DataFrame(dict(zip(MARKS, found, strict=True)), dtype=object)


def find_rows(keys: pd.DataFrame, rows: Loaded) -> tuple[Ints, Mask]:
    """Each key's row, or -1; and whether its marks vouch for that row, or only its place does."""
    places, n_rows, wanted = keys["place"].to_numpy(), len(rows.data.labeled), keys[MARKS]
    is_same = (marks(rows, places).to_numpy() == wanted.to_numpy()).all(axis=1)
    if is_same.all():
        return places, is_same
    step = batch_rows(len(rows.names))
    every = pd.concat(
        [marks(rows, at) for at in np.split(np.arange(n_rows), range(step, n_rows, step))],
        ignore_index=True,
    )

    def only_row(by: list[str], names: Ints) -> Ints:
        """-1 if no row has the line's marks, and -2 if rows of several ``names`` have them."""
        holders = every[by].assign(row=names).drop_duplicates()
        holders["row"] = holders["row"].mask(holders.duplicated(by, keep=False), -2)
        found = wanted[by].merge(holders.drop_duplicates(by), "left", by)["row"]
        return found.fillna(-1).to_numpy(int)

    by_both, by_id, by_cells = (
        only_row(by, np.arange(n_rows)) for by in (MARKS, MARKS[:1], MARKS[1:])
    )
    if (by_both == -2).any():  # it does not matter which of several duplicates gets the answer
        by_both = np.where(by_both == -2, only_row(MARKS, rows.data.first_copies), by_both)
    has_id = (wanted["id_mark"] != _NO_ID).to_numpy()
    # If the ID leads to one row and the cells to another, the IDs have been dealt anew.
    is_torn = has_id & (by_id >= 0) & (by_cells >= 0) & (by_id != by_cells)
    ways = [by_both >= 0, is_torn, has_id & (by_id >= 0), by_cells >= 0]
    found = np.select(ways, [by_both, -1, by_id, by_cells], -1)
    has_moved = ~is_same & np.where(found >= 0, found != places, by_cells != -1)
    if has_moved.any():
        return found, found >= 0
    return places, is_same | (found >= 0)


def check_cells(frame: pd.DataFrame, rows: Loaded, at: Ints, is_sure: Mask) -> Mask:
    """Refuse a sheet whose cells belie its keys. Return the lines that nothing has vouched for."""
    expected, match = shown(rows, at), matcher(frame.columns)
    pairs = [(cells, frame[own]) for name, cells in expected.items() if (own := match(name))]
    if rows.source.id and pairs and pairs[0][0].name == expected.columns[0]:
        ids, written = pairs.pop(0)
        if (wrong := _agreement(ids, written) < 0).any():
            raise InputError(
                f"The ID {first_cell(written, wrong)} is unknown, or not the one that its key was "
                "drawn for. Restore it. When sorting, sort all columns together."
            )
    votes, compared, best = np.zeros(len(at)), np.zeros(len(at), bool), None
    for cells, written in pairs:
        agreement = _agreement(cells, written)
        if as_given(cells).nunique() > 1 and agreement.any():
            best = max(best or 0, float(np.mean(agreement >= 0)))
        if is_sure.all() and (best or 0) >= 0.9:
            break
        votes, compared = votes + agreement, compared | (agreement != 0)
        # A spreadsheet may garble a cell, but seldom into a value that another row has.
        if (differs := ~is_sure & (agreement < 0)).any():
            others = levels(rows.column(str(cells.name)))
            if (wrong := differs & levels(written).isin(others).to_numpy(bool)).any():
                raise other_data(f"{first_cell(written, wrong)} is not that row's {cells.name!r}")
    if (best is not None and best < 0.9) or (~is_sure & (votes < 0)).any():
        raise other_data(
            "its cells are not those of its rows. When sorting, sort all columns together"
        )
    return ~is_sure & ~compared


def _agreement(cells: pd.Series, written: pd.Series) -> Ints:
    """For each cell: 1 if the sheet has it, -1 if it has another, and 0 if that cannot be told."""
    given, read = levels(cells), levels(written)
    escaped = levels(as_given(written).str.removeprefix("'"))
    same = (given.to_numpy() == read.to_numpy()) | (given.to_numpy() == escaped.to_numpy())
    if not same.all():
        # A spreadsheet rounds numbers, and may write them with another decimal mark.
        a, b = (read_numbers(each).values for each in (cells, escaped))
        same |= np.isclose(a, b, rtol=0.01) & ((a % 1 != 0) | (a == b))
    return np.where(same, 1, np.where(matching(escaped, _MANGLED), 0, -1))


def _mark(content: bytes) -> bytes:
    return blake2b(content, digest_size=6).digest()
