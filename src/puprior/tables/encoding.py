"""From a table of mixed columns to a feature matrix, in a way that can be stored and repeated."""

from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from puprior.base.arrays import Floats, Matrix
from puprior.base.errors import InputError
from puprior.tables.cells import find_column, first_cell, levels, match_column, quote_all, warn
from puprior.tables.columns import KINDS, Category, Column, Date, LeftOut, Number, Text, Used
from puprior.tables.guessing import as_text, guess
from puprior.tables.notation import Reading

DROPPED = "as asked"

_MAX_DENSE_WORDS = 500
_MAX_DENSE_CELLS = 200_000_000


@dataclass(frozen=True)
class Encoder:
    """How each column of a table becomes features. It never sees the labels.

    Attributes
    ----------
    columns
        What was learnt about each column, in the fitted table's order.
    is_sparse
        Whether ``transform`` returns a CSR matrix. Missing numbers are NaN either way.
    """

    columns: tuple[Column, ...]
    is_sparse: bool = False

    @classmethod
    def fit(
        cls,
        frame: pd.DataFrame,
        *more: pd.DataFrame,
        text: Iterable[str] = (),
        drop: Iterable[str] = (),
        assume: Collection[str] = (),
    ) -> Self:
        """Learn the columns of one table, or of several that must be encoded alike.

        Parameters
        ----------
        text, drop
            Columns to take as free text, and to leave out.
        assume
            Conventions of :mod:`~puprior.tables.notation` for cells that can be read in two ways.
        """
        tables = [_by_name(table) for table in (frame, *more)]
        names = list(tables[0])
        for table in tables[1:]:
            names += [name for name in table if match_column(name, tables[0]) is None]
        text, drop = ({find_column(name, names) for name in asked} for asked in (text, drop))

        guesses: list[tuple[Column, list[Reading]]] = []
        for name in names:
            parts = [table[found] for table in tables if (found := match_column(name, table))]
            if name in drop:
                guesses.append((LeftOut(name, DROPPED), []))
            elif len(parts) < len(tables):
                guesses.append((LeftOut(name, "in one file only"), []))
            else:
                guesses.append((as_text(name, parts), []) if name in text else guess(name, parts))

        encoder = cls(tuple(_with_conventions(guesses, assume)))
        if not encoder.used:
            reasons = "; ".join(f"{name!r}: {note}" for name, _, note in encoder.treatments[:10])
            raise InputError(
                f"No column is left to learn from ({reasons or 'there are none'}). "
                "Add columns that describe the rows."
            )
        return replace(encoder, is_sparse=encoder._suits_sparse(sum(map(len, (frame, *more)))))

    def transform(self, frame: pd.DataFrame, *, assume: Collection[str] = ()) -> Matrix:
        """Encode a table that has the fitted columns, in any order and beside any others."""
        table = _by_name(frame)
        found = {column.name: match_column(column.name, table) for column in self.used}
        if absent := [name for name, match in found.items() if match is None]:
            raise InputError(
                f"The table lacks columns that were fitted: {quote_all(absent)}. "
                f"Its columns are {quote_all(table, most=20)}. Add or rename them."
            )
        cells = {name: table[match] for name, match in found.items() if match}
        values = _read(self.used, cells, assume)
        blocks = [column.encode(values[column.name]) for column in self.used]
        if self.is_sparse:
            return sparse.hstack([sparse.csr_matrix(block) for block in blocks], format="csr")
        return np.hstack([block.toarray() if sparse.issparse(block) else block for block in blocks])

    @property
    def used(self) -> list[Used]:
        return [column for column in self.columns if not isinstance(column, LeftOut)]

    @property
    def names(self) -> tuple[str, ...]:
        """The name of each feature."""
        return tuple(feature for column in self.used for feature in column.features)

    @property
    def sources(self) -> tuple[str, ...]:
        """The input column of each feature."""
        return tuple(column.name for column in self.used for _ in column.features)

    @property
    def treatments(self) -> list[tuple[str, str, str]]:
        """Name, kind and a note for each input column."""
        return [(column.name, column.kind, column.note) for column in self.columns]

    def to_dict(self) -> dict[str, Any]:
        columns = [{"kind": column.kind, **asdict(column)} for column in self.columns]
        return {"columns": columns, "is_sparse": self.is_sparse}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        try:
            columns = tuple(
                KINDS[fields["kind"]](**{k: v for k, v in fields.items() if k != "kind"})
                for fields in stored["columns"]
            )
            return cls(columns, stored["is_sparse"])
        except (KeyError, TypeError) as error:
            raise InputError(
                f"The stored column encoding is damaged or from a newer puprior ({error!r}). "
                "Fit the model again."
            ) from error

    def _suits_sparse(self, n_rows: int) -> bool:
        words = sum(len(column.words) for column in self.used if isinstance(column, Text))
        numeric = sum(len(c.features) for c in self.used if isinstance(c, Number | Date))
        return words > _MAX_DENSE_WORDS or n_rows * (len(self.names) - numeric) > _MAX_DENSE_CELLS


