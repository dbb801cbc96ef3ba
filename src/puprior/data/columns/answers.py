"""People's answers. A value that could mean two things is refused, never guessed."""

import numpy as np
import pandas as pd

from puprior.base.arrays import Floats, Mask
from puprior.base.errors import InputError
from puprior.data.columns.cells import as_given, first_cell
from puprior.data.columns.labels import NEGATIVE, POSITIVE, UNLABELED, canonical

_YES = POSITIVE - {"x"} | {"include", "included", "relevant"}
_NO = NEGATIVE - {"-1"} | {"exclude", "excluded", "irrelevant", "not relevant"}
_UNSURE = UNLABELED - {""} | {"?", "unsure", "not sure", "maybe", "unclear", "uncertain"}
_BLANK = {"", "na", "n/a", "n.a.", "<na>", "nan", "null", "\\n", "#n/a"}
"""What programs write for an empty cell."""
_DASHES = {"-", "--", "\N{EN DASH}", "\N{EM DASH}", "\N{MINUS SIGN}", "none", "nil"}
"""Some people mean "no" by these, and others "skipped"."""


def read_answers(column: pd.Series) -> tuple[Floats, Mask]:
    """From a sheet: 1, 0 or NaN for each cell, and a mask of those that say "unsure"."""
    cells = _words(column)
    is_dash = cells.isin(_DASHES).to_numpy(bool)
    if is_dash.any() and cells.isin(_NO).any():
        raise InputError(
            f"Column {column.name!r} holds {first_cell(column, is_dash)} beside "
            f"{first_cell(column, cells.isin(_NO).to_numpy(bool))}, so it may mean no or skipped. "
            "Write 0 for a negative, and unsure or nothing for a row that is not decided."
        )
    return _outcomes(column, cells, _NO | _DASHES, _BLANK), cells.isin(_UNSURE).to_numpy(bool)


def read_outcomes(column: pd.Series) -> Floats:
    """From a column of the data, in which most rows are not checked: 1, 0 or NaN for each.

    A dash is a gap, as in any column, unless gaps are left empty and nothing else says no; or
    unless it stands beside plus signs.
    """
    cells = _words(column)
    found = set(cells.unique())
    means_no = not found & _NO and found & {"+", *_BLANK}
    no, gaps = (_NO | _DASHES, set()) if means_no else (_NO, _DASHES)
    return _outcomes(column, cells, no, _BLANK | gaps | {".", "missing"})


def _outcomes(column: pd.Series, cells: pd.Series, no: set[str], blank: set[str]) -> Floats:
    meanings = (
        dict.fromkeys(blank | _UNSURE, np.nan) | dict.fromkeys(_YES, 1) | dict.fromkeys(no, 0)
    )
    if (unclear := ~cells.isin(meanings).to_numpy(bool)).any():
        raise InputError(
            f"Column {column.name!r} holds {first_cell(column, unclear)}, which is no outcome. "
            "Write 1 or yes for a positive, 0 or no for a negative, unsure if you cannot tell, "
            "and nothing if it is not checked."
        )
    return cells.map(meanings).to_numpy(float)


def _words(column: pd.Series) -> pd.Series:
    """One spelling of each value. Those that other columns take for missing are kept apart."""
    # A spreadsheet takes + and - for the start of a formula, unless an apostrophe comes first.
    text = as_given(column).fillna("").str.strip().str.removeprefix("'")
    words = canonical(text)
    return words.where(words != "", text.str.lower())
