"""From the arguments of a public function to what the pipeline takes. All is checked here, once."""

import logging
import warnings
from collections.abc import Collection
from dataclasses import replace
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from puprior.base.arrays import Floats, Mask
from puprior.base.checks import check_labels, check_matrix, check_scores, check_weights
from puprior.base.errors import IN_COMMAND, EstimateWarning, InputError, advice
from puprior.base.spool import release_memory
from puprior.data.causes import read_causes
from puprior.data.columns.answers import read_outcomes
from puprior.data.columns.cells import first_cell, quote_all, warn
from puprior.data.columns.guessing import IDENTIFIER
from puprior.data.columns.ids import groups_of, read_ids
from puprior.data.encoder import Encoder
from puprior.data.frames import aligned, check_computed, index_of, read_column
from puprior.data.ledger import Ledger
from puprior.data.object import Data
from puprior.scoring.ranking import Ranking

Holds = Literal["features", "rows for a model", "score", "scores", "distances"]
"""What ``X`` is. The caller's own model may take rows that the encoder cannot."""


class Inputs(NamedTuple):
    """``ranking`` is None unless the scores are known already."""

    data: Data
    ledger: Ledger = Ledger()
    ranking: Ranking | None = None


def read_inputs(
    X: Any,
    s: Any,
    holds: Holds = "features",
    groups: Any = None,
    checked: Any = None,
    bias: Any = None,
    sample_weight: Any = None,
    lenient: bool = False,
) -> Inputs:
    """An ``X`` that the command has read already passes as it is.

    With ``lenient``, an index of ``s`` that may or may not name the rows only draws a warning.
    """
    if isinstance(X, Inputs):
        return X
    check_computed(X)
    # A matrix of distances need not have a line for every row.
    rows = np.zeros(np.size(s)) if holds == "distances" else X
    named = {"groups": groups, "checked": checked}
    named |= {"sample_weight": sample_weight} if isinstance(sample_weight, str) else {}
    columns = {name: read_column(v, rows, name) for name, v in named.items() if v is not None}
    withheld = [title for _, titles in columns.values() for title in titles]

    ranking = None
    if holds in ("score", "scores"):
        several = np.asarray(X).T if holds == "scores" and np.ndim(X) == 2 else [X]
        ranking = Ranking.of(np.column_stack([*map(check_scores, several)]))
        s = aligned(s, index_of(X), "s", lenient)
        data = Data(None, check_labels(s, len(ranking.scores), "scores"), index=index_of(X))
    elif holds == "distances":
        data = Data(check_matrix(X), check_labels(s, len(rows)))
    else:
        read = read_data if holds == "features" else _read_for_model
        data = read(X, s, Encoder(drop=[*map(str, withheld)]))

    codes = groups_of(read_ids(columns["groups"][0])) if "groups" in columns else None
    data = replace(data, groups=codes, withheld=withheld, table=X)
    data = with_bias(data, bias, None if ranking else X)
    outcomes = np.full(len(data.labeled), np.nan)
    if "checked" in columns:
        outcomes = read_checks(columns["checked"][0], data.labeled)
    if "sample_weight" in columns:
        sample_weight = columns["sample_weight"][0].to_numpy()
    if sample_weight is not None:
        data = with_weights(data, aligned(sample_weight, data.index, "sample_weight"))
    return Inputs(data, Ledger.of(outcomes), ranking)


def read_data(X: Any, s: Any, encoder: Encoder | None = None) -> Data:
    """Encode ``X`` and check ``s``."""
    encoder, index = encoder or Encoder(), index_of(X)
    matrix, levels = encoder.encode(X, encoder.learn(X))
    release_memory()
    labeled = check_labels(aligned(s, index, "s"), matrix.shape[0])
    ids = [name for name, _, note in encoder.treatments if note == IDENTIFIER]
    if ids and not IN_COMMAND.get():
        logging.getLogger("puprior").warning("Left out %s: %s.", quote_all(ids), IDENTIFIER)
    return Data(matrix, labeled, levels=levels, index=index, encoder=encoder)


def _read_for_model(X: Any, s: Any, encoder: Encoder) -> Data:
    try:
        with warnings.catch_warnings(action="ignore", category=EstimateWarning):
            return read_data(X, s, encoder)
    except InputError:
        n_rows = X.shape[0] if hasattr(X, "shape") else len(X)
        return Data(None, check_labels(aligned(s, index_of(X), "s"), n_rows), index=index_of(X))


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


def with_weights(data: Data, weights: Any) -> Data:
    if data.is_biased:
        either = advice("sample_weight or bias", "--weight or --bias")
        raise InputError(f"Pass {either}, not both: each sets the rows' weights.")
    weights = check_weights(weights, data.labeled)
    # Weights that cannot be numbers of rows, such as those that add up to 1, give only proportions.
    if not 1 <= weights.max() <= 2**53:
        weights = weights / weights.max() / (weights / weights.max()).mean()
    return replace(data, weights=weights)


def read_checks(column: pd.Series, labeled: Mask) -> Floats:
    """The unlabeled rows' outcomes, and NaN for all other rows."""
    outcomes = read_outcomes(column)
    if (cleared := labeled & (outcomes == 0)).any():
        raise InputError(
            f"{cleared.sum():,} known positives have the outcome 0 in {column.name!r}, first "
            f"{first_cell(column, cleared)}. Leave rows that were not checked empty, and take "
            "the label off any that proved negative."
        )
    if 0 < (both := (outcomes[labeled] == 1).sum()) < labeled.sum():
        warn(
            f"{both:,} rows are both known positives and checked, and count as known. If they "
            "were found by checking, take their label off: they are not typical positives, and "
            "make the estimate far too low."
        )
    return np.where(labeled, np.nan, outcomes)
