"""From any table or matrix to features, in a way that can be stored and repeated."""

from collections.abc import Collection, Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin

from puprior.base.arrays import MAX_DENSE_COLUMNS, Floats, Ints, Matrix, dense
from puprior.base.checks import check_matrix
from puprior.base.errors import InputError
from puprior.data.frames import as_frame, is_column
from puprior.tables.cells import (
    find_column,
    first_cell,
    leave_out,
    levels,
    match_column,
    matching,
    quote_all,
    warn,
)
from puprior.tables.columns import KINDS, Category, Column, Date, LeftOut, Number, Text, Used
from puprior.tables.guessing import as_text, guess
from puprior.tables.layout import distinct_names
from puprior.tables.notation import Reading
from puprior.tables.reading import about

DROPPED = "as asked"

_MAX_DENSE_CELLS = 200_000_000


class Files(dict[Path, Matrix]):
    """The frames or sparse matrices of several files, which count as one table.

    They share one set of features, but each may write its numbers and dates in its own way.
    """


class Encoder(TransformerMixin, BaseEstimator):
    """Turns a table's numbers, dates, categories and text into features. It never sees labels.

    A matrix passes as it is. A later table may have its columns in any order and beside others;
    where it or the fitted one has no names, columns are matched by position.

    Parameters
    ----------
    text, drop
        Columns to take as free text, and to leave out.
    assume
        Conventions of :mod:`~puprior.tables.notation` for cells that can be read in two ways.

    Attributes
    ----------
    columns_
        What was learnt about each column, in the fitted table's order. Empty for a matrix.
    is_sparse_
        Whether a table becomes a CSR matrix. Missing numbers are NaN either way.
    takes_arrays_
        Whether an array of numbers can stand for the fitted table.
    """

    def __init__(
        self, text: Collection[str] = (), drop: Collection[str] = (), assume: Collection[str] = ()
    ) -> None:
        self.text = text
        self.drop = drop
        self.assume = assume

    def fit(self, X: Any, y: Any = None) -> Self:
        parts = list(X.values()) if isinstance(X, Files) else [X]
        frames = [frame for frame in map(as_frame, parts) if frame is not None]
        if not frames:
            return self._keep((), max(check_matrix(part).shape[1] for part in parts))
        columns = self._learn([_by_name(frame) for frame in frames], lone=is_column(X))
        numeric = all(dtype.kind in "biuf" for frame in frames for dtype in frame.dtypes)
        if numeric and all(isinstance(column, LeftOut) for column in columns) and not self.drop:
            columns = tuple(Number(column.name) for column in columns)
        self._keep(columns, len(columns), numeric)
        if not self.used:
            reasons = "; ".join(f"{name!r}: {note}" for name, _, note in self.treatments[:10])
            raise InputError(
                f"No column is left to learn from ({reasons or 'there are none'}). "
                "Add columns that describe the rows."
            )
        words = sum(len(column.words) for column in self.used if isinstance(column, Text))
        marks = sum(len(c.features) for c in self.used if isinstance(c, Category | Text))
        cells = marks * sum(map(len, frames))
        self.is_sparse_ = words > MAX_DENSE_COLUMNS or cells > _MAX_DENSE_CELLS
        return self

    def transform(self, X: Any) -> Matrix:
        if not isinstance(X, Files):
            return self._encode(X)
        parts = []
        for path, part in X.items():
            with about(path):
                parts.append(self._resized(part) if sparse.issparse(part) else self._encode(part))
        return sparse.vstack(parts, "csr") if sparse.issparse(parts[0]) else np.concatenate(parts)

    def level_numbers(self, X: Any) -> Ints | None:
        """The values of :attr:`many_valued`, numbered as ``transforms.level_rates`` takes them."""
        if not self.many_valued:
            return None
        parts = [self._cells(part) for part in (X.values() if isinstance(X, Files) else [X])]
        numbers, first = [], 1
        for column in self.many_valued:
            cells = pd.concat([levels(part[column.name]) for part in parts])
            places = pd.Index(list(column.counts), dtype=cells.dtype).get_indexer(cells)
            numbers.append(np.where(places < 0, 0, first + places))
            first += len(column.counts)
        return np.column_stack(numbers)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array(self.names or [f"x{at}" for at in range(self.n_features_in_)], object)

    @property
    def feature_names_in_(self) -> np.ndarray:
        names = [column.name for column in self.columns_]
        if names == _positions(len(names)):
            raise AttributeError("The fitted columns have no names.")
        return np.array(names, object)

    @property
    def used(self) -> list[Used]:
        return [column for column in self.columns_ if not isinstance(column, LeftOut)]

    @property
    def many_valued(self) -> list[Category]:
        """The categories that have too many values for a feature each."""
        return [column for column in self.used if isinstance(column, Category) and column.counts]

    @property
    def n_levels(self) -> int:
        """How many numbers :meth:`level_numbers` has."""
        return 1 + sum(len(column.counts) for column in self.many_valued)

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
        return [(column.name, column.kind, column.note) for column in self.columns_]

    def to_dict(self) -> dict[str, Any]:
        columns = [{"kind": column.kind, **asdict(column)} for column in self.columns_]
        return {"columns": columns, "is_sparse": self.is_sparse_, "numeric": self.takes_arrays_}

    @classmethod
    def from_dict(cls, stored: dict[str, Any], n_features: int) -> Self:
        """The encoder of ``to_dict``, which must give ``n_features`` features."""
        columns = tuple(
            KINDS[fields["kind"]](**{k: v for k, v in fields.items() if k != "kind"})
            for fields in stored.get("columns", ())
        )
        encoder = cls()._keep(columns, len(columns) or n_features, stored.get("numeric", False))
        encoder.is_sparse_ = stored.get("is_sparse", False)
        if columns and len(encoder.names) != n_features:
            raise ValueError(f"its columns do not make {n_features} features")
        return encoder

    def _keep(self, columns: tuple[Column, ...], width: int, numeric: bool = False) -> Self:
        self.columns_, self.n_features_in_, self.is_sparse_ = columns, width, False
        self.takes_arrays_ = numeric or all(isinstance(column, Number) for column in self.used)
        return self

    def _learn(self, tables: list[dict[str, pd.Series]], lone: bool) -> tuple[Column, ...]:
        names = list(tables[0])
        for table in tables[1:]:
            names += [name for name in table if match_column(name, tables[0]) is None]
        text, drop = ({find_column(n, names) for n in asked} for asked in (self.text, self.drop))
        # A column that is passed alone is text if it holds phrases, however short.
        if lone and matching(tables[0][names[0]], r"(?s).*\pL \pL.*").mean() > 0.5:
            text = set(names)

        guesses: list[tuple[Column, list[Reading]]] = []
        for name in names:
            parts = [table[found] for table in tables if (found := match_column(name, table))]
            if name in drop:
                guesses.append((LeftOut(name, DROPPED), []))
            elif len(parts) < len(tables):
                guesses.append((LeftOut(name, "in one file only"), []))
            else:
                guesses.append((as_text(name, parts), []) if name in text else guess(name, parts))
        return tuple(_with_conventions(guesses, self.assume))

    def _encode(self, X: Any) -> Matrix:
        if not self.columns_ and as_frame(X) is None:
            matrix = check_matrix(X)
            self._check_width(matrix.shape[1])
            return matrix
        cells = self._cells(X)
        used = self.used or [Number(name) for name in cells]
        values = _read(used, cells, self.assume)
        blocks = [column.encode(values[column.name]) for column in used]
        if self.is_sparse_:
            return sparse.hstack([sparse.csr_matrix(block) for block in blocks], format="csr")
        return np.hstack([dense(block) for block in blocks])

    def _cells(self, X: Any) -> dict[str, pd.Series]:
        """The cells of each fitted column."""
        frame = as_frame(X)
        if frame is None and not self.takes_arrays_:
            raise InputError("The model was fitted on categories or text: pass a DataFrame.")
        table = _by_name(pd.DataFrame(dense(check_matrix(X))) if frame is None else frame)
        unnamed = frame is None or is_column(X)
        names = [column.name for column in self.columns_] or list(table)
        found = {column.name: match_column(column.name, table) for column in self.used}
        absent = [name for name, match in found.items() if match is None]
        if not found or (absent and (unnamed or _positions(len(table)) in (names, list(table)))):
            self._check_width(len(table))
            return dict(zip(names, table.values(), strict=True))
        if absent:
            raise InputError(
                f"The table lacks columns that were fitted: {quote_all(absent)}. "
                f"Its columns are {quote_all(table, most=20)}. Add or rename them."
            )
        return {name: table[match] for name, match in found.items() if match}

    def _check_width(self, width: int) -> None:
        if width != self.n_features_in_:
            raise InputError(
                f"The model was fitted on {self.n_features_in_:,} columns, these rows have "
                f"{width:,}, and there are no names to match them by. Give it the same columns in "
                "the same order, or a sparse matrix if it was fitted on one."
            )

    def _resized(self, matrix: Matrix) -> Matrix:
        """A sparse file does not state its width: it ends at the last feature that it uses."""
        if self.columns_:
            raise InputError("It is a sparse matrix, but the model was fitted on named columns.")
        width = self.n_features_in_
        if matrix.shape[1] > width:
            warn(f"Features after number {width - 1:,} were not fitted, and are ignored.")
        matrix = matrix.copy()
        matrix.resize(matrix.shape[0], width)
        return matrix


def _positions(count: int) -> list[str]:
    """What pandas calls columns that have no names."""
    return [str(at) for at in range(count)]


def _by_name(frame: pd.DataFrame) -> dict[str, pd.Series]:
    names = distinct_names([str(name) or "(unnamed)" for name in frame.columns], ())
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
            raise InputError(f"{problem} Correct the column, or {leave_out()}.")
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
