"""The columns that puprior's commands add to a user's, for when such a file is the input.

They record the labels, or a model of them, so they must not become features. A user's column may
have the same name. So a column counts as puprior's only if it holds what a command would write,
and the same command's other columns are there too.
"""

import re
from collections.abc import Callable, Iterable, Mapping

import numpy as np
import pandas as pd

from puprior.base.arrays import Floats
from puprior.data.columns.cells import TEXT, fold, matching, rewrite, tidy
from puprior.data.columns.numbers import read_numbers
from puprior.data.table import Table
from puprior.files.writing import FORMULA

WRITTEN = "written by puprior"
"""The reason for leaving such a column out."""

# Set by hand. People edit these files, so most cells, and not all, must look right.
_MOST = 0.8
_PREFIX = "(?:puprior )"  # as folded; a column gets it where its name is taken
_UNESCAPING = {f"^'({FORMULA})": r"\1"}
_REASON = r".+(?: is (?:high|low) \(.+\)| is missing| is a rare value| has ['\"].+| = .+)"

Columns = Mapping[str, pd.Series]
"""A command's columns, under the names that they have without a prefix."""


def own_columns(frame: pd.DataFrame) -> list[str]:
    """In the frame's order. A file may have passed through several commands."""
    rest = [name for name in frame.columns if re.fullmatch(f"{_PREFIX}*(?:{_ANY})", fold(name))]
    own = {name for name in rest if re.match(_PREFIX, fold(name))}
    while found := _outermost(frame, rest):
        own.update(found)
        rest = [name for name in rest if name not in found]
    return [name for name in frame.columns if name in own]


def unescaped(table: Table) -> Table:
    """Without the apostrophes that puprior has put before formulas, if it wrote the table."""

    def restored(frame: pd.DataFrame) -> pd.DataFrame:
        cells = {n: rewrite(c, _UNESCAPING) for n, c in frame.items() if c.dtype == TEXT}
        names = rewrite(frame.columns.to_series(), _UNESCAPING).tolist()
        return frame.assign(**cells).set_axis(names, axis="columns")

    return Table(map(restored, table.batches())) if own_columns(table.sample) else table


def _outermost(frame: pd.DataFrame, names: list[str]) -> list[str]:
    """The columns of the command that wrote the file last, which have the most prefixes."""
    latest = {re.sub(f"^{_PREFIX}+", "", fold(name)): name for name in sorted(names, key=len)}
    for recognise, added in _COMMANDS.items():
        columns = {name: frame[latest[name]] for name in added if name in latest}
        if found := [latest[name] for name in recognise(columns, frame.columns)]:
            return found
    return []


def _of_ranking(columns: Columns, _: pd.Index) -> Iterable[str]:
    """Any three of them will do, and the reasons count for two."""
    values = {name: _numbers(column) for name, column in columns.items() if name != "reasons"}
    found = [name for name in ("rank", "row") if _are_places(values.get(name))]
    found += ["labeled"] * _are_flags(values.get("labeled"))
    # A short list never holds a known positive.
    if (
        _are_flags(values.get("selected"))
        and not (values["selected"] * values.get("labeled", 0) == 1).any()
    ):
        found += ["selected"]
    if _are_shares(shares := values.get("probability", np.zeros(0))):
        steps = np.diff(shares[np.argsort(values["rank"])]) if "rank" in found else np.zeros(1)
        found += ["probability"] * bool(np.mean(~(steps > 0)) > _MOST)
    if "reasons" in columns:
        phrases = matching(tidy(columns["reasons"]).dropna(), _REASON)
        if not len(phrases) or phrases.mean() > _MOST:
            found += ["reasons"] * (1 + bool(len(phrases)))
    return found if len(found) >= 3 else []


def _of_sheet(columns: Columns, _: pd.Index) -> Iterable[str]:
    return columns if "audit key" in columns else []


def _of_finds(columns: Columns, _: pd.Index) -> Iterable[str]:
    return columns if len(columns) == 2 and _are_places(_numbers(columns["row"])) else []


def _of_predictions(columns: Columns, order: pd.Index) -> Iterable[str]:
    """The score follows the row. It has the digits of single precision, or counts 100 trees."""
    if len(columns) < 2 or np.diff(order.get_indexer([c.name for c in columns.values()])) != 1:
        return []
    rows, scores = map(_numbers, columns.values())
    if not (_are_places(rows) and _are_shares(scores)):
        return []
    distinct = np.unique(scores[~np.isnan(scores)])
    digits = [len(np.format_float_scientific(each).partition("e")[0]) - 1 for each in distinct]
    is_ours = np.isin(digits, (7, 8, 9)).mean() > 0.5 or (distinct == distinct.round(2)).all()
    return columns if is_ours else []


_COMMANDS: dict[Callable[[Columns, pd.Index], Iterable[str]], tuple[str, ...]] = {
    _of_predictions: ("row", "score"),
    _of_sheet: ("outcome", "row", "audit key"),
    _of_finds: ("row", "found in"),
    _of_ranking: ("rank", "probability", "labeled", "row", "selected", "reasons"),
}
_ANY = "|".join(name for added in _COMMANDS.values() for name in added)


def _numbers(column: pd.Series) -> Floats:
    return read_numbers(column).values


def _are_places(values: Floats | None) -> bool:
    """Whole numbers from 1. With two files, each may occur twice."""
    if values is None:
        return False
    places = values[(values >= 1) & (values == np.floor(values))]
    return len(places) > _MOST * len(values) and len(np.unique(places)) >= len(places) / 2


def _are_flags(values: Floats | None) -> bool:
    return values is not None and bool(np.isin(values, (0, 1)).mean() > _MOST)


def _are_shares(values: Floats) -> bool:
    return bool(((values >= 0) & (values <= 1)).sum() > _MOST * len(values))
