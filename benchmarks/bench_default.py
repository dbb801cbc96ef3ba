"""The default range where labels may be anything: its coverage, its width and the time it takes.

Run as a module, it prints the full table: ``python -m benchmarks.bench_default [SEED ...]``.
"""

import sys
import warnings
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from benchmarks import bench_bias, development, everyday
from benchmarks.harness import Row, cpu_seconds
from puprior import EstimateWarning, estimate_prior
from puprior.study.bias.labelings import Problem

SEEDS = (200, 201, 202)
"""The settings were chosen on seeds 100 to 102."""
ABOUT_BIAS = {"bias", "block", "delay", "missing_text", "boilerplate", "leak", "leak_left_out"}
"""The codes of the doubts that say the labels are no random sample."""


def run() -> Iterator[Row]:
    yield from targets(measure(SEEDS))
    yield from added_time()


def measure(seeds: Iterable[int]) -> pd.DataFrame:
    sources = {"everyday": everyday.problems, "clean": bench_bias.problems}
    return pd.DataFrame(
        {"family": family, "dataset": name, "labels": labels, "seed": seed} | answer(problem, seed)
        for seed in seeds
        for family, problems in sources.items()
        for name, labels, problem in problems(seed)
    )


def answer(problem: Problem, seed: int) -> dict[str, float]:
    with warnings.catch_warnings(action="ignore", category=EstimateWarning):
        found = estimate_prior(problem.X, problem.labeled, random_state=seed, n_jobs=1)
    truth, wide, narrow = problem.alpha, found.share.ends, found.interval_if_random or (0, 1)
    codes = {doubt.code for doubt in found.share.doubts}
    return {
        "truth": truth,
        "alpha": found.alpha,
        "low": wide[0],
        "high": wide[1],
        "covers": wide[0] <= truth <= wide[1],
        "width": wide[1] - wide[0],
        "covers if random": narrow[0] <= truth <= narrow[1],
        "width if random": narrow[1] - narrow[0],
        "bound holds": truth <= found.share.bound,
        "warned": bool(codes & ABOUT_BIAS),
        "block": "block" in codes,
    }


def targets(runs: pd.DataFrame) -> Iterator[Row]:
    random = runs[runs.labels == "random"]
    for title, part, target in [
        ("biased labels", runs[runs.labels != "random"], 90),
        ("labels picked by a rule", runs[runs.labels == "rule"], 80),
        ("random labels", random, 95),
    ]:
        detail = "; ".join(
            f"{family}: {each.covers.sum()} of {len(each)}, median width {each.width.median():.2f}"
            for family, each in part.groupby("family")
        )
        yield Row(f"Coverage, {title}", 100 * part.covers.mean(), ">=", target, "%", detail)
    clean, tables = (random[random.family == family] for family in ("clean", "everyday"))
    detail = f"{clean.dataset.nunique()} sets; if random {clean['width if random'].median():.2f}"
    yield Row(
        "Median width, clean sets, random labels", clean.width.median(), "<=", 0.4, "", detail
    )
    title, detail = "Warnings of bias, everyday tables, random labels", f"{len(tables)} runs"
    yield Row(title, 100 * tables.warned.mean(), "<=", 10, "%", detail)


def added_time() -> Iterator[Row]:
    rng = np.random.default_rng(0)
    cases = {f"{name}, {kind}": each[:2] for name, kind, each in everyday.problems(SEEDS[0])}
    for title, (X, y) in {
        "7,000 x 10": development.gaussians(rng, 10, 4, 1),
        "7,000 x 2,000": development.gaussians(rng, 2000, 8, 1),
        "sparse": development.documents(rng, 20_000, 100, 9, 0.3),
    }.items():
        cases[title] = X, y & (rng.random(len(y)) < 1 / 3)
    estimate = partial(estimate_prior, random_state=0, n_jobs=1)
    with warnings.catch_warnings(action="ignore", category=EstimateWarning):
        times = pd.DataFrame.from_dict(
            {
                title: [
                    cpu_seconds(partial(estimate, *case, random_labels=vouched), repeats=2)
                    for vouched in (False, True)
                ]
                for title, case in cases.items()
            },
            orient="index",
        )
    ratios = times[0] / times[1]
    detail = f"{len(ratios)} tables; median {ratios.median():.2f}; "
    detail += f"at most {ratios.max():.2f}, on {ratios.idxmax()}"
    yield Row("Time over that of random_labels=True", ratios.mean(), "<=", 1.5, "x", detail)


if __name__ == "__main__":
    found = measure([int(seed) for seed in sys.argv[1:]] or SEEDS)
    means = ["covers", "covers if random", "bound holds", "warned", "block"]
    columns = dict.fromkeys(means, "mean") | dict.fromkeys(["width", "width if random"], "median")
    print(found.groupby(["family", "labels"]).agg(columns).to_markdown(floatfmt=".2f"))
    print(*targets(found), sep="\n")
