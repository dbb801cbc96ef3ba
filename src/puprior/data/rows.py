"""The data object, and the two functions that build it at the public boundary."""

import logging
import warnings
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from puprior.base.arrays import Floats, Ints, Mask, Matrix
from puprior.base.checks import check_labels, check_matrix, check_scores
from puprior.base.errors import IN_COMMAND, EstimateWarning, InputError
from puprior.data.causes import Cause, read_causes
from puprior.data.encoder import Encoder
from puprior.data.frames import aligned, index_of
from puprior.data.groups import numbered, read_groups
from puprior.tables.cells import quote_all
from puprior.tables.guessing import IDENTIFIER


@dataclass(frozen=True, eq=False)
class Data:
    """Checked rows. They hold no true labels and no data set name.

    Attributes
    ----------
    X : array or CSR matrix of shape (n_rows, n_features), or None
        The features. They may hold NaN.
    labeled : shape (n_rows,)
        True for the labeled positives.
    scores : shape (n_rows, n_models), or None
        The caller's own out-of-sample scores, which stand in for those of the built-in models.
    groups : shape (n_rows,), or None
        The groups that the caller named, numbered as in :mod:`.groups`.
    levels : shape (n_rows, n_categories), or None
        The values of the categories that have many; see :meth:`.Encoder.level_numbers`.
    weights : shape (n_rows,), or None
        How much the caller wants each row to count within its side.
    causes, seeks_causes
        What the caller says that labeling depends on, and whether to search for that.
    index
        The caller's pandas index, if there was one.
    encoder
        What made ``X``. It knows the names of the features.
    group_names
        The caller's columns that hold the groups, and which no model may see.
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
        names = "X", "labeled", "scores", "levels", "weights", "index"
        fields = {name: getattr(self, name) for name in names}
        taken = {name: value[rows] for name, value in fields.items() if value is not None}
        if self.groups is not None:
            taken["groups"] = numbered(self.groups[rows])
        return replace(self, causes=[cause.take(rows) for cause in self.causes], **taken)

    def with_bias(self, bias: Any, X: Any = None, assume: Collection[str] = ()) -> Self:
        """These rows with the public argument ``bias``, which may name columns of ``X``."""
        if bias is None:
            return self
        if isinstance(bias, str) and bias == "auto":
            return replace(self, seeks_causes=True)
        return replace(self, causes=read_causes(bias, X, len(self.labeled), self.index, assume))

    @property
    def is_biased(self) -> bool:
        """Whether the caller wants biased labels allowed for."""
        return bool(self.causes) or self.seeks_causes


def read_data(
    X: Any, s: Any, groups: Any = None, *, encoder: Encoder | None = None, distances: bool = False
) -> Data:
    """Encode ``X`` and check ``s``. Rows that the command has read already pass as they are.

    ``distances`` says that ``X`` holds distances, whose rows need not match those of ``s``.
    """
    if isinstance(X, Data):
        return X
    if distances:
        labeled = check_labels(s, np.size(s))
        return Data(check_matrix(X), labeled, groups=read_groups(groups, labeled)[0])
    groups, holding = read_groups(groups, X)
    encoder, index = encoder or Encoder(drop=[*map(str, holding)]), index_of(X)
    matrix = encoder.fit_transform(X)
    labeled = check_labels(aligned(s, index, "s"), matrix.shape[0])
    ids = [name for name, _, note in encoder.treatments if note == IDENTIFIER]
    if ids and not IN_COMMAND.get():
        logging.getLogger("puprior").warning("Left out %s: %s.", quote_all(ids), IDENTIFIER)
    return Data(matrix, labeled, None, groups, encoder.level_numbers(X), index, encoder, holding)


def read_for_model(X: Any, s: Any, groups: Any = None) -> Data:
    """As :func:`read_data`, for the caller's own model, which may take what the encoder cannot."""
    with suppress(InputError), warnings.catch_warnings(action="ignore", category=EstimateWarning):
        return read_data(X, s, groups)
    n_rows = X.shape[0] if hasattr(X, "shape") else len(X)
    labeled = check_labels(aligned(s, index_of(X), "s"), n_rows)
    groups, holding = read_groups(groups, X)
    return Data(None, labeled, groups=groups, index=index_of(X), group_names=holding)


def read_scores(
    scores: Any, s: Any, groups: Any = None, *, several: bool = False, lenient: bool = False
) -> Data:
    """Check one score a row; with ``several``, there may be a column for each of many models."""
    if isinstance(scores, Data):
        return scores
    columns = np.asarray(scores).T if several and np.ndim(scores) == 2 else [scores]
    values, index = np.column_stack([*map(check_scores, columns)]), index_of(scores)
    labeled = check_labels(aligned(s, index, "s", lenient), len(values), "scores")
    return Data(None, labeled, values, read_groups(groups, scores)[0], index=index)
