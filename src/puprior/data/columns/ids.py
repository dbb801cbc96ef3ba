"""Columns whose cells name a row or a group. They are compared exactly."""

import numpy as np
import pandas as pd

from puprior.base.arrays import Ints
from puprior.base.errors import InputError, advice
from puprior.base.sampling import numbered
from puprior.data.columns.cells import exact_ids, first_cell, matching, tidy

# A spreadsheet shortens numbers of twelve digits or more, and a float those above 2^53.
_ROUNDED = r"-?\d(?:[.,]\d+)?[eE]\+(?:1[1-9]|[2-9]\d)"


def read_ids(column: pd.Series) -> pd.Series:
    """As :func:`.exact_ids`, with "" too for a spelling of "missing" that several rows share.

    One row may well be called NA, but many are not.
    """
    ids = exact_ids(column)
    suspect = np.flatnonzero(tidy(ids).isna().to_numpy() | matching(ids, _ROUNDED))
    shared = np.zeros(len(ids), bool)
    shared[suspect] = ids.iloc[suspect].duplicated(keep=False)
    if shared.any() and (rounded := shared & matching(ids, _ROUNDED)).any():
        raise InputError(
            f"Column {column.name!r} holds {first_cell(ids, rounded)} more than once. Long IDs "
            "lose digits when they are stored as decimal numbers, and different ones become equal. "
            + advice("Read the column as text.", "Export the column again, as text.")
        )
    return ids.mask(shared, "")


def groups_of(ids: pd.Series) -> Ints | None:
    """The groups that :func:`read_ids` gives. A row without an ID stands alone."""
    return numbered(np.where(ids == "", -1, pd.factorize(ids)[0]))
