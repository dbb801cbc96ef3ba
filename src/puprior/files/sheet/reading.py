"""From filled sheets to rounds of the ledger."""

import re
from collections.abc import Iterator
from math import comb
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from puprior.base.errors import InputError, about, advice
from puprior.data.columns.answers import read_answers
from puprior.data.columns.cells import find_column, first_cell, fold, levels, match_column, warn
from puprior.data.ledger import Draws, Ledger, Pile, Round, Strata
from puprior.files.reading import Forms, read_table
from puprior.files.sheet.keys import FIRST_LENGTH, Key, read_first_keys, read_key
from puprior.files.sheet.rows import check_cells, find_rows, other_data
from puprior.files.sheet.writing import BILLION, KEY, OUTCOME
from puprior.files.source import Loaded

BESIDE_SHEETS = "positives.csv", "method.txt", "report.html"
"""What a review writes into its folder, other than sheets."""
SORTED_BY_CHANCE = 1e-5  # set by hand
_ROUND, _LINE = ["number", "lot"], ["number", "lot", "line", "start"]


class Sheets(NamedTuple):
    """The cells of each file, and the rounds that they hold.

    A review's last round is ``waiting``, and not among the ``rounds``, until someone has begun it.
    """

    frames: dict[Path, pd.DataFrame]
    rounds: list[Round]
    waiting: Round | None = None


def read_sheets(path: Path, rows: Loaded, encoding: str | None = None) -> Sheets:
    """Read a sheet, or all in a folder. A line may stand in several files, or be missing."""
    if not path.exists():
        raise InputError(f"{path} does not exist. Name a sheet, or a folder of them.")
    frames = (
        dict(_in_folder(path, rows, encoding)) if path.is_dir() else {path: _frame(path, encoding)}
    )
    if not frames:
        return Sheets({}, [])
    parts = list[pd.DataFrame]()
    for file, frame in frames.items():
        with about(file):
            name = file.relative_to(path) if path.is_dir() else file.name
            sources = [f"{name} {frame.index.name} {at}" for at in frame.index]
            parts.append(_lines(frame, rows).assign(source=sources, file=len(parts)))
    lines = pd.concat(parts, ignore_index=True)
    if (marked := (lines["line"] > 0).to_numpy()).any():
        lines.loc[marked, "place"], lines.loc[marked, "is_sure"] = find_rows(lines[marked], rows)
    for at, (file, frame) in enumerate(frames.items()):
        with about(file):
            _check_rows(frame, lines[lines["file"] == at], rows)
    *rounds, last = (each for _, own in lines.groupby("number") for each in _rounds(own))
    is_begun = len(last.unsure) or not np.isnan(last.outcomes).all()
    earlier = Ledger((*rounds,)).outcomes(len(rows.data.labeled))[last.rows]
    if last.draws and not is_begun and np.isnan(earlier).any():
        return Sheets(frames, rounds, last)
    return Sheets(frames, [*rounds, last])


def is_sheet(path: Path) -> bool:
    try:
        return _frame(path, None) is not None
    except InputError:
        return False


def _in_folder(
    folder: Path, rows: Loaded, encoding: str | None
) -> Iterator[tuple[Path, pd.DataFrame]]:
    ours = "|".join(name.replace(".", r"(?:\.kept[-\d]*)?\.") for name in BESIDE_SHEETS)
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        # Spreadsheets and file managers leave files of their own.
        names = path.relative_to(folder).parts
        if any(re.fullmatch(rf"(?:\.|~\$).*|Thumbs\.db|desktop\.ini|{ours}", n) for n in names):
            continue
        if any(map(path.samefile, rows.source.files)):
            continue
        try:
            yield path, _frame(path, encoding)
        except InputError as error:
            if re.search(r"round\W*\d", path.name, re.IGNORECASE):
                raise
            warn(f"No answer was taken from {error}")


def _frame(path: Path, encoding: str | None) -> pd.DataFrame:
    frame = pd.concat(read_table(path, [KEY], Forms(encoding=encoding)).batches())
    with about(path):
        if not match_column(KEY, frame.columns):
            raise InputError(f"It has no column {KEY!r}, which each of puprior's sheets must keep.")
    return frame


def _lines(frame: pd.DataFrame, rows: Loaded) -> pd.DataFrame:
    """For each line, the fields of its key and its answer."""
    cells = frame[find_column(KEY, frame.columns)]
    texts, by_id = levels(cells).tolist(), False
    keys, is_first = [*map(read_key, texts)], np.array([len(t) == FIRST_LENGTH for t in texts])
    if is_first.any():
        firsts, by_id = read_first_keys(texts, rows)
        if not any(firsts):
            raise other_data("its unlabeled rows have changed since")
        keys = [key or first for key, first in zip(keys, firsts, strict=True)]
    if (unread := np.array([key is None for key in keys])).any():
        raise InputError(
            f"The key {first_cell(cells, unread)} is missing, changed or from another audit. "
            "Restore it or remove the line. Rows that you chose yourself go in "
            f"{advice('checked=', '--checked')}."
        )
    lines = pd.DataFrame(keys, columns=Key._fields)
    if (then := lines["n_rows"].max()) > (now := len(rows.data.labeled)):
        raise other_data(
            f"those had {then:,} rows, and these have {now:,}. Rows may not be removed"
        )
    column = frame[_outcome_column(frame, rows)]
    lines["answer"], lines["unsure"] = read_answers(column)
    for _, own in lines.groupby(_ROUND):
        _check_answers(own, column.iloc[own.index])
    return lines.assign(is_sure=by_id)


