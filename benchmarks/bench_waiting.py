"""What users wait for: the default estimate, the command, sparse forests, and a second thread."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import pandas as pd
from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier
from sklearn.model_selection import cross_val_predict
from threadpoolctl import threadpool_limits

from benchmarks.bench_transforms import spambase_split
from benchmarks.data import load
from benchmarks.harness import Row, cpu_seconds, process_cost, speedup
from puprior import PUExtraTrees, estimate_prior
from puprior.study.forest.task import draw_task

EXAMPLE = Path(__file__).parents[1] / "examples/transactions.csv"


def run() -> Iterator[Row]:
    X, labeled = spambase_split()
    estimate = partial(estimate_prior, X, labeled, random_labels=True)
    estimate()
    model = HistGradientBoostingClassifier(random_state=0)
    baseline = cpu_seconds(lambda: cross_val_predict(model, X, labeled, method="predict_proba"), 3)
    ours = cpu_seconds(partial(estimate, n_jobs=1), 3)
    yield speedup(
        "auto on Spambase, against boosting",
        ours,
        baseline,
        "five folds of HistGradientBoostingClassifier",
        6,
    )
    yield two_threads("auto", estimate)
    yield from command()
    task = draw_task(load("newsgroups"), 1000, seed=0)
    forest = PUExtraTrees(task.prior, n_estimators=100, n_thresholds=1)
    forest.fit(task.X[900:1100], task.s[900:1100])  # compiles
    ours = cpu_seconds(partial(forest.set_params(n_jobs=1).fit, task.X, task.s)) / 100
    # A hundred of scikit-learn's trees would take over twenty minutes.
    theirs = cpu_seconds(partial(ExtraTreesClassifier(1, random_state=0).fit, task.X, task.s))
    yield speedup("Forest on Newsgroups, a tree", ours, theirs, "ExtraTreesClassifier", 1)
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

    def seconds(line: list[str], repeats: int = 5) -> float:
        return min(process_cost(line, one_thread=False)[0] for _ in range(repeats))

    def first_run(line: list[str]) -> float:
        with TemporaryDirectory() as cache, patch.dict(os.environ, NUMBA_CACHE_DIR=cache):
            return seconds(line, 1)

    printed = [sys.executable, "-m", "puprior", "estimate", str(EXAMPLE), "--label", "known"]
    printed += ["--id", "transaction_id"]
    with TemporaryDirectory() as folder:
        written = [*printed, "--out", folder]
        warm, first = seconds(written), min(first_run(written) for _ in range(3))
        model, later = f"{folder}/model.pu", f"{folder}/later.csv"
        seconds([*printed, "--model", model], 1)
        pd.read_csv(EXAMPLE, dtype=str, nrows=1000).to_csv(later, index=False)
        predicted = seconds([*printed[:3], "predict", model, later, "--out", f"{folder}/s.csv"])
    baseline = seconds([sys.executable, "-c", "import pandas, sklearn.ensemble"])
    for title, own, target in [
        ("The README's estimate, warm", warm, 1.3),
        ("The README's estimate, without --out", seconds(printed), 1.3),
        ("predict on 1,000 rows", predicted, 0.7),
    ]:
        detail = f"{own:.3g} s; import pandas, sklearn.ensemble {baseline:.3g} s"
        yield Row(title, own / baseline, "<=", target, "x", detail)
    detail = f"{first:.3g} s; warm {warm:.3g} s"
    yield Row("The README's estimate, first run over warm", first / warm, "<=", 1.6, "x", detail)
