"""What ``puprior estimate --out`` writes."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from puprior.api.estimate import Estimate
from puprior.base.arrays import Floats
from puprior.base.files import write_text
from puprior.cli.console import to_json
from puprior.data.files import Loaded
from puprior.tables.writing import with_columns, write_csv

FILES = ("estimate.json", "ranked.csv", "report.html")

Comparison = Mapping[str, Estimate | str]
"""For each method, its estimate or the reason why it has none."""


def describe(estimate: Estimate, comparison: Comparison, seed: int) -> str:
    """The JSON text: the estimate's fields, and how it was made."""
    content: dict[str, Any] = estimate.to_dict() | {
        "hidden_positives": round(estimate.alpha * estimate.n_unlabeled),
        "seed": seed,
        "columns": estimate.columns.reset_index().to_dict("records"),
    }
    if comparison:
        content["methods"] = {
            name: {"skipped": other} if isinstance(other, str) else other.to_dict()
            for name, other in comparison.items()
        }
    return to_json(content)


def write_outputs(
    folder: Path, rows: Loaded, estimate: Estimate, comparison: Comparison, description: str
) -> None:
    summary, ranking, report = (folder / name for name in FILES)
    title = " and ".join(_printable(path.name) for path in rows.source.files)
    others = [other for other in comparison.values() if isinstance(other, Estimate)]
    estimate.report(report, title=title, comparison=others)
    write_text(summary, description + "\n")
    write_csv(ranking, _ranked(rows, estimate.ranking()))


def rounded(probabilities: Floats) -> Floats:
    """Seven significant digits: short to read, and enough to keep the order of the rows."""
    return np.asarray(probabilities, dtype=np.float32)


def _ranked(rows: Loaded, ranking: pd.DataFrame) -> pd.DataFrame:
    places = np.concatenate([np.arange(len(table.frame)) + 1 for table in rows.tables])
    added = {
        "rank": ranking["rank"].to_numpy(),
        "probability": rounded(ranking["probability"]),
        "labeled": ranking["labeled"].to_numpy(int),
        "row": places[ranking.index],
    }
    return with_columns(added, rows.frame.iloc[ranking.index])


def _printable(name: str) -> str:
    """A file name need not be valid Unicode."""
    return name.encode(errors="replace").decode()
