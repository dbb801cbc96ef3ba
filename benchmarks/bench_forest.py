"""PU Extra Trees: accuracy with the defaults; time and memory against scikit-learn's forest.

Both forests get the same rows (1,000 labeled positives, then the training set) and one thread. The
times are for 25 trees on both sides; accuracy and memory are for the default 100.
"""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier

from benchmarks.data import load
from benchmarks.harness import Row, cpu_seconds, peak_gigabytes, speedup
from puprior import PUExtraTrees
from puprior.study.forest.task import Task, draw_task

TIMED_TREES = 25
REPEATS = 5
BASELINE = "ExtraTreesClassifier"


def run() -> Iterator[Row]:
    PUExtraTrees(0.5, n_estimators=1).fit(np.eye(2), [1, 0]).predict(np.eye(2))
    for name, title, target in [("mnist", "MNIST", 0.925), ("unsw_nb15", "UNSW-NB15", 0.915)]:
        dataset = load(name)
        scores = [accuracy(draw_task(dataset, 1000, seed), seed) for seed in range(REPEATS)]
        detail = f"mean of {REPEATS} draws, from {min(scores):.4f} to {max(scores):.4f}"
        yield Row(f"Forest accuracy, {title}", float(np.mean(scores)), ">=", target, "", detail)
        task = draw_task(dataset, 1000, seed=0)
        yield from times(task, title)
        yield memory(task, title)


def accuracy(task: Task, seed: int) -> float:
    forest = PUExtraTrees(task.prior, random_state=seed).fit(task.X, task.s)
    return float(forest.score(task.X_test, task.y_test))


def times(task: Task, title: str) -> Iterator[Row]:
    ours = PUExtraTrees(task.prior, n_estimators=TIMED_TREES, n_jobs=1)
    theirs = ExtraTreesClassifier(TIMED_TREES, random_state=0)
    size = f"{title}, {TIMED_TREES} trees"
    mine, other = (cpu_seconds(partial(model.fit, task.X, task.s)) for model in (ours, theirs))
    yield speedup(f"Forest fit, {size}", mine, other, BASELINE, 1.5)
    mine, other = (cpu_seconds(partial(model.predict, task.X_test), 3) for model in (ours, theirs))
    yield speedup(f"Forest prediction, {size}", mine, other, BASELINE, 1)

    # nnPU stops early, so its trees are small. With the true labels both grow full-size trees.
    ours.set_params(risk="pn")
    mine, other = (
        cpu_seconds(partial(model.fit, task.X_train, task.y)) for model in (ours, theirs)
    )
    yield speedup(f"Supervised forest fit, {size}", mine, other, BASELINE, 1.5)


def memory(task: Task, title: str) -> Row:
    """The peak that fitting adds to a process that holds the data and has loaded its library.

    The whole processes are shown too. Ours is the larger, because Numba's runtime is in it.
    """
    forests = [
        f"from puprior import PUExtraTrees as Forest; model = Forest({task.prior}, n_jobs=1)",
        f"from sklearn.ensemble import {BASELINE} as Forest; model = Forest(random_state=0)",
    ]
    whole, added = [], []
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "task.npz"
        np.savez(file, X=task.X, s=task.s)
        for forest in forests:
            ready = f"""{forest}
import numpy as np
model.fit(np.eye(2), [1, 0])
X, s = np.load({str(file)!r}).values()
"""
            whole.append(1000 * peak_gigabytes(ready + "model.fit(X, s)"))
            added.append(whole[-1] - 1000 * peak_gigabytes(ready))
    detail = (
        f"{added[0]:.0f} MB; {BASELINE} {added[1]:.0f} MB "
        f"(whole process: {whole[0]:.0f} MB; {whole[1]:.0f} MB)"
    )
    return Row(
        f"Forest fit's added peak memory, {title}", added[0] / added[1], "<=", 1, "x", detail
    )
