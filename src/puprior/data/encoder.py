"""From any table or matrix to features, in a way that can be stored and repeated."""

from collections.abc import Collection, Iterable, Iterator
from copy import copy
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy import sparse

from puprior.base.arrays import MAX_DENSE_COLUMNS, Ints, Matrix, dense, side_by_side
from puprior.base.checks import check_matrix
from puprior.base.errors import InputError, about
from puprior.base.parallel import progress, thread_stream
from puprior.base.spool import release_pages
from puprior.base.stored import StoredMatrix
from puprior.data.columns.cells import (
    distinct_names,
    find_column,
    matcher,
    matching,
    quote_all,
    warn,
)
from puprior.data.columns.guessing import as_category, as_text, guess
from puprior.data.columns.kinds import KINDS, Category, Column, Date, LeftOut, Number, Text, Used
from puprior.data.columns.notation import Reading
from puprior.data.columns.vectors import flattened
from puprior.data.frames import as_frame, is_column
from puprior.data.table import Table
from puprior.data.values import Values

DROPPED = "as asked"

_MAX_DENSE_CELLS = 200_000_000  # set by hand: 1.6 GB of doubles


class Files(dict[Path, Table | Matrix]):
    """The tables or sparse matrices of several files, which count as one table.

    They share one set of features, but each may write its numbers and dates in its own way.
    """


Readings = dict[str, list[Reading]]
"""For each column of numbers or dates, what was read in the sample of each file."""


class Encoded(NamedTuple):
    """Features, and a code for each row's value in each :attr:`Encoder.many_valued` column.

    The codes run on from one column to the next, and 0 stands for any value that is rare or new.
    """

    X: Matrix
    levels: Ints | None


