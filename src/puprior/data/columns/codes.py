"""Cells that list codes, such as diagnoses or gene terms: E11.9|I10|J45.

The shares in the rule that recognises them were set by hand.
"""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from pyarrow import compute

from puprior.base.arrays import Matrix
from puprior.data.columns.cells import MISSING, as_given, tidy, to_arrow
from puprior.data.columns.vectors import first_value, is_list
from puprior.data.columns.words import count_terms

SEPARATORS = ("|;", "|;,", "|;, ")
"""The first that makes lists is used, since commas and spaces may also stand within a code."""
_AROUND = " []{}'\""  # as programs print their lists
_MOST_WORDS = 5


def as_lists(column: pd.Series) -> pd.Series:
    """The cells as text, with bars between the items of a real list or of a map."""
    if not is_list(first_value(column)):
        return as_given(column)
    return as_given(pd.Series([*map(_joined, column)], column.index, object, column.name))


def count_codes(
    column: pd.Series, separators: str, known: Sequence[str] = ()
) -> tuple[Matrix, pd.Index]:
    """As :func:`.count_words`, for whole codes."""
    cells = to_arrow(tidy(as_lists(column))).combine_chunks().fill_null("")
    cut = compute.split_pattern_regex(cells, _between(separators))
    return count_terms(cut, _code_in, known)


def list_separators(probe: pd.Series) -> str:
    """What separates the codes in these cells; "" if they are no lists of codes."""
    cells = as_lists(probe).dropna().drop_duplicates()
    words = (1 + cells.str.count(" ")).sum()
    for separators in SEPARATORS:
        between = _between(separators)
        # Prose has long pieces. And long lists with spaces between them are read well as text.
        if words >= _MOST_WORDS * (1 + cells.str.count(between)).sum() or (
            " " in separators and words >= 3 * len(cells)
        ):
            continue
        pieces = compute.split_pattern_regex(to_arrow(tidy(cells).dropna()), between)
        lists = [[code for p in cell for code in _code_in(p)] for cell in pieces.to_pylist()]
        if _are_lists(pd.Series(lists, dtype=object), needs_digits=" " in separators):
            return separators
    return ""


def _are_lists(lists: pd.Series, needs_digits: bool) -> bool:
    """Whether many cells have several items, from a stock that the cells share."""
    lengths = lists.map(len)
    if not (lengths > 1).mean() > 0.2:
        return False
    items = lists.explode().dropna()
    if needs_digits and items.str.contains(r"\d").mean() < 0.9:
        return False
    # Phrases that seldom recur say more word by word.
    if items.duplicated(keep=False).mean() < (0.8 if items.str.contains(" ").mean() > 0.1 else 0.2):
        return False
    if lengths.value_counts(normalize=True).iloc[0] < 0.9:
        return True
    # In "Smith, Ann" or "shop|day|till", each place has its own stock.
    is_first = ~items.index.duplicated()
    return lengths.median() > 2 and items[is_first].isin(items[~is_first]).mean() > 0.5


def _between(separators: str) -> str:
    return f"[{separators}]|['\"],? ?['\"]"


def _code_in(piece: str) -> list[str]:
    code = piece.strip(_AROUND)
    return [] if code in MISSING else [code]


def _joined(cell: Any) -> Any:
    if not is_list(cell):
        return cell
    return "|".join("=".join(map(str, item)) if is_list(item) else str(item) for item in cell)
