"""``puprior review``."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import click
import joblib
import numpy as np
import pandas as pd

from puprior import __version__
from puprior.api.estimate import Estimate
from puprior.base.files import atomic, free_path
from puprior.base.parallel import thread_count
from puprior.cli import console
from puprior.cli.estimate import note_columns
from puprior.cli.flags import Flags
from puprior.cli.outputs import title_of
from puprior.data.columns.cells import warn
from puprior.data.duplicates import row_hashes
from puprior.data.ledger import Ledger
from puprior.files.keeping import check_outputs, replacing
from puprior.files.sheet.reading import BESIDE_SHEETS, Sheets, read_sheets
from puprior.files.sheet.rows import shown
from puprior.files.sheet.writing import OUTCOME, new_lines, write_sheet
from puprior.files.source import Loaded, load
from puprior.files.writing import free_names, with_columns, write_csv
from puprior.inputs import Inputs
from puprior.pipeline import assess, prepared
from puprior.prior.settings import Settings
from puprior.prior.share import Share
from puprior.report import review as wording
from puprior.report.wording import count
from puprior.review.answers import ledger_doubts, settled_outcomes
from puprior.review.rounds import Progress, Review
from puprior.scoring.ranking import Ranking, Source, default_ranking

SIZE = 100
FIRST_SCORES = ".first_scores.npz"
"""It only saves time, and may be deleted."""


def run_review(given: dict[str, Any], size: int | None, recall: float | None) -> None:
    flags, folder = Flags.of(given), given["out"]
    beside = [folder / name for name in BESIDE_SHEETS]
    check_outputs(beside, flags.source.files)
    rows = load(flags.source, flags.forms)
    note_columns(rows.data)
    sheets = read_sheets(folder, rows, flags.forms.encoding) if folder.exists() else Sheets({}, [])
    ledger = rows.inputs.ledger.with_sheets(sheets.rounds)
    review = Review(rows.data, ledger, settled_outcomes(rows.data, ledger), flags.level)
    for doubt in ledger_doubts(rows.data, ledger):
        warn(doubt.message)

    # A flag that is left out means what it meant for the last sheet.
    for last, draws in ledger.appended(*filter(None, [sheets.waiting])).reviews[-1:]:
        size, recall = size or last.n_lines, recall or draws.recall
    progress, sheet = review.progress(recall), None
    if sheets.waiting and not progress.done:
        sheet = folder / sheets.waiting.sources[0].rsplit(" ", 2)[0]
        last_word = f"{sheet} has no answer yet."
    elif not progress.done:
        plan = _ranked(rows, ledger, flags, folder).plan_review(size or SIZE, recall, flags.seed)
        sheet = free_path(folder / f"round-{plan.round.number}.csv")
        write_sheet(sheet, new_lines(rows, plan.round))
        again = (~review.fresh[plan.rows]).sum()
        last_word = f"Wrote {sheet}, with {count(len(plan.rows))} rows to check."
        last_word += f" The first {count(again)} are undecided rows of earlier sheets." * bool(
            again
        )
    if progress.n_checked:
        _write_beside(beside, rows, review, progress)

    if flags.as_json:
        told = {
            "level": flags.level,
            "sheet": sheet and str(sheet),
            "warnings": console.shown_warnings(),
        }
        click.echo(console.to_json(progress.to_dict() | told))
    elif ledger:
        click.echo(wording.plain_standing(review, progress))
    if progress.n_checked:
        console.note(f"Wrote {', '.join(map(str, beside))}.")
    if sheet:
        (column,) = free_names([OUTCOME], shown(rows, np.arange(1)).columns)
        console.note(
            f"{last_word} From the top down, put 1, 0 or unsure in the column {column}. "
            "Then run this command again."
        )


def _ranked(rows: Loaded, ledger: Ledger, flags: Flags, folder: Path) -> Estimate:
    """An estimate to plan from. That needs no share, and the first scores only once."""
    settings = Settings(level=flags.level, seed=flags.seed, n_jobs=thread_count(flags.jobs))
    data, ranking = prepared(rows.data, settings), rows.inputs.ranking
    for doubt in data.mends:
        warn(doubt.message)
    if ranking is None or data.is_biased:
        ranking = _first_ranking(
            Inputs(data, ranking=ranking), flags, settings, folder / FIRST_SCORES
        )
    return Estimate(data, ledger, ranking, Share(np.nan, level=flags.level), settings)


def _first_ranking(inputs: Inputs, flags: Flags, settings: Settings, stored: Path) -> Ranking:
    data, _, own = inputs
    source = Source.CALLER if own else Source.DEFAULT
    arrays = own.scores if own else row_hashes(data.X), data.labeled, data.groups, data.levels
    name = joblib.hash([__version__, repr(flags.source), flags.seed, *arrays])
    with suppress(Exception), np.load(stored) as found:  # whatever is wrong with it, fit anew
        return Ranking.of(found[name], source)
    if data.is_biased:
        scores = assess(*inputs, settings).first_ranking.scores
    else:
        scores = default_ranking(data, settings.seed, settings.n_jobs).scores
    with atomic(stored) as scratch:
        np.savez(scratch, allow_pickle=False, **{name: scores})
    return Ranking.of(scores, source)


def _write_beside(paths: list[Path], rows: Loaded, review: Review, progress: Progress) -> None:
    # Imported here because nothing else needs Jinja.
    from puprior.report.html import render_review

    page = render_review(review, progress, title_of(rows), console.shown_warnings())
    with replacing(*paths) as (positives, method, report):
        write_csv(positives, _positives(rows, review))
        method.write_text(wording.method(review, progress) + "\n", encoding="utf-8")
        report.write_text(page, encoding="utf-8")


def _positives(rows: Loaded, review: Review) -> pd.DataFrame:
    """The known positives, and then the others in the order of finding."""
    labeled, rounds = rows.data.labeled, review.ledger.rounds
    at = np.flatnonzero(labeled | (review.outcomes == 1))
    when = np.where(labeled[at], 0, 1 + review.first_rounds[at])
    names = np.array(["known", *(f"round {r.number}" if r.number else "checked" for r in rounds)])
    at = at[np.argsort(when, kind="stable")]
    return with_columns({"found_in": names[np.sort(when)], "row": rows.places(at)}, rows.take(at))
