"""The data object, and the two functions that build it at the public boundary."""

import logging
import warnings
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from puprior.base.arrays import Floats, Ints, Mask, Matrix
from puprior.base.checks import check_labels, check_matrix, check_scores
from puprior.base.errors import IN_COMMAND, EstimateWarning, InputError
from puprior.data.causes import Cause, read_causes
from puprior.data.encoder import Encoder
from puprior.data.frames import aligned, index_of, read_column
from puprior.data.groups import numbered, read_groups
from puprior.tables.cells import first_cell, quote_all, warn
from puprior.tables.guessing import IDENTIFIER
from puprior.tables.labels import read_outcomes


@dataclass(frozen=True, eq=False)
class Data:
    """Checked rows. They hold no true labels and no data set name.

    Attributes
    ----------
    X : array or CSR matrix of shape (n_rows, n_features), or None
        The features. They may hold NaN. A large file's are a :class:`.StoredMatrix`, so take rows
        of them, or go through them in :func:`.blocks`.
    labeled : shape (n_rows,)
        True for the labeled positives.
    scores : shape (n_rows, n_models), or None
        The caller's own out-of-sample scores, which stand in for those of the built-in models.
    groups : shape (n_rows,), or None
        The groups that the caller named, numbered as in :mod:`.groups`.
    levels : shape (n_rows, n_categories), or None
        The values of the categories that have many; see :class:`.Encoded`.
    weights : shape (n_rows,), or None
        How much the caller wants each row to count within its side.
    checked : shape (n_rows,), or None
        1 or 0 for the unlabeled rows whose class someone has found out, and NaN for all others.
    table
        The rows as the caller gave them, in which further columns can be looked up by name.
    causes, seeks_causes
        What the caller says that labeling depends on, and whether to search for that.
    index
        The caller's pandas index, if there was one.
    encoder
        What made ``X``. It knows the names of the features.
    group_names
        The caller's columns that hold the groups or the checks, and which no model may see.
    roles
        Name, kind and a note for the columns that are not features, such as the label.
    """

    X: Matrix | None
    labeled: Mask
    scores: Floats | None = None
    groups: Ints | None = None
    levels: Ints | None = None
    index: pd.Index | None = None
    encoder: Encoder | None = None
    group_names: Sequence[Any] = ()
    roles: Sequence[tuple[str, str, str]] = ()
    weights: Floats | None = None
    causes: Sequence[Cause] = ()
    seeks_causes: bool = False
    checked: Floats | None = None
    table: Any = None

    @property
    def names(self) -> tuple[str, ...]:
        """The name of each feature; empty for a plain matrix."""
        return self.encoder.names if self.encoder else ()

    @property
    def sources(self) -> tuple[str, ...]:
        """The caller's column that each feature came from; empty for a plain matrix."""
        return self.encoder.sources if self.encoder else ()

    @property
    def treatments(self) -> list[tuple[str, str, str]]:
        """Name, kind and a note for each of the caller's columns."""
        return [*self.roles, *(self.encoder.treatments if self.encoder else [])]

    def take(self, rows: Ints | Mask) -> Self:
        names = "X", "labeled", "scores", "levels", "weights", "checked", "index"
        fields = {name: getattr(self, name) for name in names}
        taken = {name: value[rows] for name, value in fields.items() if value is not None}
        if self.groups is not None:
            taken["groups"] = numbered(self.groups[rows])
        return replace(
            self, table=None, causes=[cause.take(rows) for cause in self.causes], **taken
        )

    def with_bias(
        self, bias: Any, X: Any = None, assume: Collection[str] = (), category: Collection[str] = ()
    ) -> Self:
        """These rows with the public argument ``bias``, which may name columns of ``X``."""
        if bias is None:
            return self
        if isinstance(bias, str) and bias == "auto":
            return replace(self, seeks_causes=True)
        causes = read_causes(bias, X, len(self.labeled), self.index, assume, category)
        return replace(self, causes=causes)

    def with_checks(self, column: pd.Series | None) -> Self:
        """These rows with the outcomes in ``column``. Those of labeled rows add nothing."""
        if column is None:
            return self
        outcomes = read_outcomes(column)
        if (cleared := self.labeled & (outcomes == 0)).any():
            raise InputError(
                f"{cleared.sum():,} known positives have the outcome 0 in {column.name!r}, first "
                f"{first_cell(column, cleared)}. Leave rows that were not checked empty, and take "
                "the label off any that proved negative."
            )
        if 0 < (both := (outcomes[self.labeled] == 1).sum()) < self.labeled.sum():
            warn(
                f"{both:,} rows are both known positives and checked, and count as known. If they "
                "were found by checking, take their label off: they are not typical positives, and "
                "make the estimate far too low."
            )
        outcomes = np.where(self.labeled, np.nan, outcomes)
        return self if np.isnan(outcomes).all() else replace(self, checked=outcomes)

    @property
    def is_biased(self) -> bool:
        """Whether the caller wants biased labels allowed for."""
        return bool(self.causes) or self.seeks_causes


