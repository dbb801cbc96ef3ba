"""From a user's files and the names of their columns to the data object."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from puprior.base.arrays import Floats, Ints, Mask
from puprior.base.checks import check_labels
from puprior.base.errors import InputError, about
from puprior.data.columns.cells import (
    as_given,
    find_column,
    first_cell,
    match_column,
    matcher,
    warn,
)
from puprior.data.columns.guessing import guess, typed
from puprior.data.columns.ids import groups_of, read_ids
from puprior.data.columns.kinds import Date, LeftOut, Number
from puprior.data.columns.labels import read_labels
from puprior.data.columns.numbers import read_numbers
from puprior.data.encoder import Encoder, Files
from puprior.data.groups import joined
from puprior.data.ledger import Ledger
from puprior.data.object import Data
from puprior.data.table import Table
from puprior.files.id_lists import id_column, listed_rows
from puprior.files.matrices import SVMLIGHT_LABEL
from puprior.files.own_columns import WRITTEN, own_columns, unescaped
from puprior.files.reading import Forms, read_table
from puprior.files.references import DETAILS, RECORD, are_references
from puprior.files.repeats import without_known_papers
from puprior.inputs import Inputs, read_checks, read_data, with_bias, with_weights
from puprior.scoring.ranking import Ranking


@dataclass(frozen=True)
class Source:
    """One file with a ``label`` column, or a file of positives and one of unlabeled rows.

    The file of positives may be just a list of IDs, which names rows of the other.

    With ``score``, that column stands for the features and no other is encoded. Rows that
    share a ``group`` or an ``id`` belong together. ``bias`` names the columns that labeling
    depends on, or is ``("auto",)``. ``checked`` and ``weight`` name the columns of those.
    """

    files: tuple[Path, ...]
    label: str | None = None
    positive: tuple[str, ...] = ()
    id: str | None = None
    drop: tuple[str, ...] = ()
    text: tuple[str, ...] = ()
    score: str | None = None
    group: str | None = None
    bias: tuple[str, ...] = ()
    checked: str | None = None
    category: tuple[str, ...] = ()
    weight: str | None = None

    @property
    def roles(self) -> dict[str, str]:
        """The columns that every file must have, and that are no features."""
        named = {"label": self.label, "ID": self.id, "group": self.group, "score": self.score}
        return {role: name for role, name in (named | {"weight": self.weight}).items() if name}

    @property
    def named(self) -> list[str]:
        """All columns that the user has named."""
        others = [*self.text, *self.category, *self.drop, *filter(None, [self.checked])]
        return [*self.roles.values(), *others]


@dataclass(frozen=True, eq=False)
class Loaded:
    """The rows of a :class:`Source`, file after file: as they were written, and as data."""

    source: Source
    tables: list[Table]
    inputs: Inputs
    conventions: Collection[str] = ()

    @property
    def data(self) -> Data:
        return self.inputs.data

    def places(self, rows: Ints) -> Ints:
        """The rows' places among the data rows of their files, from 1."""
        return rows + 1 - len(self.tables[0]) * (rows >= len(self.tables[0]))

    @cached_property
    def names(self) -> list[str]:
        """The columns of all files, with the ID first."""
        first, match = list(self.tables[0].names), matcher(self.tables[0].names)
        others = [name for table in self.tables[1:] for name in table.names if not match(name)]
        ahead = [find_column(self.source.id, first)] if self.source.id else []
        return ahead + [name for name in first + others if name not in ahead]

    def column(self, name: str) -> pd.Series:
        """A column of all rows, missing where a file lacks it."""
        name = find_column(name, self.names)
        if len(self.tables) == 1:
            return self.tables[0].column(name)
        parts = (
            as_given(table.column(own)) if own else as_given(pd.Series([None] * len(table)))
            for table in self.tables
            for own in [match_column(name, table.names)]
        )
        return pd.concat(parts).rename(name)

    def values(self, name: str) -> pd.Series:
        """As :meth:`column`, with numbers, dates and categories read as they are for features."""
        column, encoder = self.column(name), self.data.encoder
        parsed = [c for c in (encoder.used if encoder else ()) if isinstance(c, Number | Date)]
        fitted = [c.convention for c in parsed if c.name == column.name]
        hints = self.conventions, fitted, [c.convention for c in parsed]
        values = typed(column, len(self.tables[0]), *hints)
        are_codes = match_column(str(column.name), self.source.category)
        return values.astype("category") if are_codes and values.dtype.kind in "iu" else values

    def take(self, rows: Ints) -> pd.DataFrame:
        """The cells of these rows, as the files gave them."""
        files, places = rows >= len(self.tables[0]), self.places(rows) - 1
        parts = [self._unified(t.take(places[files == at])) for at, t in enumerate(self.tables)]
        return pd.concat(parts).iloc[files.argsort(kind="stable").argsort()]

    def batches(self) -> Iterator[pd.DataFrame]:
        """The cells of all rows, in order."""
        return (self._unified(frame) for table in self.tables for frame in table.batches())

    def _unified(self, frame: pd.DataFrame) -> pd.DataFrame:
        if len(self.tables) == 1:
            return frame if list(frame.columns) == self.names else frame[self.names]
        match, absent = matcher(frame.columns), pd.Series(None, frame.index, object)
        cells = {name: frame[own] if (own := match(name)) else absent for name in self.names}
        return pd.DataFrame({name: as_given(column).array for name, column in cells.items()})


