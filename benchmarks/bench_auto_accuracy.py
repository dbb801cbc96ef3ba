"""Accuracy of ``method="auto"`` on the development list, against the other methods.

Run as a module, it prints the full tables: ``python -m benchmarks.bench_auto_accuracy [SEED ...]``.
"""

import sys
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.development import Run, runs
from benchmarks.harness import Row
from puprior import METHODS, estimate_prior, estimate_prior_from_scores
from puprior.base.errors import EstimateWarning

SEEDS = (1, 2)
"""Seed 0 made the splits on which the settings were chosen."""
# On one score, the other two variants of DistCurve are DistCurve again.
# The last three fit their own models, and are compared in the workflow's study of bias.
OTHERS = ("auto", "distcurve_multi", "distcurve_raw", "pulscar", "pulsnar", "sar_em")
RIVALS = tuple(method for method in METHODS if method not in OTHERS)


def run() -> Iterator[Row]:
    yield from targets(measure(SEEDS))


def measure(seeds: Iterable[int]) -> pd.DataFrame:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", EstimateWarning)
        return pd.DataFrame(answers(problem, seed) for seed in seeds for problem in runs(seed))


def answers(problem: Run, seed: int) -> dict[str, Any]:
    """Every method's alpha. The rivals get auto's scores, so only the estimators differ."""
    ours = estimate_prior(problem.X, problem.labeled, random_state=seed, random_labels=True)
    assert ours.interval
    theirs = {
        method: estimate_prior_from_scores(ours.scores, problem.labeled, method).alpha
        for method in RIVALS
    }
    return {
        "dataset": problem.dataset,
        "split": problem.split,
        "truth": problem.alpha,
        "auto": ours.alpha,
        "low": ours.interval[0],
        "high": ours.interval[1],
        "bound": ours.upper_bound,
        **theirs,
    }


def errors(table: pd.DataFrame) -> pd.DataFrame:
    return table[["auto", *RIVALS]].sub(table.truth, axis=0).abs()


def targets(table: pd.DataFrame) -> Iterator[Row]:
    mae = errors(table).mean()
    rival = mae.drop("auto").idxmin()
    detail = f"MAE {mae.auto:.4f}; {rival} {mae[rival]:.4f}; {len(table)} runs"
    gain = 100 * (1 - mae.auto / mae[rival])
    yield Row("MAE below the best other method's", gain, ">=", 15, "%", detail)

    coverage = table.truth.between(table.low, table.high).mean()
    detail = f"truth below it in {(table.truth < table.low).sum()} runs, above in "
    detail += str((table.truth > table.high).sum())
    yield Row("Coverage of the 90 % interval, at least", 100 * coverage, ">=", 87, "%", detail)
    yield Row("Coverage of the 90 % interval, at most", 100 * coverage, "<=", 95, "%", detail)

    width, fixed = (table.high - table.low).mean(), 2 * np.quantile(errors(table).auto, coverage)
    detail = f"{width:.3f}; estimate plus or minus a constant {fixed:.3f}"
    yield Row("Mean width over a fixed width of equal coverage", width / fixed, "<=", 1, "", detail)

    held = 100 * (table.truth <= table.bound).mean()
    detail = f"{(table.bound - table.truth).mean():.3f} above the truth on average"
    yield Row("Coverage of the 90 % upper bound", held, ">=", 90, "%", detail)


def main(seeds: list[int]) -> None:
    table = measure(seeds)
    shown = errors(table).assign(
        coverage=table.truth.between(table.low, table.high), width=table.high - table.low
    )
    for key in "dataset", "split":
        means = shown.groupby(table[key]).mean()
        means.loc["all"] = shown.mean()
        print(means.to_markdown(floatfmt=".3f"), end="\n\n")
    for row in targets(table):
        print(f"{row.name}: {row.value:.3g} {row.unit} ({row.detail})")


if __name__ == "__main__":
    main([int(seed) for seed in sys.argv[1:]] or list(SEEDS))
