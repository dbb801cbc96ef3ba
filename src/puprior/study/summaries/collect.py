"""The tables of a run's data sets, transforms and estimates, from which the others are made."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from puprior.study.jobs.splits import load_cases

DATASET_COLUMNS = [
    *("dataset", "status", "source", "rows", "columns", "positives"),
    *("differs", "reason", "checksums"),
]
COLUMNS = [
    *("dataset", "repeat", "target"),
    *("method", "seed", "n_labeled", "n_unlabeled", "status", "reason", "true_alpha", "alpha"),
    *("lower", "upper", "upper_bound", "seconds", "warnings"),
]


def read_table(path: str | Path) -> pd.DataFrame:
    """One of the run's CSV files. A name stays text even if it looks like a number."""
    return pd.read_csv(path, dtype={"dataset": str, "method": str, "reason": str})


def read_rows(paths: Iterable[str]) -> list[dict[str, Any]]:
    return [row for path in paths for row in json.loads(Path(path).read_bytes())]


def collect_datasets(records: dict[str, dict[str, Any]]) -> pd.DataFrame:
    """What was read and from where, or why not, from each set's record in `store.load_record`."""
    rows = []
    for name, record in records.items():
        if reason := record.get("unavailable"):
            rows.append({"dataset": name, "status": "unavailable", "reason": reason})
        else:
            checksums = "; ".join(f"{file}={sha}" for file, sha in record["checksums"].items())
            rows.append(record | {"dataset": name, "status": "ok", "checksums": checksums})
    # As objects, the counts stay whole numbers beside the blanks of an unavailable set.
    return pd.DataFrame(rows, columns=DATASET_COLUMNS, dtype=object)


def collect_estimates(paths: Iterable[str], repeats: int) -> pd.DataFrame:
    """A row for each split and method."""
    return pd.DataFrame([r for r in read_rows(paths) if r["repeat"] < repeats], columns=COLUMNS)


def collect_transforms(
    selected: Iterable[str], seconds: Iterable[str], repeats: int
) -> pd.DataFrame:
    """For each split, the selected transform with its AUC^pu, and every transform's CPU seconds."""
    rows = []
    for choices, times in zip(selected, seconds, strict=True):
        spent = load_cases(times)
        rows += [
            {"dataset": Path(choices).parent.name, "repeat": case.repeat}
            | {"transform": str(choice["transform"]), "auc_pu": choice["auc_pu"]}
            | {f"seconds_{name}": value for name, value in spent[case].items()}
            for case, choice in load_cases(choices).items()
            if case.repeat < repeats
        ]
    empty = pd.DataFrame(columns=["dataset", "repeat", "transform", "auc_pu"])
    return pd.DataFrame(rows) if rows else empty


def with_earlier(table: pd.DataFrame, published: Iterable[str], repeats: int) -> pd.DataFrame:
    """The rows of a published stage, if there is one, and then those of the later repeats."""
    for path in published:
        old = read_table(path).query(f"repeat < {repeats}")
        new = table[table["repeat"] > old["repeat"].max()]
        table = pd.concat([old, new], ignore_index=True) if len(new) else old
    return table


def read_estimates(path: str) -> pd.DataFrame:
    """The collected estimates with their `error` and, for intervals, `covered` and `width`."""
    frame = read_table(path)
    inside = frame["true_alpha"].between(frame["lower"], frame["upper"])
    return frame.assign(
        error=(frame["alpha"] - frame["true_alpha"]).abs().astype(float),
        covered=inside.astype(float).where(frame["lower"].notna()),
        width=(frame["upper"] - frame["lower"]).astype(float),
    )
