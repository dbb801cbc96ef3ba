"""What ``puprior estimate --out`` writes."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from puprior.api.estimate import Estimate
from puprior.base.arrays import Floats
from puprior.base.files import write_text
from puprior.cli.console import to_json
from puprior.data.files import Loaded
from puprior.report.wording import segment_names
from puprior.tables.writing import with_columns, write_csv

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


def describe(answer: Answer) -> str:
    """The JSON text: the estimate's fields, and how it was made."""
    estimate = answer.estimate
    content: dict[str, Any] = estimate.to_dict() | {
        "hidden_positives": round(estimate.alpha * estimate.n_unlabeled),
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
    # Imported here because nothing else needs Matplotlib.
    from puprior.report.html import render_report

    summary, ranking, report = (folder / name for name in FILES)
    estimate, reasons = answer.estimate, answer.estimate.reasons(REASONS)
    title = " and ".join(_printable(path.name) for path in rows.source.files)
    others = [other for other in answer.comparison.values() if isinstance(other, Estimate)]
    names = rows.frame.iloc[reasons.index, 0] if rows.source.id else rows.places[reasons.index]
    named = reasons.set_axis(pd.Index(names))
    write_text(report, render_report(estimate, title, others, answer.segments, named, answer.fdr))
    write_text(summary, describe(answer) + "\n")
    write_csv(ranking, _ranked(rows, answer, reasons))


def rounded(probabilities: Floats) -> Floats:
    """Seven significant digits: short to read, and enough to keep the order of the rows."""
    return np.asarray(probabilities, dtype=np.float32)


def _ranked(rows: Loaded, answer: Answer, reasons: pd.Series) -> pd.DataFrame:
    ranking = answer.estimate.ranking()
    added = {
        "rank": ranking["rank"].to_numpy(),
        "probability": rounded(ranking["probability"]),
        "labeled": ranking["labeled"].to_numpy(int),
        "row": rows.places[ranking.index],
    }
    if answer.fdr:
        added["selected"] = ranking.index.isin(answer.estimate.select(answer.fdr)).astype(int)
    table = with_columns(added, rows.frame.iloc[ranking.index])
    # Last, because programs may count on the places of the columns before it.
    table = with_columns({"reasons": reasons.reindex(ranking.index).array}, table)
    return table.iloc[:, np.roll(np.arange(table.shape[1]), -1)]


def _printable(name: str) -> str:
    """A file name need not be valid Unicode."""
    return name.encode(errors="replace").decode()
