"""Audits: coverage under the worst rankings and any labeling, and width against a simple sample.

Run as a module for other seeds: ``python -m benchmarks.bench_audit [SEED]``.
"""

import sys
import warnings
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
import yaml
from scipy.stats import binomtest, hypergeom

from benchmarks import bench_bias, development, everyday
from benchmarks.data import load
from benchmarks.harness import Row
from puprior import Estimate, EstimateWarning, estimate_prior
from puprior.base.arrays import Floats, Ints
from puprior.base.seeds import derive_seed
from puprior.data.ledger import Ledger, Round, Strata
from puprior.review.audit import audited_share, draw_round
from puprior.study.bias.labelings import Problem
from puprior.study.bias.natural import READERS
from puprior.study.datasets import Unavailable
from puprior.study.datasets.sources import mirror_folder

SEED, SIZE, AUDITS, RECALIBRATED, LEVEL = 1, 100, 40, 3, 0.9
LEVELS = {0.8: 78, 0.9: 88, 0.99: 98}
"""Each level, and the percentage of draws that must hold in the worst case."""
SCREENED, KEPT, CONFIRMED = 200, 4, 5000
"""Draws of every simulated case; how many of the worst get fresh ones; and how many they get."""
PLANS: dict[str, list[tuple[float, float]]] = {
    "one round": [(1, 1)],
    "uneven strata": [(1, 1)],
    "two rounds": [(1, 1), (1, 1)],
    "three rounds": [(0.5, 1), (0.25, 1), (1, 1)],
    "a sheet half filled": [(1, 0.5)],
    "uneven strata, a tenth filled": [(1, 0.1)],
}
"""Each round's multiple of the case's size, and the part of its sheet that is filled."""


class Case(NamedTuple):
    """A simulated ranking and its audit. ``rate`` is the share of a stretch that is misplaced."""

    plan: str
    hidden: str
    rate: float
    size: int
    pile: int


def run(seed: int = SEED) -> Iterator[Row]:
    yield from worst_cases(seed)
    biased = ((labels, problem) for _, labels, problem in bench_bias.problems(seed))
    tables = ((f"everyday, {kind}", problem) for _, kind, problem in everyday.problems(seed))
    measured = []
    for source in biased, tables, rare(seed), abalone(seed), natural():
        measured.append(measure(source, seed))
        for labels, runs in measured[-1].groupby("labels", sort=False):
            yield from targets(str(labels), runs)
    measured.append(measure(by_prior(seed), seed, recalibrated=0))
    for labels, runs in measured[-1].groupby("labels", sort=False):
        yield from targets(str(labels), runs)
    runs = pd.concat(measured)
    detail = f"{len(runs) // AUDITS} problems; over Clopper and Pearson's, "
    detail += f"{(runs.width / runs.binomial).mean():.2f}"
    ratio = (runs.width / runs.plain).mean()
    yield Row("Width over an exact simple sample's, on average", ratio, "<=", 0.8, "", detail)


def worst_cases(seed: int) -> Iterator[Row]:
    """The cases that hold least often in a few draws are measured anew, in many."""
    for plan in PLANS:
        rng = np.random.default_rng(seed)
        listed = list(cases(plan, rng))
        screened = np.array([held(case, SCREENED, rng) for case in listed])
        order = screened[:, list(LEVELS).index(LEVEL)].argsort(axis=0)
        kept = [listed[at] for at in np.unique(order[:KEPT])]
        confirmed = np.array([held(case, CONFIRMED, rng) for case in kept])
        for (i, level), (j, what) in product(enumerate(LEVELS), enumerate(["interval", "bound"])):
            shares = 100 * confirmed[:, i, j]
            case = kept[shares.argmin()]
            detail = f"worst of {len(listed)}: {case.hidden}, rate {case.rate:.3f}, "
            detail += f"{case.size} checks of {case.pile:,} rows"
            name = f"The {what} holds at level {level}, worst case: {plan}"
            yield Row(name, shares.min(), ">=", LEVELS[level], "%", detail)


