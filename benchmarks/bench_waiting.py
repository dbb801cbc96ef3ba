"""What users wait for: the default estimate, the command, sparse forests, and a second thread."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.model_selection import cross_val_predict
from threadpoolctl import threadpool_limits

from benchmarks.bench_transforms import spambase_split
from benchmarks.data import load
from benchmarks.harness import Row, cpu_seconds, process_cost, speedup
from puprior import PUExtraTrees, estimate_prior
from puprior.study.forest.task import draw_task

EXAMPLE = Path(__file__).parents[1] / "examples/transactions.csv"
TREES = 20
RELEASE = {"nnpu": 0.027, "upu": 0.156}
"""The time of commit 527cec3's forests on Newsgroups, over that of scikit-learn's."""


def run() -> Iterator[Row]:
    X, labeled = spambase_split()
    estimate = partial(estimate_prior, X, labeled)
    estimate()
    model = HistGradientBoostingClassifier(random_state=0)
    baseline = cpu_seconds(lambda: cross_val_predict(model, X, labeled, method="predict_proba"), 3)
    ours = cpu_seconds(partial(estimate, n_jobs=1), 3)
    yield speedup(
        "auto on Spambase, against boosting",
        ours,
        baseline,
        "five folds of HistGradientBoostingClassifier",
        3.2,
    )
    yield two_threads("auto", estimate)
    yield from command()

    task = draw_task(load("newsgroups"), 1000, seed=0)
    forest = PUExtraTrees(task.prior, n_estimators=TREES, n_thresholds=1, n_jobs=1)
    forest.fit(task.X[900:1100], task.s[900:1100])
    # scikit-learn's trees take 15 s each on this matrix, so a tenth of them are timed.
    supervised = RandomForestClassifier(TREES // 10, random_state=0)
    baseline = 10 * cpu_seconds(partial(supervised.fit, task.X, task.s))
    for risk, before in RELEASE.items():
        ours = cpu_seconds(partial(forest.set_params(risk=risk).fit, task.X, task.s))
        detail = f"{ours:.3g} s; RandomForestClassifier {baseline:.3g} s; the release {before} x"
        title = f"Forest on Newsgroups, {risk}, {TREES} trees, over scikit-learn's"
        yield Row(title, ours / baseline, "<=", round(before / 3, 3), "x", detail)
    forest.set_params(risk="nnpu", n_estimators=100)
    yield two_threads(
        "the forest", lambda n_jobs: forest.set_params(n_jobs=n_jobs).fit(task.X, task.s), 1
    )


def two_threads(name: str, work: Callable[..., object], repeats: int = 5) -> Row:
    def elapsed(n_jobs: int) -> float:
        start = time.perf_counter()
        work(n_jobs=n_jobs)
        return time.perf_counter() - start

    with threadpool_limits(1):
        one, two = (min(elapsed(n_jobs) for _ in range(repeats)) for n_jobs in (1, 2))
    return speedup(f"Two threads for {name}, elapsed", two, one, "one thread", 1.6)


def command() -> Iterator[Row]:
    """The README's command, as a whole process with all its threads."""
    with TemporaryDirectory() as folder, patch.dict(os.environ, NUMBA_CACHE_DIR=folder):
        line = [sys.executable, "-m", "puprior", "estimate", str(EXAMPLE), "--label", "known"]
        line += ["--id", "transaction_id"]
        written, imports = (
            [*line, "--out", folder],
            [sys.executable, "-c", "import pandas, sklearn.ensemble"],
        )
        first = process_cost(written, one_thread=False)[0]
        warm, printed, baseline = (
            min(process_cost(each, one_thread=False)[0] for _ in range(3))
            for each in (written, line, imports)
        )
    for title, own, most in (
        ("warm", warm, 1.5),
        ("without --out", printed, 1.5),
        ("first run", first, 2.8),
    ):
        detail = f"{own:.3g} s; import pandas, sklearn.ensemble {baseline:.3g} s"
        yield Row(f"The README's estimate, {title}", own / baseline, "<=", most, "x", detail)
