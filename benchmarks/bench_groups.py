"""Repeated rows and groups: the cases that once gave a confident wrong answer.

Run as a module, it prints every run: ``python -m benchmarks.bench_groups [SEED ...]``.
"""

import sys
import warnings
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import yaml

from benchmarks import development, everyday
from benchmarks.data import load, raw_column
from benchmarks.harness import Row
from puprior import EstimateWarning, estimate_prior
from puprior.base.arrays import Floats, Ints, Mask, Matrix
from puprior.base.seeds import derive_seed
from puprior.data.groups import with_found_groups
from puprior.data.object import Data
from puprior.inputs import read_inputs

SEEDS = (1, 2)
"""Seed 0 made the runs on which the settings were chosen."""
DATASETS = (
    "australian", "car", "compactiv", "contraceptive", "digits_odd", "fars", "flare", "grid",
    "mammographic", "nursery", "power_plant", "puma", "segment", "vowel",
)  # fmt: skip
MAX_ROWS = 2500
REPLICATES, NOISE = 5, 0.1
FREQUENCY = 0.4
BASE, UNNAMED = "one row a group", "near-copies, not named"
PLACEHOLDER = "half the customers named by a placeholder"
PLAIN_FREQUENCIES = (0.4, 0.8, 0.95)


class Case(NamedTuple):
    """One PU problem. ``y`` holds the true classes, for scoring the answer only."""

    X: Any
    labeled: Mask
    y: Mask
    groups: Ints | None = None

    def take(self, rows: Ints) -> "Case":
        return Case(self.X[rows], self.labeled[rows], self.y[rows])


def forms(X: Matrix, y: Mask, size: int, rng: np.random.Generator) -> dict[str, Case]:
    """Some rows of a set with random labels, and the ways in which a file may repeat them."""
    rows = rng.permutation(len(y))[:size]
    base = Case(X[rows], y[rows] & (rng.random(len(rows)) < FREQUENCY), y[rows])
    every, known = np.arange(len(rows)), np.flatnonzero(base.labeled)
    copies = base.take(every.repeat(REPLICATES))
    noisy = copies._replace(X=copies.X + noise(copies.X, rng))
    return {
        BASE: base,
        "a quarter of the labeled rows twice": base.take(np.r_[every, known[::4]]),
        "all rows twice": base.take(np.r_[every, every]),
        "resampled": base.take(rng.choice(every, len(every))),
        "near-copies, named": noisy._replace(groups=every.repeat(REPLICATES)),
        UNNAMED: noisy,
        PLACEHOLDER: with_guests(noisy, len(rows)),
    }


def with_guests(noisy: Case, customers: int) -> Case:
    """Every second customer keeps one row, and all of those rows share one value."""
    customer = np.arange(customers).repeat(REPLICATES)
    guest = customer % 2 == 0
    rows = np.flatnonzero(~guest | (np.arange(len(guest)) % REPLICATES == 0))
    return noisy.take(rows)._replace(groups=np.where(guest, customers, customer)[rows])


def noise(X: Floats, rng: np.random.Generator) -> Floats:
    """A tenth of each column's spread. Columns of two values get none, unless all are such."""
    measured = np.array([len(np.unique(column)) > 2 for column in X.T])
    return NOISE * np.nanstd(X, axis=0) * (measured | ~measured.any()) * rng.normal(size=X.shape)


def development_cases(seed: int) -> Iterator[tuple[str, str, Case]]:
    listed = yaml.safe_load(development.LIST.read_text())["datasets"]
    for name in DATASETS:
        rng = np.random.default_rng(derive_seed(seed, name))
        for form, case in forms(*development.load(listed[name]), MAX_ROWS, rng).items():
            yield name, form, case


