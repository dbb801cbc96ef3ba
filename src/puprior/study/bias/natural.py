"""Labels as they really arose, with a truth that is known from elsewhere.

docs/datasets.md describes the files, and gives their credit and terms.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from puprior.study.bias.labelings import Problem

MIN_RECORDS = 100  # set by hand; a species with fewer is left out
_CODED = ("ontveg", "vegsys", "age", "toxicats", "calc")  # categories stored as numbers


def nhanes(file: Path) -> Iterator[tuple[str, Problem]]:
    """Diagnosed diabetes, against a blood test. A user would suspect insurance and age."""
    table = pd.read_csv(file).drop(columns=["id", "hba1c"])
    labeled, y = (table.pop(name).to_numpy(bool) for name in "sy")
    yield "nhanes", Problem(table, labeled, y, ["insured", "age"])


def disdat(index: Path) -> Iterator[tuple[str, Problem]]:
    """Each species' records, against an independent survey of where it lives."""
    for species in pd.read_csv(index).query(f"n_labeled >= {MIN_RECORDS}").itertuples():
        records, sites, survey = (
            pd.read_csv(index.with_name(name))
            for name in (
                f"{species.region}train_po.csv.gz",
                species.pa_file.replace("_pa", "_env"),
                species.pa_file,
            )
        )
        sites = sites.drop(columns=["group", "siteid", "x", "y"], errors="ignore")
        records = records.loc[records["spid"] == species.spid, sites.columns]
        table = pd.concat([records, sites], ignore_index=True)
        table = table.astype({name: "category" for name in _CODED if name in table})
        labeled = np.arange(len(table)) < len(records)
        y = np.r_[labeled[: len(records)], survey[species.spid] == 1]
        yield species.spid, Problem(table, labeled, y, None)


READERS = {"nhanes": nhanes, "disdat": disdat}
