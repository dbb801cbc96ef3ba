"""The default range where labels may be anything: its coverage, its width and the time it takes.

Run as a module, it prints the full table: ``python -m benchmarks.bench_default [SEED ...]``.
"""

import sys
import warnings
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from benchmarks import bench_audit, bench_bias, development, everyday
from benchmarks.harness import Row, cpu_seconds
from puprior import Estimate, EstimateWarning, estimate_prior, estimate_prior_from_scores, metrics
from puprior.base.arrays import Mask
from puprior.study.bias.labelings import Problem

SEEDS = (400, 401, 402)
"""The settings were chosen on seeds 100 to 102, 200 to 202 and 300 to 302."""
ABOUT_BIAS = {"bias", "block", "delay", "missing_text", "boilerplate", "leak", "leak_left_out"}
"""The codes of the doubts that say the labels are no random sample."""


def run() -> Iterator[Row]:
    yield from targets(measure(SEEDS))
    yield at_the_limit()
    yield from added_time()
    yield from reported()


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
        others = other_ranges(found, problem.y)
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
    } | others


def other_ranges(found: Estimate, y: Mask) -> dict[str, float]:
    """The share of each kind of range that holds its true value."""
    scores, unlabeled = found.row_ranking.scores, ~found.labeled
    finds, ranked = found.finds(), y[found.forecast.to_check].cumsum()
    thirds = np.digitize(scores, np.quantile(scores[found.labeled], [0.1, 0.5]))
    table, shares = found.by(thirds), pd.Series(y[unlabeled]).groupby(thirds[unlabeled]).mean()
    prior, (low, high) = min(found.alpha, 0.99), found.share.ends
    ends = metrics.intervals(found.labeled, scores, prior, prior_interval=(min(low, prior), high))
    auc = roc_auc_score(y[unlabeled], scores[unlabeled])
    return {
        "finds": pd.Series(ranked[finds.index - 1], finds.index)
        .between(finds.lower, finds.upper)
        .mean(),
        "segments": shares.between(table.lower - 1e-9, table.upper + 1e-9).mean(),
        "AUC": ends["roc_auc"][0] <= auc <= ends["roc_auc"][1],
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
    for kind in "finds", "segments", "AUC":
        by_bias = runs[kind].groupby(runs.labels == "random").mean()
        detail = f"{by_bias[True]:.0%} under random labels"
        yield Row(f"Coverage of {kind}, biased labels", 100 * by_bias[False], ">=", 85, "%", detail)
    clean, tables = (random[random.family == family] for family in ("clean", "everyday"))
    detail = f"{clean.dataset.nunique()} sets; if random {clean['width if random'].median():.2f}"
    yield Row(
        "Median width, clean sets, random labels", clean.width.median(), "<=", 0.4, "", detail
    )
    title, detail = "Warnings of bias, everyday tables, random labels", f"{len(tables)} runs"
    yield Row(title, 100 * tables.warned.mean(), "<=", 10, "%", detail)


def at_the_limit() -> Row:
    """The worst labels that the range allows for: most positives are known a twelfth as often."""
    rng, ratios = np.random.default_rng(SEEDS[0]), []
    for shift, cut in [*product((2, 3, 4), (-0.5, 0, 0.5))] * 10:
        y, noise = rng.random(8000) < 0.3, rng.normal(size=8000)
        s = y & (rng.random(len(y)) < np.where(noise > cut, 0.6, 0.05))
        with warnings.catch_warnings(action="ignore", category=EstimateWarning):
            ratios.append(
                estimate_prior_from_scores(noise + shift * y, s).share.bound / y[~s].mean()
            )
    detail = f"{len(ratios)} simulations; at worst the bound is {min(ratios):.2f} of the truth"
    held = 100 * np.mean(np.greater_equal(ratios, 1), dtype=float)
    return Row("The bound holds at a twelvefold step", float(held), ">=", 85, "%", detail)


def reported() -> Iterator[Row]:
    """Natural labels, and Abalone, whose classes hardly differ. They chose no setting."""
    problems = *bench_audit.natural(), *bench_audit.abalone(0)
    runs = pd.DataFrame({"name": name} | answer(problem, 0) for name, problem in problems)
    for name, each in runs.groupby("name"):
        detail = (
            f"{each.covers.sum()} of {len(each)}, median width {each.width.median():.2f}, "
            f"{(each.truth < each.low).sum()} too high; "
            f"if random {each['covers if random'].sum()}, "
            f"median width {each['width if random'].median():.2f}; median truth "
            f"{each.truth.median():.3f}"
        )
        yield Row(f"Coverage, {name}", 100 * each.covers.mean(), ">=", 80, "%", detail)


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