def _outcome_column(frame: pd.DataFrame, rows: Loaded) -> str:
    """If the data had a column of that name, the sheet's own got a prefix."""
    taken = set(map(fold, rows.names))
    named = [n for n in frame.columns if re.fullmatch(rf"(?:puprior )*{OUTCOME}", fold(n))]
    if not named:
        raise InputError(f"It has no column {OUTCOME!r}. Give the column of answers that name.")
    return str(max(named, key=lambda name: (fold(name) not in taken, len(fold(name)))))


def _check_answers(lines: pd.DataFrame, column: pd.Series) -> None:
    """Refuse what may mean something else, among one file's lines of one round."""
    y, numbers = lines["answer"].to_numpy(), lines["line"].to_numpy()
    is_blank, n_yes, n_no = (
        np.isnan(y) & ~lines["unsure"].to_numpy(),
        (y == 1).sum(),
        (y == 0).sum(),
    )
    # Someone who stops halfway, or has a part of the sheet, fills a stretch of lines without gaps.
    filled = numbers[~is_blank]
    is_stretch = len(filled) and filled.min() > 0 and np.ptp(filled) < len(filled)
    is_stretch = is_stretch and (len(filled) > 1 or filled[0] == numbers.min())
    # A review counts a blank as a possible positive, so negatives alone cannot mislead it.
    if (
        is_blank.any()
        and not is_stretch
        and (not n_no if n_yes else n_no and not lines["bet"].any())
    ):
        has, lacks = ("positives", "negative") if n_yes else ("negatives", "positive")
        raise InputError(
            f"Column {column.name!r} holds only {has} and blanks, first "
            f"{first_cell(column.fillna(''), is_blank)}, so a blank may mean a {lacks}. Write "
            f"{int(not n_yes)} for every {lacks}, and unsure for a row that you skipped."
        )
    steps = np.diff(y[~np.isnan(y)])
    is_sorted = (np.diff(numbers) > 0).all() and np.count_nonzero(steps) == 1
    if is_sorted and comb(len(steps) + 1, int(n_yes)) > 2 / SORTED_BY_CHANCE:
        raise InputError(
            f"Column {column.name!r} is sorted while the other columns are not, so its answers "
            "stand beside the wrong rows. Undo that. If the answers are right, sort the whole "
            "sheet by any other column."
        )


def _check_rows(frame: pd.DataFrame, lines: pd.DataFrame, rows: Loaded) -> None:
    at, keys = lines["place"].to_numpy(), frame[find_column(KEY, frame.columns)]
    if not (lost := at < 0).any():
        unvouched = check_cells(frame, rows, at, lines["is_sure"].to_numpy(bool))
        lost = unvouched & (lines["line"] > 0).to_numpy()
    if lost.any():
        raise other_data(
            f"the row of {frame.index.name} {keys.index[lost.argmax()]} is gone, or has moved and "
            "cannot be told from others. Only rows with an ID or cells of their own may be sorted"
        )
    if (cleared := rows.data.labeled[at] & (lines["answer"] == 0).to_numpy()).any():
        raise InputError(
            f"The row of {frame.index.name} {keys.index[cleared.argmax()]} has the outcome 0, but "
            "the data now mark it as a known positive. Correct the outcome or the label."
        )


def _rounds(lines: pd.DataFrame) -> Iterator[Round]:
    """The round of one number. Then, as picked rows, any answers that are not part of it.

    Those differ from another answer to their line, or are of a second round of that number.
    """
    lines = lines.sort_values([*_LINE, "answer", "unsure"], ascending=[*[True] * 5, False])
    lot = lines.groupby("lot")["answer"].count().idxmax()
    is_main = (lines["lot"] == lot) & ~lines.duplicated(_LINE)
    main, first = lines[is_main], Key._make(lines[is_main].iloc[0][[*Key._fields]])
    if lines[lines["lot"] == 0].groupby("start")["place"].nunique().max() > 1:
        raise InputError("The sheet mixes the lines of separate audits. Pass one of their sheets.")
    starts, sizes, populations = (main[name].to_numpy() for name in ("start", "size", "population"))
    chosen = _as_round(main)._replace(n_lines=first.n_lines or len(main))
    if first.bet:
        draws = Draws(
            starts, populations, first.size, first.bet / 100, float(first.found / BILLION) or None
        )
        yield chosen._replace(draws=draws)
    else:
        yield chosen._replace(strata=Strata(starts, sizes, first.population, first.found))
    others = lines[~is_main & lines["answer"].notna() & ~lines.duplicated([*_LINE, "answer"])]
    if len(others):
        yield _as_round(others)


def _as_round(lines: pd.DataFrame) -> Round:
    at, (number, *pile) = (
        lines["place"].to_numpy(),
        lines[["number", *Pile._fields]].iloc[0].tolist(),
    )
    unsure, sources = at[lines["unsure"].to_numpy()], lines["source"].tolist()
    return Round(
        at, lines["answer"].to_numpy(), None, None, number, 0, Pile(*pile), unsure, sources
    )
