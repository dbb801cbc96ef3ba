"""What ``puprior estimate --out`` writes."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from puprior.api.estimate import Estimate
from puprior.base.arrays import Ints
from puprior.base.parallel import ahead, meanwhile, progress, thread_stream
from puprior.base.spool import release_memory, reordered
from puprior.cli.console import to_json
from puprior.files.keeping import replacing
from puprior.files.source import Loaded
from puprior.files.writing import csv_lines, free_names, rounded, write_lines
from puprior.report.answer import Drawing
from puprior.report.wording import segment_names

FILES = ("estimate.json", "ranked.csv", "report.html")

Comparison = Mapping[str, Estimate | str]
"""For each method, its estimate or the reason why it has none."""


REASONS = 1000
"""So many of the top rows get their reasons."""


class Answer(NamedTuple):
    """The estimate, and all else that the flags asked for."""

    estimate: Estimate
    comparison: Comparison
    segments: list[pd.DataFrame]
    fdr: float | None
    seed: int
    drawing: Drawing


def describe(answer: Answer) -> str:
    """The JSON text: the estimate's fields, and how it was made."""
    estimate, total = answer.estimate, answer.estimate.totals[1]
    content: dict[str, Any] = estimate.to_dict() | {
        "hidden_positives": round(estimate.alpha * total),
        "hidden_interval": estimate.interval and [round(end * total) for end in estimate.interval],
        "seed": answer.seed,
        "columns": estimate.columns.reset_index().to_dict("records"),
        "finds": estimate.finds().reset_index().to_dict("records"),
    }
    if answer.segments:
        content["segments"] = {
            table.index.name: table.assign(value=segment_names(table)).to_dict("records")
            for table in answer.segments
        }
    if answer.fdr:
        content["short_list"] = {"fdr": answer.fdr, "rows": len(estimate.select(answer.fdr))}
    if answer.comparison:
        content["methods"] = {
            name: {"skipped": other} if isinstance(other, str) else other.to_dict()
            for name, other in answer.comparison.items()
        }
    return to_json(content)


def write_outputs(folder: Path, rows: Loaded, answer: Answer) -> None:
    # Imported here because nothing else needs Jinja.
    from puprior.report.html import render_report

    release_memory()
    estimate, reasons = answer.estimate, answer.estimate.reasons(REASONS)
    others = [other for other in answer.comparison.values() if isinstance(other, Estimate)]
    top = reasons.index.to_numpy()
    names = rows.take(top).iloc[:, 0] if rows.source.id else rows.places(top)
    named = reasons.set_axis(pd.Index(names))
    about = estimate, title_of(rows), others, answer.segments, named, answer.fdr, answer.drawing
    # On a small table, threads would only wait for each other.
    jobs = estimate.settings.n_jobs if any(table.is_large for table in rows.tables) else 1
    with replacing(*(folder / name for name in FILES)) as (summary, ranking, report):

        def write_ranking() -> None:
            release_memory()
            with ranking.open("w+b") as file:
                write_lines(file, *_ranked(rows, answer, reasons, jobs))

        with meanwhile(write_ranking, jobs) as finish:
            report.write_text(render_report(*about), encoding="utf-8")
            summary.write_text(describe(answer) + "\n", encoding="utf-8")
            finish()


def _ranked(
    rows: Loaded, answer: Answer, reasons: pd.Series, jobs: int
) -> tuple[list[str], Iterator[pa.Table]]:
    """The names and the lines of ranked.csv."""
    estimate, order = answer.estimate, answer.estimate.order
    ranks, selected = np.empty(len(order), np.int32), np.zeros(len(order), np.int8)
    ranks[order] = np.arange(1, len(order) + 1)
    if answer.fdr:
        selected[estimate.select(answer.fdr)] = 1

    def added(at: Ints) -> dict[str, Any]:
        return {
            "rank": ranks[at],
            "probability": rounded(estimate.row_probabilities[at]),
            "labeled": rows.data.labeled[at].astype(np.int8),
            "row": rows.places(at),
        } | ({"selected": selected[at]} if answer.fdr else {})

    def frames() -> Iterator[list[pd.DataFrame]]:
        done = 0
        for frame in progress(rows.batches(), "Writing", sum(t.n_batches for t in rows.tables)):
            at, done = np.arange(done, done + len(frame)), done + len(frame)
            # The reasons come last, because programs may count on the other columns' places.
            yield [pd.DataFrame(added(at)), frame, reasons.reindex(at).to_frame()]

    *first, last = free_names([*added(order[:0]), "reasons"], rows.names)
    lines = thread_stream(csv_lines, frames(), jobs)
    return [*first, *rows.names, last], ahead(reordered(lines, order), jobs)


def title_of(rows: Loaded) -> str:
    """The files' names, which need not be valid Unicode."""
    return " and ".join(path.name for path in rows.source.files).encode(errors="replace").decode()
