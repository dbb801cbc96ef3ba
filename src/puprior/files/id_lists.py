"""Known positives that are given as a list of IDs, which names rows of another file."""

from collections.abc import Collection
from pathlib import Path

import pandas as pd

from puprior.base.arrays import Mask
from puprior.base.errors import InputError
from puprior.data.columns.cells import (
    exact_ids,
    fold,
    levels,
    match_column,
    matcher,
    quote,
    quote_all,
    warn,
)


def id_column(names: pd.Index, others: pd.Index, id: str, drop: Collection[str]) -> str | None:
    """The column that lists the IDs, if a file with these ``names`` is such a list.

    It may have remarks beside them, but no feature of the file whose columns are ``others``.
    """
    if len(names) == 1:
        return str(names[0])
    shared = [name for name in filter(matcher(others), names) if not match_column(name, drop)]
    return shared[0] if shared == [match_column(id, names)] else None


def listed_rows(cells: pd.Series, ids: pd.Series, path: Path, other: Path) -> Mask:
    """The rows of ``other`` whose ``ids`` are among the ``cells`` of the list at ``path``.

    A cell that names no row is reported, unless it is the name of the column.
    """
    given, ids_name = exact_ids(cells).drop_duplicates(), fold(ids.name)
    given = given[given != ""]
    found = given.isin(ids).to_numpy(bool)
    absent = [cell for cell in given[~found] if fold(cell) != ids_name]
    if not (total := len(absent) + found.sum()):
        raise InputError(f"{path} lists no ID. Check that the export finished.")
    problem = f"{len(absent):,} of the {total:,} IDs in {path} are not in {other}"
    if not found.any():
        raise InputError(
            f"{problem}: {quote_all(absent)}.{_near_miss(absent, ids)} "
            "Check that both name the rows in the same way."
        )
    if absent:
        warn(f"{problem}, and are ignored: {quote_all(absent, 20)}.{_near_miss(absent, ids)}")
    return ids.isin(given).to_numpy(bool)


def _near_miss(absent: Collection[str], ids: pd.Series) -> str:
    """A sentence on the first of the ``absent`` IDs that is just spelled another way."""
    spellings = dict(zip(levels(pd.Series(absent, dtype=object)), absent, strict=True))
    loose = levels(ids)
    alike = loose.isin(spellings.keys() - {""}).to_numpy(bool)
    if not alike.any():
        return ""
    at = int(alike.argmax())
    return (
        f" IDs must match exactly: {quote(spellings[loose.iloc[at]])} is not {quote(ids.iloc[at])}."
    )
