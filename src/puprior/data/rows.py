"""Building the data object at the public boundary."""

import logging
import warnings
from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from puprior.base.arrays import Ints
from puprior.base.checks import check_labels, check_matrix, check_scores
from puprior.base.errors import IN_COMMAND, EstimateWarning, InputError
from puprior.data.causes import read_causes
from puprior.data.columns.cells import first_cell, quote_all, warn
from puprior.data.columns.guessing import IDENTIFIER
from puprior.data.columns.labels import read_outcomes
from puprior.data.encoder import Encoder
from puprior.data.frames import aligned, index_of, read_column
from puprior.data.groups import read_groups
from puprior.data.object import Data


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
        return with_checks(Data(check_matrix(X), labeled, groups=groups), checks)
    groups, checks, holding = _beside_features(X, groups, checked)
    encoder, index = encoder or Encoder(drop=[*map(str, holding)]), index_of(X)
    matrix, levels = encoder.fit(X).encode(X, is_fitted=True)
    labeled = check_labels(aligned(s, index, "s"), matrix.shape[0])
    ids = [name for name, _, note in encoder.treatments if note == IDENTIFIER]
    if ids and not IN_COMMAND.get():
        logging.getLogger("puprior").warning("Left out %s: %s.", quote_all(ids), IDENTIFIER)
    data = Data(matrix, labeled, None, groups, levels, index, encoder, holding, table=X)
    return with_checks(data, checks)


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
    return with_checks(replace(data, groups=groups, group_names=holding), checks)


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
    return with_checks(Data(None, labeled, values, groups, index=index, table=scores), checks)


def _beside_features(
    X: Any, groups: Any, checked: Any
) -> tuple[Ints | None, pd.Series | None, list[Any]]:
    """The groups, the column of checks, and the columns of ``X`` that hold either."""
    groups, holding = read_groups(groups, X)
    checks, also = (None, []) if checked is None else read_column(checked, X, "checked")
    return groups, checks, holding + also


def with_bias(
    data: Data,
    bias: Any,
    X: Any = None,
    assume: Collection[str] = (),
    category: Collection[str] = (),
) -> Data:
    """The rows with the public argument ``bias``, which may name columns of ``X``."""
    if bias is None:
        return data
    if isinstance(bias, str) and bias == "auto":
        return replace(data, seeks_causes=True)
    causes = read_causes(bias, X, len(data.labeled), data.index, assume, category)
    return replace(data, causes=causes)


def with_checks(data: Data, column: pd.Series | None) -> Data:
    """The rows with the outcomes in ``column``. Those of labeled rows add nothing."""
    if column is None:
        return data
    outcomes = read_outcomes(column)
    if (cleared := data.labeled & (outcomes == 0)).any():
        raise InputError(
            f"{cleared.sum():,} known positives have the outcome 0 in {column.name!r}, first "
            f"{first_cell(column, cleared)}. Leave rows that were not checked empty, and take "
            "the label off any that proved negative."
        )
    if 0 < (both := (outcomes[data.labeled] == 1).sum()) < data.labeled.sum():
        warn(
            f"{both:,} rows are both known positives and checked, and count as known. If they "
            "were found by checking, take their label off: they are not typical positives, and "
            "make the estimate far too low."
        )
    outcomes = np.where(data.labeled, np.nan, outcomes)
    return data if np.isnan(outcomes).all() else replace(data, checked=outcomes)
