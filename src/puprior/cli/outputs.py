"""What ``puprior estimate --out`` writes."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from puprior.base.arrays import Floats
from puprior.base.checks import check_seed
from puprior.base.files import write_text
from puprior.base.parallel import thread_count
from puprior.cli.console import to_json
from puprior.estimators.types import Estimate
from puprior.tables.inputs import Rows
from puprior.tables.writing import with_columns, write_csv

FILES = ("estimate.json", "ranked.csv", "report.html")

Comparison = Mapping[str, Estimate | str]
"""For each method, its estimate or the reason why it has none."""


def describe(rows: Rows, estimate: Estimate, comparison: Comparison, seed: int) -> str:
    """The JSON text: the estimate's fields, and how it was made."""
    content: dict[str, Any] = estimate.to_dict() | {
        "hidden_positives": round(estimate.alpha * estimate.n_unlabeled),
        "seed": seed,
        "columns": [dict(zip(("name", "kind", "note"), t, strict=True)) for t in rows.treatments],
    }
    if comparison:
        content["methods"] = {
            name: {"skipped": other} if isinstance(other, str) else other.to_dict()
            for name, other in comparison.items()
        }
    return to_json(content)


def write_outputs(
    folder: Path, rows: Rows, estimate: Estimate, comparison: Comparison, seed: int
) -> None:
    # Imported here because an estimate without --out needs neither them nor Matplotlib.
    from puprior.classifiers.posterior import out_of_sample_scores, posterior_from_scores
    from puprior.report.html import render_report

    scores = estimate.scores
    if scores is None and rows.source.score:
        scores = rows.X
    elif scores is None:
        scores = out_of_sample_scores(rows.X, rows.labeled, check_seed(seed), thread_count(-1))
    probabilities = posterior_from_scores(scores, rows.labeled, estimate.alpha, estimate.purity)
    page = render_report(
        replace(estimate, scores=scores),
        rows.labeled,
        probabilities,
        title=" and ".join(_printable(path.name) for path in rows.source.files),
        X=None if rows.source.score else rows.X,
        sources=rows.sources,
        names=rows.names,
        treatments=rows.treatments,
        comparison=[other for other in comparison.values() if isinstance(other, Estimate)],
    )
    summary, ranking, report = (folder / name for name in FILES)
    write_text(summary, describe(rows, estimate, comparison, seed) + "\n")
    write_csv(ranking, _ranked(rows, probabilities, scores))
    write_text(report, page)


def rounded(probabilities: Floats) -> Floats:
    """Seven significant digits: short to read, and enough to keep the order of the rows."""
    return np.asarray(probabilities, dtype=np.float32)


def _ranked(rows: Rows, probabilities: Floats, scores: Floats) -> pd.DataFrame:
    order = np.lexsort((-scores, -probabilities))
    places = np.concatenate([np.arange(len(table.frame)) + 1 for table in rows.tables])
    added = {
        "rank": np.arange(len(order)) + 1,
        "probability": rounded(probabilities[order]),
        "labeled": rows.labeled[order].astype(int),
        "row": places[order],
    }
    return with_columns(added, rows.frame.iloc[order])


def _printable(name: str) -> str:
    """A file name need not be valid Unicode."""
    return name.encode(errors="replace").decode()
