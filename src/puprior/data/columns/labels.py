"""Which rows a label column marks as known positives."""

from collections.abc import Collection

import pandas as pd

from puprior.base.arrays import Mask
from puprior.base.errors import InputError
from puprior.data.columns.cells import NO, YES, levels, matching, quote_all, warn
from puprior.data.columns.numbers import read_numbers

_NUMERAL = "[-+\N{MINUS SIGN}]?[0-9.,]+(?:e[-+]?[0-9]+)?"
POSITIVE = {*YES, "x", "+", "p", "pos", "positive", "\N{CHECK MARK}", "\N{HEAVY CHECK MARK}"}
UNLABELED = {"", "u", "unknown", "unlabeled", "unlabelled"}
NEGATIVE = {*NO, "-1", "neg", "negative"}


def read_labels(column: pd.Series, positive: Collection[str] = ()) -> Mask:
    """The mask of known positives: the rows with a ``positive`` value, or with an obvious one.

    A value is obvious if it is 1, yes or the like, or if it is the only one besides blanks.
    """
    cells = canonical(column)
    found = cells.value_counts().index.tolist()
    holds = f"Column {column.name!r} holds {quote_all(value or '(blank)' for value in found)}"
    if positive:
        marks = set(canonical(pd.Series(list(positive), dtype=object)))
        if absent := sorted(marks.difference(found)):
            raise InputError(f"{holds}, but not {quote_all(absent)}. Pass another --positive.")
    else:
        marks = _obvious_marks(set(found), holds)
    labeled = cells.isin(marks).to_numpy(bool)
    if not labeled.any():
        raise InputError(f"{holds}, so no row is a known positive. Mark those rows with 1.")
    if labeled.all():
        raise InputError(
            f"{holds}, so every row is a known positive. Add the unlabeled rows, marked with 0."
        )
    return labeled


def canonical(column: pd.Series) -> pd.Series:
    """As ``levels``, and with one spelling of each whole number: +1, 1.00 and 1e0 are 1."""
    cells = levels(column)
    distinct = pd.Series(cells.unique())
    numeric = distinct[matching(distinct, _NUMERAL)]
    values = read_numbers(numeric).values
    whole = {text: f"{v + 0:.0f}" for text, v in zip(numeric, values, strict=True) if v % 1 == 0}
    return cells.map(whole).fillna(cells) if whole else cells


def _obvious_marks(found: set[str], holds: str) -> set[str]:
    marks = found - UNLABELED - NEGATIVE
    negatives = found & NEGATIVE
    one_mark = len(marks) == 1 and not negatives
    if not (one_mark or marks <= POSITIVE) or {"0", "-1"} <= found:
        raise InputError(
            f"{holds}. Say which value marks the known positives with --positive; "
            "all other rows then count as unlabeled."
        )
    if marks and negatives and found & UNLABELED:
        warn(f"{holds}. All rows but those with {quote_all(sorted(marks))} count as unlabeled.")
    return marks