def cases(plan: str, rng: np.random.Generator) -> Iterator[Case]:
    """Every placement at rates from 0.1 % to 20 %, each with a size and a pile of its own."""
    largest = 1_000_000 if len(PLANS[plan]) == 1 else 10_000
    for hidden, rate in product(placements(np.zeros(0), 1), np.geomspace(0.001, 0.2, 16)):
        size, pile = np.exp(rng.uniform(np.log([20, 300]), np.log([1000, largest]))).astype(int)
        yield Case(plan, hidden, rate, min(size, pile // 3), pile)


def placements(depth: Floats, rate: float) -> dict[str, Floats]:
    """The chance of a positive at each ``depth`` of the ranking, from 0 at its top to 1."""
    return {
        "a useless ranking": np.full(len(depth), rate),
        "positives at the foot": np.where(depth < 0.3, 1, rate),
        "a rare class and positives at the foot": np.where(depth < 0.02, 1, rate * (depth > 0.5)),
        "positives in a band": np.where(depth < 0.1, 1, rate * (abs(depth - 0.6) < 0.1)),
        "negatives at the top": np.where(depth < 0.8, 1 - rate, 0),
        "both classes misplaced": np.where(depth < 0.5, 1 - rate, rate),
        "a reversed ranking": depth ** (1 / rate),
    }


def held(case: Case, draws: int, rng: np.random.Generator) -> Floats:
    """For each level, the shares of draws in which the interval and the bound hold."""
    rows = np.arange(case.pile)
    chances = placements((rows + 0.5) / case.pile, case.rate)[case.hidden]
    # Evenly spaced positives give the strata the largest variance.
    y = np.diff(np.floor(np.r_[0, chances.cumsum()] + 0.5))
    truth, counts = y.mean(), np.zeros((len(LEVELS), 2))
    for _ in range(draws):
        ranked, found, rounds = rows, 0, list[Round]()
        for multiple, filled in PLANS[case.plan]:
            if rounds:
                ranked = np.delete(ranked, ranked.searchsorted(rounds[-1].rows))
                found += int(y[rounds[-1].rows].sum())
            size = int(multiple * case.size)
            if case.plan.startswith("uneven"):
                drawn = uneven_round(ranked, size, rng)
            else:
                drawn = draw_round(ranked, size, found, rng)
            assert drawn.strata
            done, (starts, sizes, *rest) = slice(int(filled * size)), drawn.strata
            strata = Strata(starts[done], sizes[done], *rest)
            rounds.append(Round(drawn.rows[done], drawn.outcomes[done], strata))
        share = audited_share(Ledger(tuple(rounds)), y, case.pile)
        for at, level in enumerate(LEVELS):
            low, high = share.interval(level)
            counts[at] += low - 1e-12 <= truth <= high + 1e-12, truth <= share.bound(level) + 1e-12
    return counts / draws


def uneven_round(ranked: Ints, size: int, rng: np.random.Generator) -> Round:
    """Half the checks go to the top fifth, as they may on a stored sheet."""
    borders = np.interp(np.arange(size + 1), [0, size / 2, size], [0, len(ranked) / 5, len(ranked)])
    edges, order = borders.astype(int), rng.permutation(size)
    strata = Strata(edges[:-1][order], np.diff(edges)[order], len(ranked), 0)
    return Round(ranked[strata.starts + rng.integers(strata.sizes)], np.full(size, np.nan), strata)


def rare(seed: int) -> Iterator[tuple[str, Problem]]:
    return splits(seed, [{"alpha": 0.01, "labeled": 100, "unlabeled": 5000}])


def by_prior(seed: int) -> Iterator[tuple[str, Problem]]:
    listed = [s for s in yaml.safe_load(development.LIST.read_text())["splits"] if s["alpha"]]
    return splits(seed, [{"alpha": 0.005, "labeled": 100, "unlabeled": 5000}, *listed])


def splits(seed: int, wanted: list[dict]) -> Iterator[tuple[str, Problem]]:
    """Every set of the development list, with random labels, in each of these splits."""
    for name, entry in yaml.safe_load(development.LIST.read_text())["datasets"].items():
        X, y = development.load(entry)
        for split in wanted:
            labels = f"alpha {split['alpha']}"
            rng = np.random.default_rng(derive_seed(seed, name, labels))
            rows, known = development.draw(y, rng, **split)
            yield labels, Problem(X[rows], np.arange(len(rows)) < known, y[rows], None)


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


def measure(
    problems: Iterable[tuple[str, Problem]], seed: int, recalibrated: int = RECALIBRATED
) -> pd.DataFrame:
    """Many audits of each problem. Only the first few get the recalibration of a real one."""
    rows, rng = [], np.random.default_rng(seed)
    for labels, problem in problems:
        X, labeled, y, _ = problem
        with warnings.catch_warnings(action="ignore", category=EstimateWarning):
            est = estimate_prior(X, labeled, random_state=seed, random_labels=True)
        ranked, truth, n = est.forecast.to_check, y[~labeled].mean(), est.n_unlabeled
        size = min(SIZE, n)
        plain, binomial = simple_widths(n, int(y[~labeled].sum()), size)
        for audit in range(AUDITS):
            drawn = draw_round(ranked, size, 0, rng)
            share = audited_share(Ledger((drawn,)), y * 1.0, n)
            low, high = share.interval(LEVEL)
            # As in a real audit, the ends stay within what the unchecked rows allow.
            limits = (y[drawn.rows].sum() + np.array([0, n - size])) / n
            rows.append(
                {
                    "labels": labels,
                    "error": abs(share.alpha - truth),
                    "covered": low <= truth <= high,
                    "width": np.ptp(np.clip([low, high], *limits)),
                    "plain": plain,
                    "binomial": binomial,
                }
                | (ranges_after(est, problem, rng) if audit < recalibrated and size < n else {})
            )
    return pd.DataFrame(rows)


def simple_widths(pile: int, positives: int, size: int) -> tuple[float, float]:
    """The mean width of a simple random sample's exact interval, and of Clopper and Pearson's."""
    chances = hypergeom.pmf(np.arange(size + 1), pile, positives, size)
    likely = np.flatnonzero(chances > 1e-5)
    exact = [most(pile, size, k) + most(pile, size, size - k) - pile for k in likely]
    binomial = [np.ptp(binomtest(k, size).proportion_ci(LEVEL)) for k in likely]
    return chances[likely] @ exact / pile, chances[likely] @ binomial


@cache
def most(pile: int, size: int, hits: int) -> int:
    """The upper end of the hypergeometric interval, as a number of rows."""

    def too_many(positives: int) -> bool:
        return hypergeom.cdf(hits, pile, positives, size) <= (1 - LEVEL) / 2

    return bisect_left(range(pile + 1), True, key=too_many) - 1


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
    detail += f"simple sample {mean.plain:.3f}"
    yield Row(f"Coverage: {labels}", 100 * mean.covered, ">=", 88, "%", detail)
    for what in "finds", "segments":
        if pd.notna(value := mean.get(what)):
            yield Row(f"Coverage of {what} afterwards: {labels}", 100 * value, ">=", 85, "%", "")
    widths = runs[["width", "plain", "binomial"]].groupby(np.arange(len(runs)) // AUDITS).mean()
    detail = f"worst problem {(widths.width / widths.plain).max():.2f}; over Clopper and "
    detail += f"Pearson's {mean.width / mean.binomial:.2f}, "
    detail += f"worst problem {(widths.width / widths.binomial).max():.2f}"
    name = f"Width over an exact simple sample's: {labels}"
    yield Row(name, mean.width / mean.plain, "<=", 1, "", detail)


if __name__ == "__main__":
    print(*run(int(sys.argv[1]) if sys.argv[1:] else SEED), sep="\n")
