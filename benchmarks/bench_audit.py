"""Audits of 100 rows: coverage under any labeling, and width against a simple random sample.

Run as a module for other seeds: ``python -m benchmarks.bench_audit [SEED]``.
"""

import sys
import warnings
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
import yaml

from benchmarks import bench_bias, development
from benchmarks.data import load
from benchmarks.harness import Row
from puprior import Estimate, EstimateWarning, estimate_prior
from puprior.base.seeds import derive_seed
from puprior.data.ledger import Ledger
from puprior.review.audit import Proportion, audited_share, draw_round
from puprior.study.bias.labelings import Problem
from puprior.study.bias.natural import READERS
from puprior.study.datasets import Unavailable
from puprior.study.datasets.sources import mirror_folder

SEED, SIZE, AUDITS, RECALIBRATED, LEVEL = 1, 100, 40, 3, 0.9
RARE = "alpha 0.01"


def run(seed: int = SEED) -> Iterator[Row]:
    biased = ((labels, problem) for _, labels, problem in bench_bias.problems(seed))
    for source in biased, rare(seed), abalone(seed), natural():
        for labels, runs in measure(source, seed).groupby("labels", sort=False):
            yield from targets(str(labels), runs)


def rare(seed: int) -> Iterator[tuple[str, Problem]]:
    for name, entry in yaml.safe_load(development.LIST.read_text())["datasets"].items():
        X, y = development.load(entry)
        rng = np.random.default_rng(derive_seed(seed, name, RARE))
        rows, known = development.draw(y, rng, 0.01, 100, 5000)
        yield RARE, Problem(X[rows], np.arange(len(rows)) < known, y[rows], None)


def abalone(seed: int) -> Iterator[tuple[str, Problem]]:
    data = load("abalone")
    for repeat in range(5):
        rng = np.random.default_rng(derive_seed(seed, "abalone", repeat))
        rows, known = development.draw(data.y, rng, None, 1000, 10_000)
        yield "Abalone", Problem(data.X[rows], np.arange(len(rows)) < known, data.y[rows], None)


def natural() -> Iterator[tuple[str, Problem]]:
    for name, file in ("nhanes", "diabetes.csv.gz"), ("disdat", "index.csv"):
        mirror = mirror_folder()
        if mirror is None or not (mirror / name / file).is_file():
            raise Unavailable(f"The mirror has no {name}/{file}.")
        yield from ((name, problem) for _, problem in READERS[name](mirror / name / file))


def measure(problems: Iterable[tuple[str, Problem]], seed: int) -> pd.DataFrame:
    """Many audits of each problem. Only the first few get the recalibration of a real one."""
    rows, rng = [], np.random.default_rng(seed)
    for labels, problem in problems:
        X, labeled, y, _ = problem
        with warnings.catch_warnings(action="ignore", category=EstimateWarning):
            est = estimate_prior(X, labeled, random_state=seed)
        ranked, truth, n = est.forecast.to_check, y[~labeled].mean(), est.n_unlabeled
        assert est.interval
        size = min(SIZE, n)
        for audit in range(AUDITS):
            drawn = draw_round(ranked, est.row_probabilities[ranked], size, 0, rng)
            share = audited_share(Ledger((drawn,)), y * 1.0, n)
            sample = y[rng.choice(ranked, size, replace=False)]
            plain = Proportion(sample.mean(), size / (1 - size / (n + 1)))
            low, high = share.interval(LEVEL)
            rows.append(
                {
                    "labels": labels,
                    "error": abs(share.alpha - truth),
                    "covered": low <= truth <= high,
                    "width": high - low,
                    "plain": np.ptp(plain.interval(LEVEL)),
                    "first": est.interval[0] <= truth <= est.interval[1],
                }
                | (ranges_after(est, problem, rng) if audit < RECALIBRATED and size < n else {})
            )
    return pd.DataFrame(rows)


def ranges_after(first: Estimate, problem: Problem, rng: np.random.Generator) -> dict[str, float]:
    """Coverage after an audit: of the finds, and of the fifths of the column that biases labels."""
    plan, y, unlabeled = first.plan_audit(SIZE, rng), problem.y, ~problem.labeled
    est = plan.estimate(y[plan.rows])
    finds, found = est.finds(), y[est.forecast.to_check].cumsum()
    covered = {"finds": np.mean([r.lower <= found[k - 1] <= r.upper for k, r in finds.iterrows()])}
    if problem.column is None or not isinstance(problem.X, np.ndarray):
        return covered
    values = pd.Series(problem.X[:, problem.column].ravel())
    fifths = (values.rank(pct=True).fillna(0) * 4.999).astype(int)
    table = est.by(fifths.to_numpy())
    shares = pd.Series(y)[unlabeled].groupby(fifths[unlabeled]).mean()
    return covered | {"segments": shares.between(table.lower - 1e-9, table.upper + 1e-9).mean()}


def targets(labels: str, runs: pd.DataFrame) -> Iterator[Row]:
    mean = runs.mean(numeric_only=True)
    detail = f"{len(runs) // AUDITS} problems; error {mean.error:.3f}; width {mean.width:.3f}, "
    detail += f"simple sample {mean.plain:.3f}; covered without an audit {mean['first']:.0%}"
    yield Row(f"Coverage: {labels}", 100 * mean.covered, ">=", 88, "%", detail)
    for what in "finds", "segments":
        if pd.notna(value := mean.get(what)):
            yield Row(f"Coverage of {what} afterwards: {labels}", 100 * value, ">=", 85, "%", "")
    if labels.split(",")[0] in ("random", "column", "obvious", "subtype"):
        yield Row(
            f"Width over a simple sample's: {labels}", mean.width / mean.plain, "<=", 0.7, "", ""
        )


if __name__ == "__main__":
    print(*run(int(sys.argv[1]) if sys.argv[1:] else SEED), sep="\n")