def load(source: Source, forms: Forms) -> Loaded:
    """Read the files, find the labels, and encode the other columns or read the score."""
    files, listed = _read_files(source, forms)
    tables, features = list(files.values()), Files()
    if not source.id and all(map(are_references, tables)):
        source = replace(source, id=RECORD)
    roles, aside = source.roles, _set_aside(source, tables)
    for path, table in files.items():
        with about(path):
            taken = [find_column(name, table.names) for name in roles.values()]
        # The ID may serve as the group too.
        naming = {name for role, name in zip(roles, taken, strict=True) if role in ("ID", "group")}
        if len(set(taken)) < len(naming) + len(roles.keys() - {"ID", "group"}):
            raise InputError(
                "The label, the ID or group, the score and the weight must all differ."
            )
        checks = source.checked and match_column(source.checked, table.names)
        if checks in taken:
            raise InputError(
                "The checks need a column of their own, apart from label, ID and score."
            )
        unused = filter(None, [checks, *map(matcher(table.names), aside)])
        features[path] = table.features(without=[*taken, *unused])
    labeled = _labels(source, tables) if listed is None else listed

    ranking = None
    if source.score:
        scores = [_numbers(path, table, source.score, forms) for path, table in files.items()]
        ranking = Ranking.of(np.concatenate(scores))
        data = Data(None, check_labels(labeled, len(labeled)))
    else:
        _check_features(source, features)
        # The label and the ID are left out already, so dropping them too is no mistake.
        drop = [name for name in source.drop if not match_column(name, list(roles.values()))]
        encoder = Encoder(source.text, drop, forms.conventions, source.category, forms.jobs)
        data = read_data(features, labeled, encoder)
    found = [(find_column(name, tables[0].names), role, "") for role, name in roles.items()]
    found += [(name, LeftOut.kind, why) for name, why in aside.items()]
    groups = joined(_groups(tables, source.id), _groups(tables, source.group))
    data = _with_bias(replace(data, groups=groups, roles=found), source, files, forms)
    if source.weight:
        weights = [_numbers(path, table, source.weight, forms) for path, table in files.items()]
        data = with_weights(data, np.concatenate(weights))
    rows = Loaded(source, tables, Inputs(data, ranking=ranking), forms.conventions)
    if not source.checked:
        return rows
    # With two files, only that of the unlabeled rows needs the column.
    checks = rows.column(source.checked)
    data = replace(data, roles=[*found, (str(checks.name), "checks", "")])
    return replace(rows, inputs=Inputs(data, Ledger.of(read_checks(checks, labeled)), ranking))


def _with_bias(data: Data, source: Source, files: dict[Path, Table], forms: Forms) -> Data:
    """A cause need not be a feature, so it is read from the files' own columns."""
    data = with_bias(data, "auto") if "auto" in source.bias else data
    names = tuple(name for name in source.bias if name != "auto")
    if not names:
        return data
    if all(table.sparse is not None for table in files.values()):
        return with_bias(data, [int(name) if name.isdecimal() else name for name in names], data.X)
    return with_bias(data, names, Files(files), forms.conventions, source.category)