def reported_cases(seed: int) -> Iterator[tuple[str, str, Case]]:
    """The paper's sets, on which nothing is chosen, and a generated category."""
    rng = np.random.default_rng(derive_seed(seed, "reported"))
    for name, size in ("spambase", 5000), ("bank", 4000):
        data = load(name)
        yield from ((name, *each) for each in forms(data.X, data.y, size, rng).items())

    # Each recording is of one species. Half of the positive recordings are labeled.
    data, recordings = load("anuran"), raw_column("anuran", "RecordID").to_numpy()
    y = (raw_column("anuran", "Family") == "Hylidae").to_numpy()
    positive = rng.permutation(np.unique(recordings[y]))
    calls = Case(data.X, np.isin(recordings, positive[::2]), y)
    yield "anuran", "recordings, named", calls._replace(groups=recordings)
    yield "anuran", UNNAMED, calls

    level = rng.integers(1000, size=60_000)
    y = rng.permutation(1000)[level] < 150
    table = pd.DataFrame({"shop": [f"s{at}" for at in level], "amount": rng.normal(size=len(y))})
    yield (
        "generated",
        "class fixed by 1,000 values",
        Case(table, y & (rng.random(len(y)) < 0.37), y),
    )


def measure(cases: Any, seeds: Iterable[int]) -> pd.DataFrame:
    rows = []
    for seed in seeds:
        for name, form, case in cases(seed):
            with warnings.catch_warnings(action="ignore", category=EstimateWarning):
                est: Any = estimate_prior(
                    case.X, case.labeled, random_state=seed, groups=case.groups, random_labels=True
                )
            truth = case.y[~case.labeled].mean()
            rows.append(
                {"dataset": name, "form": form, "truth": truth, "alpha": est.alpha}
                | {"error": abs(est.alpha - truth), "width": np.ptp(est.interval)}
                | {"covered": est.interval[0] <= truth <= est.interval[1]}
                | {"grouped": any(mend.code == "near_copies" for mend in est.data.mends)}
            )
    return pd.DataFrame(rows)


def targets(table: pd.DataFrame) -> Iterator[Row]:
    means = table.groupby("form", sort=False).mean(numeric_only=True)
    base = means.loc[BASE]
    for form, mean in means.drop(BASE).iterrows():
        detail = f"{mean.error:.3f}; {BASE} {base.error:.3f}; "
        detail += f"near-copies found in {mean.grouped:.0%}"
        yield Row(f"Added error, {form}", mean.error - base.error, "<=", 0.015, "", detail)
        detail = f"width {mean.width:.3f}; {BASE} {base.covered:.0%}, {base.width:.3f}"
        yield Row(f"Coverage, {form}", 100 * mean.covered, ">=", 85, "%", detail)


def plain_data(seed: int) -> Iterator[tuple[str, Data]]:
    """Data whose rows were labeled one by one, each with the name of its kind."""
    for name, entry in yaml.safe_load(development.LIST.read_text())["datasets"].items():
        X, y = development.load(entry)
        rng = np.random.default_rng(derive_seed(seed, name, "plain"))
        rows = rng.permutation(len(y))[:MAX_ROWS]
        for frequency in PLAIN_FREQUENCIES:
            labeled = y[rows] & (rng.random(len(rows)) < frequency)
            yield f"development sets, {frequency:.0%} of positives known", Data(X[rows], labeled)
    for _, _, problem in everyday.problems(seed):
        yield "everyday tables", read_inputs(problem.X, problem.labeled).data


def false_groups() -> Iterator[Row]:
    runs = pd.DataFrame(
        (kind, any(mend.code == "near_copies" for mend in with_found_groups(data).mends))
        for seed in SEEDS
        for kind, data in plain_data(seed)
    )
    for kind, found in runs.groupby(0, sort=False)[1]:
        detail = f"{found.sum()} of {len(found)} runs"
        yield Row(f"False near-copies, {kind}", 100 * found.mean(), "<=", 0, "%", detail)


def reported_rows(table: pd.DataFrame) -> Iterator[Row]:
    for (name, form), runs in table.groupby(["dataset", "form"], sort=False):
        detail = f"{runs.alpha.mean():.3f} for a true {runs.truth.mean():.3f}; "
        detail += f"width {runs.width.mean():.3f}; "
        detail += f"near-copies found in {runs.grouped.sum()} of {len(runs)} runs"
        yield Row(f"Coverage: {name}, {form}", 100 * runs.covered.mean(), ">=", 85, "%", detail)


def run() -> Iterator[Row]:
    yield from targets(measure(development_cases, SEEDS))
    yield from false_groups()
    yield from reported_rows(measure(reported_cases, range(1, 8)))


if __name__ == "__main__":
    found = measure(development_cases, [int(seed) for seed in sys.argv[1:]] or SEEDS)
    print(found.round(3).to_string(), *targets(found), sep="\n")