def _by_name(frame: pd.DataFrame) -> dict[str, pd.Series]:
    names = pd.Index([str(name) or "(unnamed)" for name in frame.columns])
    if names.has_duplicates:
        repeated = quote_all(names[names.duplicated()].unique())
        raise InputError(f"Several columns are called {repeated}. Give each its own name.")
    return dict(frame.set_axis(names, axis="columns").items())


def _with_conventions(
    guesses: list[tuple[Column, list[Reading]]], assume: Collection[str]
) -> Iterable[Column]:
    """Note how each column was written: as it shows itself, as stated, or as the others show."""
    anywhere = {name for _, readings in guesses for reading in readings for name in reading.shown}
    for column, readings in guesses:
        if isinstance(column, Number | Date):
            own = {name for reading in readings for name in reading.shown}
            column = column.learn(readings, readings[0].choose(own, assume, anywhere))
        yield column


def _read(
    columns: list[Used], cells: dict[str, pd.Series], assume: Collection[str]
) -> dict[str, Any]:
    """What each column's ``encode`` takes."""
    readings = [(c, c.read(cells[c.name])) for c in columns if isinstance(c, Number | Date)]
    # The fitted conventions hold, unless this file shows that it was written in another way.
    changed = {name for column, reading in readings for name in reading.shown - {column.convention}}
    values: dict[str, Any] = dict(cells)
    for column, reading in readings:
        values[column.name] = _checked(column, reading, assume, changed, [column.convention])
    for category in (column for column in columns if isinstance(column, Category)):
        values[category.name] = _levels(category, cells[category.name])
    return values


def _checked(column: Number | Date, reading: Reading, *hints: Collection[str | None]) -> Floats:
    if column.unit and reading.unit and reading.unit != column.unit:
        raise InputError(
            f"Column {column.name!r} is in {reading.unit!r} here and in {column.unit!r} in the "
            "other file. Convert both to one unit."
        )
    if count := int(reading.unreadable.sum()):
        problem = (
            f"Column {column.name!r}: {count:,} of {len(reading.filled):,} cells cannot be read as "
            f"a {column.kind}, first {first_cell(reading.cells, reading.unreadable)}."
        )
        if count == reading.filled.sum() and reading.cells[reading.filled].nunique() > 1:
            raise InputError(f"{problem} Correct the column, or leave it out with --drop.")
        warn(f"{problem} They count as missing.")
    return reading.settle(*hints)


def _levels(column: Category, cells: pd.Series) -> pd.Series:
    found = levels(cells)
    unseen = ~found.isin([*column.levels, ""]).to_numpy(bool)
    if not column.counts and unseen.any():
        warn(
            f"Column {column.name!r}: {unseen.sum():,} of {len(cells):,} cells hold a value that "
            f"the fitted file lacks, first {first_cell(cells, unseen)}. They count as none of its "
            "values."
        )
    return found
