"""From a user's files and the names of their columns to the data object."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from puprior.base.arrays import Floats, Ints, Mask
from puprior.base.errors import InputError
from puprior.data.encoder import Encoder, Files
from puprior.data.groups import joined, numbered
from puprior.data.rows import Data, read_data, read_scores
from puprior.tables.cells import as_given, find_column, first_cell, levels, match_column, warn
from puprior.tables.labels import read_labels
from puprior.tables.matrices import SVMLIGHT_LABEL
from puprior.tables.numbers import read_numbers
from puprior.tables.reading import about, read_table
from puprior.tables.table import Table


@dataclass(frozen=True)
class Forms:
    """The user's answers to what a file may leave open."""

    decimal: str | None = None
    dates: str | None = None
    encoding: str | None = None
    sheet: str | None = None

    @property
    def conventions(self) -> list[str]:
        return [convention for convention in (self.decimal, self.dates) if convention]

    def read(self, path: Path, expected: Collection[str]) -> Table:
        return read_table(path, expected=expected, sheet=self.sheet, encoding=self.encoding)


@dataclass(frozen=True)
class Source:
    """One file with a ``label`` column, or a file of positives and one of unlabeled rows.

    With ``score``, that column stands for the features and no other is encoded. Rows that
    share a ``group`` or an ``id`` belong together. ``bias`` names the columns that labeling
    depends on, or is ``("auto",)``. ``checked`` names the column of outcomes.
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


@dataclass(frozen=True, eq=False)
class Loaded:
    """The rows of a :class:`Source`, file after file: as they were written, and as data."""

    source: Source
    tables: list[Table]
    data: Data

    @property
    def places(self) -> Ints:
        """Each row's place among the data rows of its file, from 1."""
        return np.concatenate([np.arange(len(table.frame)) + 1 for table in self.tables])

    def column(self, name: str) -> pd.Series:
        return self.frame[find_column(name, self.frame.columns)]

    @cached_property
    def frame(self) -> pd.DataFrame:
        """All cells as the files gave them, with the ID first."""
        first, *others = (table.frame for table in self.tables)
        if others:
            names = {name: match_column(name, first.columns) or name for name in others[0]}
            both = (first, others[0].rename(columns=names))
            first = pd.concat([frame.apply(as_given) for frame in both])
        ahead = [find_column(self.source.id, first.columns)] if self.source.id else []
        return first[ahead + [name for name in first if name not in ahead]]


def load(source: Source, forms: Forms) -> Loaded:
    """Read the files, find the labels, and encode the other columns or read the score."""
    named = {"label": source.label, "ID": source.id, "group": source.group, "score": source.score}
    roles = {role: name for role, name in named.items() if name}
    expected = [*roles.values(), *source.text, *source.drop, *filter(None, [source.checked])]
    tables = [forms.read(path, expected) for path in source.files]
    files, features = dict(zip(source.files, tables, strict=True)), Files()
    for path, table in files.items():
        with about(path):
            taken = [find_column(name, table.frame.columns) for name in roles.values()]
        # The ID may serve as the group too.
        naming = {name for role, name in zip(roles, taken, strict=True) if role in ("ID", "group")}
        if len(set(taken)) < len(naming) + len(roles.keys() - {"ID", "group"}):
            raise InputError("The label, the ID or group, and the score must be different columns.")
        checks = source.checked and match_column(source.checked, table.frame.columns)
        if checks in taken:
            raise InputError(
                "The checks need a column of their own, apart from label, ID and score."
            )
        features[path] = table.features(without=[*taken, *filter(None, [checks])])
    labeled = _labels(source, tables)

    if source.score:
        scores = [_scores(path, table, source.score, forms) for path, table in files.items()]
        data = read_scores(np.concatenate(scores), labeled)
    else:
        _check_features(source, features)
        # The label and the ID are left out already, so dropping them too is no mistake.
        drop = [name for name in source.drop if not match_column(name, list(roles.values()))]
        data = read_data(features, labeled, encoder=Encoder(source.text, drop, forms.conventions))
    found = [(find_column(name, tables[0].frame.columns), role, "") for role, name in roles.items()]
    groups = joined(_groups(tables, source.id), _groups(tables, source.group))
    data = _with_bias(replace(data, groups=groups, roles=found), source.bias, files, forms)
    rows = Loaded(source, tables, data)
    if not source.checked:
        return rows
    # With two files, only that of the unlabeled rows needs the column.
    checks = rows.column(source.checked)
    data = replace(data.with_checks(checks), roles=[*found, (str(checks.name), "checks", "")])
    return replace(rows, data=data)


def _with_bias(data: Data, names: tuple[str, ...], files: dict[Path, Table], forms: Forms) -> Data:
    """A cause need not be a feature, so it is read from the files' own columns."""
    if "auto" in names:
        data, names = data.with_bias("auto"), tuple(name for name in names if name != "auto")
    if not names:
        return data
    if all(table.sparse is not None for table in files.values()):
        return data.with_bias([int(name) if name.isdecimal() else name for name in names], data.X)
    frames = Files({path: table.frame for path, table in files.items()})
    return data.with_bias(names, frames, forms.conventions)


def _labels(source: Source, tables: list[Table]) -> Mask:
    frames = [table.frame for table in tables]
    if len(frames) == 2:
        if source.id:
            known, rest = (levels(frame[find_column(source.id, frame.columns)]) for frame in frames)
            if shared := int(rest.isin(known[known != ""]).sum()):
                warn(
                    f"{shared:,} unlabeled rows have the ID of a known positive, and count among "
                    "the hidden positives. If they are the same rows, remove them from that file."
                )
        return np.repeat([True, False], [len(frame) for frame in frames])
    label = source.label or (SVMLIGHT_LABEL if tables[0].sparse is not None else None)
    with about(source.files[0]):
        if label is None or frames[0].empty:
            raise InputError(
                "Name the column that marks the known positives with --label, "
                "or pass two files with --positives and --unlabeled."
            )
        return read_labels(frames[0][find_column(label, frames[0].columns)], source.positive)


def _groups(tables: list[Table], name: str | None) -> Ints | None:
    if name is None:
        return None
    cells = pd.concat(levels(t.frame[find_column(name, t.frame.columns)]) for t in tables)
    return numbered(pd.factorize(cells.mask(cells == ""))[0])


def _scores(path: Path, table: Table, name: str, forms: Forms) -> Floats:
    with about(path):
        column = table.frame[find_column(name, table.frame.columns)]
        scores = read_numbers(column).settle(forms.conventions)
        if (absent := np.isnan(scores)).any():
            raise InputError(
                f"Column {column.name!r} has no number in {absent.sum():,} of {len(scores):,} "
                f"rows, first {first_cell(column, absent)}. Score those rows, or remove them."
            )
        return scores


def _check_features(source: Source, features: Files) -> None:
    frames = [part for part in features.values() if isinstance(part, pd.DataFrame)]
    widths = [frame.shape[1] for frame in frames]
    if 0 < len(frames) < len(features):
        raise InputError("One file is a sparse matrix (SVMlight or npz): save the other so too.")
    if not frames and (source.drop or source.text):
        raise InputError("A sparse matrix has no named columns: leave out --drop and --text.")
    if len(set(widths)) > 1 and all(name.isdecimal() for frame in frames for name in frame):
        raise InputError(
            f"The files have {widths[0]:,} and {widths[1]:,} columns, and no names to match "
            "them by. Give both the same columns in the same order."
        )
