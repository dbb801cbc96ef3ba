"""Reviews in rounds: finds, reading, the stop and the bound.

The settings were chosen with the seeds 0 to 2. These runs use later ones.
"""

import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from benchmarks import everyday, reviewing
from benchmarks.harness import Row
from puprior import Estimate, estimate_prior, estimate_prior_from_scores
from puprior.study.bias.labelings import Problem

TABLE_SEEDS, TEXT_SEEDS, KNOWN_PAPERS = (10,), (10, 11, 12), 10
RECALL, LEVEL = 0.9, 0.95
SIMULATIONS, SIMULATED_LEVEL = 300, 0.9
LEAST_FINDS = {"rule": 0.8, "random": 0.97, "obvious": 0.97}


def run() -> Iterator[Row]:
    for part in finds, reading, bound:
        yield from part()


def finds() -> Iterator[Row]:
    cases = ((kind, p, seed) for seed in TABLE_SEEDS for _, kind, p in everyday.problems(seed))
    for kind, own in _table(_finds, cases).groupby("kind"):
        ours, unlearned = ((own[name] / own["forest"]).mean() for name in ("ours", "unlearned"))
        totals = f"{own['ours'].sum()} finds; the forest {own['forest'].sum()}"
        detail = f"{totals}; without learning {unlearned:.2f} x"
        yield Row(
            f"Finds in six rounds over the forest's: {kind}",
            ours,
            ">=",
            LEAST_FINDS[str(kind)],
            "x",
            detail,
        )


def reading() -> Iterator[Row]:
    papers = [(p, s) for s in TEXT_SEEDS for _, p in reviewing.screening_problems(s, KNOWN_PAPERS)]
    tables = [(p, s) for s in TABLE_SEEDS for _, k, p in everyday.problems(s) if k == "random"]
    for what, cases in ("papers", papers), ("tables", tables):
        runs = _table(_reading, ((*case, what == "papers") for case in cases))
        mean = runs.mean()
        if what == "papers":
            detail = f"{mean['to_95']:.3f} of the pile; ASReview {mean['asreview']:.3f}"
            yield Row(
                "Reading to 95 % of the papers, over ASReview's",
                mean["to_95"] / mean["asreview"],
                "<=",
                1,
                "x",
                detail,
            )
        errors = (runs["forecast"] / runs["proof"] - 1).abs()
        detail = (
            f"{mean['proof']:.3f} of the pile; the test {mean['test']:.3f}; least recall "
            f"{runs['recall'].min():.3f}; forecast of round 5 off by {errors.median():.0%}"
        )
        title = f"Reading to a proven recall over the hypergeometric test's: {what}"
        yield Row(title, mean["proof"] / mean["test"], "<=", 1.15, "x", detail)


def bound() -> Iterator[Row]:
    mean = _table(_simulated, ((seed,) for seed in range(SIMULATIONS))).mean()
    detail = f"{SIMULATIONS} reviews; the recall is missed in {mean['missed']:.1%}"
    yield Row(
        "Reviews in which the bound ever fails",
        mean["failed"],
        "<=",
        round(1 - SIMULATED_LEVEL, 9),
        "",
        detail,
    )


def _table(work: Callable[..., dict[str, Any]], cases: Iterable[tuple[Any, ...]]) -> pd.DataFrame:
    def quietly(*case: Any) -> dict[str, Any]:
        with warnings.catch_warnings(action="ignore"):
            return work(*case)

    return pd.DataFrame(Parallel(-1)(delayed(quietly)(*case) for case in cases))


def _rounds(
    est: Estimate, y: np.ndarray, size: int, recall: float | None, seed: int
) -> Iterator[tuple[Estimate, Estimate]]:
    """The estimate before and after each round, until the review is done."""
    while not est.progress.done:
        plan = est.plan_review(size, recall, seed)
        yield est, (est := plan.estimate(y[plan.rows]))


def _finds(kind: str, problem: Problem, seed: int) -> dict[str, Any]:
    first, size = (
        estimate_prior(problem.X, problem.labeled, random_state=seed, n_jobs=1),
        reviewing.round_size(problem),
    )
    steps = _rounds(first, problem.y, size, None, seed)
    last = [next(steps)[1] for _ in range(reviewing.ROUNDS)][-1]
    unlearned = problem.y[first.forecast.to_check[: last.n_checked]].sum()
    forest = reviewing.forest_finds(problem, last.n_checked, seed)
    return {"kind": kind, "ours": last.n_found, "unlearned": unlearned, "forest": forest}


def _reading(problem: Problem, seed: int, is_text: bool) -> dict[str, Any]:
    """Shares of the pile. The test reads in our order, and without draws."""
    first = estimate_prior(problem.X, problem.labeled, level=LEVEL, random_state=seed, n_jobs=1)
    y, size, n_rows = problem.y, reviewing.batch_size(problem), first.n_unlabeled
    on_sheets, by_rank, test = [], [], None
    for before, after in _rounds(first, y, size, None, seed):
        rows = after.ledger.rounds[-1].rows
        on_sheets += [*rows]
        by_rank += [*rows[np.argsort(-before.learned_scores[rows])]]
        unread = n_rows - after.n_checked
        if not test and reviewing.hypergeometric_stops(
            y[by_rank], unread, first.n_labeled, RECALL, 1 - LEVEL
        ):
            test = after.n_checked
        if test and (
            not is_text or y[on_sheets].sum() >= reviewing.TEXT_RECALL * y[~problem.labeled].sum()
        ):
            break
    steps = [after.progress for _, after in _rounds(first, y, size, RECALL, seed)]
    fifth = steps[:5][-1]
    found = {
        "test": (test or n_rows) / n_rows,
        "proof": steps[-1].n_checked / n_rows,
        "forecast": (fifth.n_checked + (fifth.checks_needed or 0)) / n_rows,
        "recall": (first.n_labeled + steps[-1].found) / y.sum(),
    }
    if not is_text:
        return found
    orders = {"to_95": np.array(on_sheets), "asreview": reviewing.asreview_order(problem, seed)}
    return found | {name: reviewing.share_read(problem, order) for name, order in orders.items()}


def _simulated(seed: int) -> dict[str, Any]:
    """Up to a third of the hidden positives score just like negatives."""
    rng = np.random.default_rng(seed)
    s = np.arange(3000) < 30
    y = s | (rng.random(3000) < 0.08)
    plain = s | (y & (rng.random(3000) > rng.uniform(0.05, 1 / 3)))
    first = estimate_prior_from_scores(rng.normal(size=3000) + 5 * plain, s, level=SIMULATED_LEVEL)
    steps = [after.progress for _, after in _rounds(first, y, 150, RECALL, seed)]
    failed = any(each.found + each.at_most_left < y[~s].sum() for each in steps)
    return {"failed": failed, "missed": s.sum() + steps[-1].found < RECALL * y.sum()}
