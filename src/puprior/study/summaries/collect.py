"""The tables of a run's data sets, transforms and estimates, from which the others are made."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from puprior.base.errors import InputError
from puprior.study.jobs.splits import load_cases
from puprior.study.planning.published import Work

DATASET_COLUMNS = [
    *("dataset", "status", "source", "rows", "columns", "positives"),
    *("differs", "reason", "checksums"),
]
COLUMNS = [
    *("dataset", "repeat", "target"),
    *("method", "seed", "n_labeled", "n_unlabeled", "status", "reason", "true_alpha", "alpha"),
    *("lower", "upper", "upper_bound", "seconds", "warnings", "commit", "key"),
]
Row = dict[str, Any]


def read_table(path: str | Path) -> pd.DataFrame:
    """One of the run's CSV files. A name stays text even if it looks like a number."""
    return pd.read_csv(
        path, dtype=dict.fromkeys(["dataset", "method", "reason", "commit", "key"], str)
    )


def read_rows(paths: Iterable[str]) -> list[Row]:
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


def gather(work: Work, read: Callable[[str], list[Row]]) -> list[Row]:
    """The jobs' rows, and the published ones that no job has made again, by key and repeat."""
    rows: list[Row] = [
        row | {"key": key} for file, key in work["files"].items() for row in read(file)
    ]
    made = {(row["key"], row["repeat"]) for row in rows}
    for table in map(read_table, work["published"]):
        rows += [row for row in table.to_dict("records") if (row["key"], row["repeat"]) not in made]
    places = {key: place for place, key in enumerate(work["keys"])}
    wanted = (row for row in rows if row["key"] in places and row["repeat"] < work["repeats"])
    return sorted(wanted, key=lambda row: (places[row["key"]], row["repeat"]))


def read_parquet(file: str) -> list[Row]:
    return pd.read_parquet(file).to_dict("records")


def collect_estimates(work: Work, *more: str) -> pd.DataFrame:
    """A row for each split and method, with the usual columns and any ``more``."""
    table = pd.DataFrame(gather(work, lambda file: read_rows([file])), columns=[*COLUMNS, *more])
    truths = table.groupby(["dataset", "repeat", "target"], dropna=False)["true_alpha"]
    if (differing := truths.transform("max") - truths.transform("min") > 1e-9).any():
        raise InputError(
            f"The data set {table['dataset'][differing].iloc[0]} is not the one of the published "
            "estimates. Give it another name, or run without resume_from."
        )
    return table


def collect_transforms(work: Work, seconds: dict[str, str]) -> pd.DataFrame:
    """For each split, the selected transform with its AUC^pu, and every transform's CPU seconds.

    ``seconds`` names the file with the times for each of the work's files.
    """

    def read(file: str) -> list[Row]:
        spent = load_cases(seconds[file])
        return [
            {"dataset": Path(file).parent.name, "repeat": case.repeat}
            | {"transform": str(choice["transform"]), "auc_pu": choice["auc_pu"]}
            | {f"seconds_{name}": value for name, value in spent[case].items()}
            for case, choice in load_cases(file).items()
        ]

    empty = pd.DataFrame(columns=["dataset", "repeat", "transform", "auc_pu", "key"])
    return pd.DataFrame(rows) if (rows := gather(work, read)) else empty


def read_estimates(path: str) -> pd.DataFrame:
    """The collected estimates with their `error` and, for intervals, `covered` and `width`."""
    frame = read_table(path)
    inside = frame["true_alpha"].between(frame["lower"], frame["upper"])
    return frame.assign(
        error=(frame["alpha"] - frame["true_alpha"]).abs().astype(float),
        covered=inside.astype(float).where(frame["lower"].notna()),
        width=(frame["upper"] - frame["lower"]).astype(float),
    )
