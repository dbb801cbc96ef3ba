"""The table of runs, one row per fitted model, and its summaries."""

from collections.abc import Mapping, Sequence

import pandas as pd

from puprior.study.summaries.collect import Row
from puprior.study.summaries.errors import Titles

ARRAYS = ["reduction", "normalized"]
"""Columns that hold a forest's importances."""
NUMBERS = ["value", "true_prior", "prior", "accuracy", "f1", "seconds"]
COLUMNS = ["experiment", "model", "repeat", "seed", "status", "reason", *NUMBERS, "risks", *ARRAYS]
"""``risks`` is a network's risk after each epoch, as text, so that it fits in a CSV file."""

MODELS: dict[str, Titles] = {
    "comparison": {
        "nnpu_quadratic": "nnPU forest, quadratic",
        "nnpu_logistic": "nnPU forest, logistic",
        "upu_quadratic": "uPU forest, quadratic",
        "upu_logistic": "uPU forest, logistic",
        "nnpu_network": "nnPU network",
        "upu_network": "uPU network",
        "posterior": "PosteriorClassifier",
        "naive": "Naive forest",
        "supervised": "Supervised forest",
    },
    "priors": {"given": "Given", "estimated": "Estimated"},
    "robustness": {"trees": "Trees", "features": "Features", "thresholds": "Thresholds"},
    "importance": {"pu": "PU", "supervised": "Supervised"},
    "ranking": {
        "pu": "PU",
        "pu_normalized": "PU, normalised",
        "supervised": "Supervised",
        "random": "Random",
    },
}
"""The titles of each experiment's models, in the order shown."""

_HEADINGS = {
    "comparison": {"model": "Model", "value": "Epochs"},
    "priors": {"model": "Source", "value": "Multiple of true prior", "prior": "Prior used"},
    "robustness": {"model": "Setting", "value": "Value"},
    "ranking": {"model": "Ranking", "value": "Features kept"},
}
_MEASURES = {
    "Accuracy": ("accuracy", "mean"),
    "Accuracy sd": ("accuracy", "std"),
    "F1": ("f1", "mean"),
    "F1 sd": ("f1", "std"),
    "CPU seconds": ("seconds", "mean"),
    "Runs": ("accuracy", "count"),
    "Note": ("reason", "first"),
}


def collect(rows: Sequence[Row], unavailable: Mapping[str, str]) -> pd.DataFrame:
    """The jobs' rows, with one row for each data set that could not be had."""
    absent = [
        {"dataset": name, "repeat": 0, "status": "unavailable", "reason": reason}
        for name, reason in unavailable.items()
    ]
    runs = pd.DataFrame([*absent, *rows], columns=["dataset", *COLUMNS, "commit", "key"])
    runs = runs.astype(dict.fromkeys(NUMBERS, float) | {"seed": "Int64"})
    return runs[(runs["status"] != "unavailable") | ~runs.duplicated(["dataset", "status"])]


def summary_table(runs: pd.DataFrame, experiment: str, datasets: Titles) -> pd.DataFrame:
    """Mean and sd over repeats for each data set, model and value, under their titles.

    A note says why runs are missing, and each unavailable data set has a row.
    """
    keys = ["dataset", "model", "value"]
    groups = runs[runs["experiment"] == experiment].groupby(keys, dropna=False, as_index=False)
    rows = groups.agg(prior=("prior", "mean"), **_MEASURES).to_dict("records") + [
        {"dataset": row.dataset, "Runs": 0, "Note": f"Unavailable: {row.reason}"}
        for row in runs[runs["status"] == "unavailable"].itertuples()
        if row.dataset in datasets
    ]
    table = pd.DataFrame(rows, columns=[*keys, "prior", *_MEASURES])
    for column, titles in [("dataset", datasets), ("model", MODELS[experiment])]:
        # Categories sort in the order of the titles, and not by the alphabet.
        table[column] = pd.Categorical(table[column].map(titles), dict.fromkeys(titles.values()))
    if experiment != "priors":
        table["value"] = table["value"].astype("Int64")
    table = table.sort_values(keys).astype({"Note": "string"})
    headings = {"dataset": "Data set", **_HEADINGS[experiment]}
    return table[[*headings, *_MEASURES]].rename(columns=headings)