@dataclass(eq=False)
class Encoder:
    """Turns a table's numbers, dates, categories and text into features. It never sees labels.

    A matrix passes as it is. A later table may have its columns in any order and beside others;
    where it or the fitted one has no names, columns are matched by position.

    Parameters
    ----------
    text, drop, category
        Columns to take as free text, to leave out, and to take as categories.
    assume
        Conventions of :mod:`~puprior.data.columns.notation` for cells that can be read in two ways.
    n_jobs
        Threads for the batches of a large file.

    Attributes
    ----------
    columns_
        What was learnt about each column, in the fitted table's order. Empty for a matrix.
    is_sparse_
        Whether a table becomes a CSR matrix. Missing numbers are NaN either way.
    takes_arrays_
        Whether an array of numbers can stand for the fitted table.
    """

    text: Collection[str] = ()
    drop: Collection[str] = ()
    assume: Collection[str] = ()
    category: Collection[str] = ()
    n_jobs: int | None = 1

    def fit_transform(self, X: Any) -> Matrix:
        return self.fit(X).transform(X)

    def fit(self, X: Any) -> Self:
        self.learn(X)
        return self

    def learn(self, X: Any) -> Readings:
        """Fit. :meth:`encode` takes the result, so as not to read the same cells again."""
        parts = list(X.values()) if isinstance(X, Files) else [X]
        samples = (part.sample if isinstance(part, Table) else as_frame(part) for part in parts)
        frames = [frame for frame in samples if frame is not None]
        if not frames:
            self._keep((), max(check_matrix(part).shape[1] for part in parts))
            return {}
        guesses = self._guess([_by_name(frame, self.drop) for frame in frames], lone=is_column(X))
        columns = tuple(_with_conventions(guesses, self.assume))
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
        mostly_zero = sum(len(c.features) for c in self.used if isinstance(c, Category | Text))
        cells = mostly_zero * sum(map(len, parts))
        self.is_sparse_ = words > MAX_DENSE_COLUMNS or cells > _MAX_DENSE_CELLS
        return {column.name: readings for column, readings in guesses if readings}

    def transform(self, X: Any) -> Matrix:
        return self.encode(X).X

    def encode(self, X: Any, fitted: Readings | None = None) -> Encoded:
        """All rows. Those of a large file become a :class:`.StoredMatrix`."""
        levels: list[Ints] = []

        def matrices() -> Iterator[Matrix]:
            for batch in self.batches(X, fitted):
                if batch.levels is not None:
                    levels.append(batch.levels)
                yield batch.X

        if isinstance(X, Files) and any(getattr(part, "is_large", False) for part in X.values()):
            width = len(self.get_feature_names_out())
            matrix: Matrix = StoredMatrix(matrices(), width, self.is_sparse_)
        else:
            first, *others = matrices()
            stack = sparse.vstack if sparse.issparse(first) else np.vstack
            matrix = stack([first, *others]) if others else first
        return Encoded(matrix, np.concatenate(levels) if levels else None)

    def batches(self, X: Any, fitted: Readings | None = None) -> Iterator[Encoded]:
        """The rows in their order. ``fitted`` is for the rows that :meth:`learn` was given."""
        for at, (path, part) in enumerate(X.items() if isinstance(X, Files) else [(None, X)]):
            if path and sparse.issparse(part):
                with about(path):
                    part = self._resized(part)
            if not self.columns_ and not isinstance(part, Table) and as_frame(part) is None:
                matrix = check_matrix(part)
                self._check_width(matrix.shape[1])
                yield Encoded(matrix, None)
            else:
                own = None if fitted is None else {name: each[at] for name, each in fitted.items()}
                yield from self._table_batches(path, part, own)

    def _table_batches(
        self, path: Path | None, table: Any, fitted: dict[str, Reading] | None
    ) -> Iterator[Encoded]:
        is_large = isinstance(table, Table) and table.is_large
        with about(path):
            sample = self._cells(table.sample if isinstance(table, Table) else table)
            values = Values(self.used or [Number(name) for name in sample], self.assume)
            if is_large:
                values.settle(sample, fitted)
                batches = progress(table.batches(), "Encoding", table.n_batches)
                read: Iterable[dict[str, Any]] = map(values.read, map(self._cells, batches))
            else:
                read = [values.read(sample, fitted)]
        release_pages()
        encode = partial(self._encoded, values.columns, compact=is_large)
        encoded = thread_stream(encode, read, self.n_jobs if is_large else 1)
        # The caller's own warnings, between two batches, are not about the file.
        while True:
            with about(path):
                if (batch := next(encoded, None)) is None:
                    values.finish(is_fitted_file=fitted is not None)
                    return
            yield batch

    def _encoded(self, columns: list[Used], values: dict[str, Any], compact: bool) -> Encoded:
        """With ``compact``, categories or text make the matrix sparse, whatever ``is_sparse_``."""
        blocks = [column.encode(values[column.name]) for column in columns]
        if self.is_sparse_ or (compact and any(map(sparse.issparse, blocks))):
            X = side_by_side(blocks)
        else:
            # In two steps, since NumPy is slow to write thin columns into long rows.
            groups = (blocks[at : at + 64] for at in range(0, len(blocks), 64))
            X = np.hstack([np.hstack([*map(dense, group)]) for group in groups])
        levels, first = [], 1
        for column in self.many_valued:
            places = column.numbers(values[column.name])
            levels.append(np.where(places < 0, 0, first + places).astype(np.int32))
            first += len(column.counts)
        return Encoded(X, np.column_stack(levels) if levels else None)

    def get_feature_names_out(self) -> np.ndarray:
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
        """How many different codes :attr:`Encoded.levels` can hold."""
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

    def with_columns(self, changed: Collection[Column]) -> Self:
        """A copy that has these columns in place of those of the same names."""
        other, by_name = copy(self), {column.name: column for column in changed}
        other.columns_ = tuple(by_name.get(column.name, column) for column in self.columns_)
        return other

    def to_dict(self) -> dict[str, Any]:
        columns = [{"kind": column.kind, **asdict(column)} for column in self.columns_]
        return {"columns": columns, "is_sparse": self.is_sparse_, "numeric": self.takes_arrays_}

    @classmethod
    def from_dict(cls, stored: dict[str, Any], n_features: int) -> Self:
        """The encoder of ``to_dict``, which must give ``n_features`` features."""
        columns = tuple(
            KINDS[each["kind"]](**{k: v for k, v in each.items() if k != "kind"})
            for each in stored.get("columns", ())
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

    def _guess(
        self, tables: list[dict[str, pd.Series]], lone: bool
    ) -> list[tuple[Column, list[Reading]]]:
        names, matchers = list(tables[0]), [*map(matcher, tables)]
        for table in tables[1:]:
            names += [name for name in table if matchers[0](name) is None]
        text, drop, category = (
            {find_column(name, names) for name in asked}
            for asked in (self.text, self.drop, self.category)
        )
        if both := text & category:
            raise InputError(f"{quote_all(both)} cannot be both free text and a category.")
        # A column that is passed alone is text if it holds phrases, however short.
        if lone and matching(tables[0][names[0]], r"(?s).*\pL \pL.*").mean() > 0.5:
            text = set(names)

        guesses: list[tuple[Column, list[Reading]]] = []
        for name in names:
            parts = [t[found] for t, m in zip(tables, matchers, strict=True) if (found := m(name))]
            if name in drop:
                guesses.append((LeftOut(name, DROPPED), []))
            elif len(parts) < len(tables):
                guesses.append((LeftOut(name, "in one file only"), []))
            elif name in text or name in category:
                guesses.append(((as_text if name in text else as_category)(name, parts), []))
            else:
                guesses.append(guess(name, parts))
        return guesses

    def _cells(self, X: Any) -> dict[str, pd.Series]:
        """The cells of each fitted column."""
        frame = as_frame(X)
        if frame is None and not self.takes_arrays_:
            raise InputError("The model was fitted on categories or text: pass a DataFrame.")
        names = [column.name for column in self.columns_]
        table = _by_name(pd.DataFrame(dense(check_matrix(X))) if frame is None else frame, names)
        names, unnamed, match = names or list(table), frame is None or is_column(X), matcher(table)
        found = {column.name: match(column.name) for column in self.used}
        absent = [name for name, own in found.items() if own is None]
        if not found or (absent and (unnamed or _positions(len(table)) in (names, list(table)))):
            self._check_width(len(table))
            return dict(zip(names, table.values(), strict=True))
        if absent:
            raise InputError(
                f"The table lacks columns that were fitted: {quote_all(absent)}. "
                f"Its columns are {quote_all(table, most=20)}. Add or rename them."
            )
        return {name: table[own] for name, own in found.items() if own}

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


def _by_name(frame: pd.DataFrame, kept: Collection[str]) -> dict[str, pd.Series]:
    frame = flattened(frame, kept)
    names = distinct_names([str(name) or "(unnamed)" for name in frame.columns], ())
    return dict(frame.set_axis(names, axis="columns").items())


def _with_conventions(
    guesses: list[tuple[Column, list[Reading]]], assume: Collection[str]
) -> Iterable[Column]:
    """Give each column the notation that its cells show, or else ``assume``, or other columns."""
    anywhere = {name for _, readings in guesses for reading in readings for name in reading.shown}
    for column, readings in guesses:
        if isinstance(column, Number | Date):
            own = {name for reading in readings for name in reading.shown}
            column = column.learn(readings, readings[0].choose(own, assume, anywhere))
        yield column
