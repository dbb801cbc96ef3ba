"""From a user's files and the names of their columns to features and labels."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from puprior.base.arrays import Floats, Mask, Matrix
from puprior.base.errors import InputError
from puprior.tables.cells import as_given, find_column, first_cell, levels, match_column, warn
from puprior.tables.encoding import Encoder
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

    With ``score``, that column stands for the features and no other is encoded.
    """

    files: tuple[Path, ...]
    label: str | None = None
    positive: tuple[str, ...] = ()
    id: str | None = None
    drop: tuple[str, ...] = ()
    text: tuple[str, ...] = ()
    score: str | None = None


@dataclass(frozen=True)
class Features:
    """How a table becomes a matrix: through an encoder, or as a sparse matrix of a fixed width."""

    encoder: Encoder | None = None
    width: int = 0

    @property
    def columns(self) -> list[str]:
        return [column.name for column in self.encoder.used] if self.encoder else []

    def matrix(self, table: Table, forms: Forms) -> Matrix:
        if self.encoder:
            return self.encoder.transform(table.frame, assume=forms.conventions)
        if table.sparse is None:
            raise InputError(
                "The other file is a sparse matrix (SVMlight or npz): pass one here too."
            )
        if table.sparse.shape[1] > self.width:
            warn(f"Features after number {self.width - 1:,} were not fitted, and are ignored.")
        matrix = table.sparse.copy()
        matrix.resize(matrix.shape[0], self.width)
        return matrix

    def to_dict(self) -> dict[str, Any]:
        return {"encoder": self.encoder and self.encoder.to_dict(), "width": self.width}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        if not {"encoder", "width"} <= stored.keys():
            raise InputError("It does not say how to encode columns. Make it with 'puprior fit'.")
        return cls(stored["encoder"] and Encoder.from_dict(stored["encoder"]), stored["width"])


@dataclass(frozen=True, eq=False)
class Rows:
    """The rows of a :class:`Source`, file after file.

    Attributes
    ----------
    X
        The feature matrix, or the vector of scores if the source names a score.
    """

    source: Source
    tables: list[Table]
    X: Matrix
    labeled: Mask
    features: Features = Features()

    @property
    def names(self) -> tuple[str, ...] | None:
        return self.features.encoder.names if self.features.encoder else None

    @property
    def sources(self) -> tuple[str, ...] | None:
        return self.features.encoder.sources if self.features.encoder else None

    @property
    def treatments(self) -> list[tuple[str, str, str]]:
        """Name, kind and a note for each column that had a part."""
        roles = {"label": self.source.label, "ID": self.source.id, "score": self.source.score}
        names = self.tables[0].frame.columns
        given = [(find_column(name, names), role, "") for role, name in roles.items() if name]
        return given + (self.features.encoder.treatments if self.features.encoder else [])

    @property
    def frame(self) -> pd.DataFrame:
        """All cells as the files gave them, with the ID first."""
        first, *others = (table.frame for table in self.tables)
        if others:
            names = {name: match_column(name, first.columns) or name for name in others[0]}
            both = (first, others[0].rename(columns=names))
            first = pd.concat([frame.apply(as_given) for frame in both])
        ahead = [find_column(self.source.id, first.columns)] if self.source.id else []
        return first[ahead + [name for name in first if name not in ahead]]


def load(source: Source, forms: Forms) -> Rows:
    """Read and encode the files. Two files share one encoding, but each has its own notation."""
    roles = [name for name in (source.label, source.id, source.score) if name]
    tables = [forms.read(path, [*roles, *source.text, *source.drop]) for path in source.files]
    files = list(zip(source.files, tables, strict=True))
    plain = []
    for path, table in files:
        with about(path):
            taken = [find_column(name, table.frame.columns) for name in roles]
        if len(set(taken)) < len(taken):
            raise InputError("The label, the ID and the score must be different columns.")
        plain.append(table.frame.drop(columns=taken))
    labeled = _labels(source, tables)

    if source.score:
        scores = [_scores(path, table, source.score, forms) for path, table in files]
        return Rows(source, tables, np.concatenate(scores), labeled)
    features = _learn(source, tables, plain, forms)
    parts = []
    for path, table in files:
        with about(path):
            parts.append(features.matrix(table, forms))
    X = sparse.vstack(parts, format="csr") if sparse.issparse(parts[0]) else np.concatenate(parts)
    return Rows(source, tables, X, labeled, features)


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


def _learn(
    source: Source, tables: list[Table], plain: list[pd.DataFrame], forms: Forms
) -> Features:
    if widths := [table.sparse.shape[1] for table in tables if table.sparse is not None]:
        if source.drop or source.text:
            raise InputError("A sparse matrix has no named columns: leave out --drop and --text.")
        return Features(width=max(widths))
    if all(name.isdecimal() for frame in plain for name in frame):
        widths = [frame.shape[1] for frame in plain]
        if len(set(widths)) > 1:
            raise InputError(
                f"The files have {widths[0]:,} and {widths[1]:,} columns, and no names to match "
                "them by. Give both the same columns in the same order."
            )
    # The label and the ID are left out already, so dropping them too is no mistake.
    drop = [
        name
        for name in source.drop
        if not match_column(name, [role for role in (source.label, source.id) if role])
    ]
    return Features(Encoder.fit(*plain, text=source.text, drop=drop, assume=forms.conventions))