def _read_files(source: Source, forms: Forms) -> tuple[dict[Path, Table], Mask | None]:
    """The tables; and the known positives, if a list of IDs names them."""
    path, other = source.files[0], source.files[-1]
    table = unescaped(read_table(other, source.named, forms, source.id, source.label))
    if len(source.files) == 1:
        return {other: table}, None
    with about(other):
        ids = _ids(table, source.id) if source.id and len(table.names) > 1 else None
    known = unescaped(read_table(path, source.named, replace(forms, ids=ids), source.id))
    if ids is not None and (column := id_column(known.names, table.names, ids.name, source.drop)):
        return {other: table}, listed_rows(known.column(column), ids, path, other)
    if len(known.names) == 1 < len(table.names):
        # A feature that the other file has too is no list of IDs, unless it looks like one.
        own = match_column(known.names[0], table.names)
        if not own or isinstance(guess(own, [table.sample[own]])[0], LeftOut):
            raise InputError(
                f"{path} has only one column. If it lists the IDs of rows in {other}, name their "
                "column there with --id. Otherwise give both files the same columns."
            )
    if are_references(known) and are_references(table):
        with about(other):
            known, table = without_known_papers(known, table)
    return {path: known, other: table}, None


def _set_aside(source: Source, tables: list[Table]) -> dict[str, str]:
    """The columns that are no features unless the user names them, each with the reason."""
    aside: dict[str, str] = {}
    for table in tables:
        aside |= dict.fromkeys(own_columns(table.sample), WRITTEN)
        if are_references(table):
            aside |= dict.fromkeys([RECORD, *DETAILS], "written differently by each database")
    named = {match_column(name, table.names) for name in source.named for table in tables}
    return {name: why for name, why in aside.items() if name not in named}


def _labels(source: Source, tables: list[Table]) -> Mask:
    if len(tables) == 2:
        if source.id:
            known, rest = (_ids(table, source.id) for table in tables)
            if shared := int(rest.isin(known[known != ""]).sum()):
                warn(
                    f"{shared:,} unlabeled rows have the ID of a known positive, and count among "
                    "the hidden positives. If they are the same rows, remove them from that file."
                )
        return np.repeat([True, False], [len(table) for table in tables])
    (table,) = tables
    label = source.label or (SVMLIGHT_LABEL if table.sparse is not None else None)
    with about(source.files[0]):
        if label is None or table.sample.empty:
            raise InputError(
                "Name the column that marks the known positives with --label, "
                "or pass two files with --positives and --unlabeled."
            )
        return read_labels(table.column(find_column(label, table.names)), source.positive)


def _ids(table: Table, name: str) -> pd.Series:
    return read_ids(table.column(find_column(name, table.names)))


def _groups(tables: list[Table], name: str | None) -> Ints | None:
    return groups_of(pd.concat(_ids(table, name) for table in tables)) if name else None


def _numbers(path: Path, table: Table, name: str, forms: Forms) -> Floats:
    with about(path):
        column = table.column(find_column(name, table.names))
        scores = read_numbers(column).settle(forms.conventions)
        if (absent := np.isnan(scores)).any():
            raise InputError(
                f"Column {column.name!r} has no number in {absent.sum():,} of {len(scores):,} "
                f"rows, first {first_cell(column, absent)}. Fill in those rows, or remove them."
            )
        return scores


def _check_features(source: Source, features: Files) -> None:
    names = [part.names for part in features.values() if isinstance(part, Table)]
    if 0 < len(names) < len(features):
        raise InputError("One file is a sparse matrix (SVMlight or npz): save the other so too.")
    if not names and (source.drop or source.text or source.category):
        raise InputError(
            "A sparse matrix has no named columns: leave out --drop, --text and --category."
        )
    if len({*map(len, names)}) > 1 and all(name.isdecimal() for each in names for name in each):
        raise InputError(
            f"The files have {len(names[0]):,} and {len(names[1]):,} columns, and no names to "
            "match them by. Give both the same columns in the same order."
        )
