"""What users wait for: the default estimate, the command, sparse forests, and a second thread."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import cross_val_predict
from threadpoolctl import threadpool_limits

from benchmarks.bench_transforms import spambase_split
from benchmarks.data import load
from benchmarks.harness import Row, cpu_seconds, process_cost, speedup
from benchmarks.release import ROOT, python, release
from puprior import PUExtraTrees, estimate_prior
from puprior.study.forest.task import Task, draw_task

EXAMPLE = ROOT / "examples/transactions.csv"
TREES = {"nnPU": 100, "uPU": 20}
"""The paper has 100, but the release takes five minutes for so many uPU trees."""
TIME_FORESTS = f"""
import sys, time
import numpy as np
from scipy.sparse import load_npz
from puprior import PUExtraTrees

X, s, prior = load_npz(sys.argv[1]), np.load(sys.argv[2]), float(sys.argv[3])
forest = PUExtraTrees(prior, n_thresholds=1, n_jobs=1)
forest.fit(X[900:1100], s[900:1100])  # compiles
for risk, trees in {TREES}.items():
    start = time.process_time()
    forest.set_params(risk=risk.lower(), n_estimators=trees).fit(X, s)
    print(time.process_time() - start)
"""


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
    task = draw_task(load("newsgroups"), 1000, seed=0)
    with release() as old:
        yield from command(old)
        yield from forests(task, old)
    forest = PUExtraTrees(task.prior, n_estimators=100, n_thresholds=1)
    forest.fit(task.X[900:1100], task.s[900:1100])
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


def forests(task: Task, old: Path) -> Iterator[Row]:
    X, s = old / "X.npz", old / "s.npy"
    sparse.save_npz(X, task.X)
    np.save(s, task.s)
    line = ["-c", TIME_FORESTS, str(X), str(s), str(task.prior)]
    now, before = (subprocess.check_output([*python(c), *line]).split() for c in (ROOT, old))
    for risk, own, theirs in zip(TREES, now, before, strict=True):
        title = f"Forest on Newsgroups, {risk}, {TREES[risk]} trees"
        yield speedup(title, float(own), float(theirs), "the release", 3)


def command(old: Path) -> Iterator[Row]:
    """The README's command, as a whole process with all its threads."""

    def seconds(line: list[str], repeats: int = 5) -> float:
        return min(process_cost(line, one_thread=False)[0] for _ in range(repeats))

    def first_run(checkout: Path) -> float:
        with TemporaryDirectory() as cache, patch.dict(os.environ, NUMBA_CACHE_DIR=cache):
            return seconds([*python(checkout), *written], 1)

    printed = ["-m", "puprior", "estimate", str(EXAMPLE), "--label", "known"]
    printed += ["--id", "transaction_id"]
    written = [*printed, "--out", str(old / "findings")]
    baseline = seconds([sys.executable, "-c", "import pandas, sklearn.ensemble"])
    for title, line in ("warm", written), ("without --out", printed):
        own = seconds([*python(ROOT), *line])
        detail = f"{own:.3g} s; import pandas, sklearn.ensemble {baseline:.3g} s"
        yield Row(f"The README's estimate, {title}", own / baseline, "<=", 1.5, "x", detail)
    now, before = (min(first_run(checkout) for _ in range(3)) for checkout in (ROOT, old))
    yield speedup("The README's estimate, first run", now, before, "the release", 2)