def read_data(
    X: Any,
    s: Any,
    groups: Any = None,
    checked: Any = None,
    *,
    encoder: Encoder | None = None,
    distances: bool = False,
) -> Data:
    """Encode ``X`` and check ``s``. Rows that the command has read already pass as they are.

    ``distances`` says that ``X`` holds distances, whose rows need not match those of ``s``.
    """
    if isinstance(X, Data):
        return X
    if distances:
        labeled = check_labels(s, np.size(s))
        groups, checks, _ = _beside_features(labeled, groups, checked)
        return Data(check_matrix(X), labeled, groups=groups).with_checks(checks)
    groups, checks, holding = _beside_features(X, groups, checked)
    encoder, index = encoder or Encoder(drop=[*map(str, holding)]), index_of(X)
    matrix, levels = encoder.fit(X).encode(X, is_fitted=True)
    labeled = check_labels(aligned(s, index, "s"), matrix.shape[0])
    ids = [name for name, _, note in encoder.treatments if note == IDENTIFIER]
    if ids and not IN_COMMAND.get():
        logging.getLogger("puprior").warning("Left out %s: %s.", quote_all(ids), IDENTIFIER)
    data = Data(matrix, labeled, None, groups, levels, index, encoder, holding, table=X)
    return data.with_checks(checks)


def read_for_model(X: Any, s: Any, groups: Any = None, checked: Any = None) -> Data:
    """As :func:`read_data`, for the caller's own model, which may take what the encoder cannot."""
    if isinstance(X, Data):
        return X
    groups, checks, holding = _beside_features(X, groups, checked)
    try:
        with warnings.catch_warnings(action="ignore", category=EstimateWarning):
            data = read_data(X, s, encoder=Encoder(drop=[*map(str, holding)]))
    except InputError:
        n_rows = X.shape[0] if hasattr(X, "shape") else len(X)
        labeled = check_labels(aligned(s, index_of(X), "s"), n_rows)
        data = Data(None, labeled, index=index_of(X), table=X)
    return replace(data, groups=groups, group_names=holding).with_checks(checks)


def read_scores(
    scores: Any,
    s: Any,
    groups: Any = None,
    checked: Any = None,
    *,
    several: bool = False,
    lenient: bool = False,
) -> Data:
    """Check one score a row; with ``several``, there may be a column for each of many models."""
    if isinstance(scores, Data):
        return scores
    columns = np.asarray(scores).T if several and np.ndim(scores) == 2 else [scores]
    values, index = np.column_stack([*map(check_scores, columns)]), index_of(scores)
    labeled = check_labels(aligned(s, index, "s", lenient), len(values), "scores")
    groups, checks, _ = _beside_features(scores, groups, checked)
    return Data(None, labeled, values, groups, index=index, table=scores).with_checks(checks)


def _beside_features(
    X: Any, groups: Any, checked: Any
) -> tuple[Ints | None, pd.Series | None, list[Any]]:
    """The groups, the column of checks, and the columns of ``X`` that hold either."""
    groups, holding = read_groups(groups, X)
    checks, also = (None, []) if checked is None else read_column(checked, X, "checked")
    return groups, checks, holding + also
