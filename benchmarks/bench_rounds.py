"""The time of a later round of a review, over that of the first estimate."""

import warnings
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.bench_files import command
from benchmarks.harness import Row, cpu_seconds
from benchmarks.mixed_file import write_mixed
from puprior import Estimate, estimate_prior

RECALL = 0.9


def run() -> Iterator[Row]:
    for n_rows in 4_000, 100_000, 1_000_000:
        with TemporaryDirectory() as name, warnings.catch_warnings(action="ignore"):
            yield from _times(Path(name), n_rows)


def _times(folder: Path, n_rows: int) -> Iterator[Row]:
    """Of the third round, in Python and through the command."""
    data, named = folder / "data.csv", ("--label", "known", "--id", "id")
    y, review = (
        write_mixed(data, n_rows),
        ("review", data, *named, "--recall", RECALL, "--out", folder / "r"),
    )
    for number in 1, 2, 3:
        command(*review)
        sheet = pd.read_csv(path := folder / f"r/round-{number}.csv", dtype=str)
        sheet.assign(outcome=y[sheet["row"].astype(int) - 1]).to_csv(path, index=False)
    seconds = {
        "the command": (
            command(*review)[0],
            command("estimate", data, *named, "--out", folder / "e")[0],
        )
    }

    X, steps = pd.read_csv(data, index_col="id"), list[Estimate]()
    s = X.pop("known")
    estimate_prior(X[:4000], s[:4000], n_jobs=1)  # loads the kernels
    first = cpu_seconds(lambda: steps.append(estimate_prior(X, s, n_jobs=1)))

    def one_round() -> object:
        plan = steps[-1].plan_review(100, RECALL)
        steps.append(plan.estimate(y[plan.rows]))
        return steps[-1].progress

    seconds["Python"] = [cpu_seconds(one_round) for _ in range(3)][-1], first
    for way, (own, estimate) in seconds.items():
        title = f"A round over the first estimate, {n_rows:,} rows, {way}"
        yield Row(
            title, own / estimate, "<=", 1, "x", f"{own:.3g} s; the estimate {estimate:.3g} s"
        )
