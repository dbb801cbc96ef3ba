"""The distance curve against NumPy loops over a precomputed distance matrix."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
from scipy.spatial.distance import cdist

from benchmarks.harness import Row, cpu_seconds, peak_gigabytes, speedup
from puprior import distance_curve
from puprior.base.arrays import Floats, Ints
from puprior.curve.draws import draw_positives

N_LABELED, N_UNLABELED, REPEATS = 1000, 10_000, 10

TEN_MILLION = """
import numpy as np, puprior
scores = np.random.default_rng(0).normal(size=10_010_000)
scores[:3_000_000] += 2
puprior.estimate_prior_from_scores(scores, np.arange(len(scores)) < 10_000, "distcurve")
"""


def deleting_loop(distances: Floats, draws: Ints) -> Floats:
    """Algorithm 1 as written: search the remaining columns, then delete one."""
    remaining, found = np.arange(distances.shape[1]), np.empty(len(draws))
    for step, drawn in enumerate(draws):
        row = distances[drawn, remaining]
        nearest = row.argmin()
        found[step], remaining = row[nearest], np.delete(remaining, nearest)
    return found


def masking_loop(distances: Floats, draws: Ints) -> Floats:
    """The fastest NumPy loop that we know: removed columns get an infinite penalty."""
    penalty, found = np.zeros(distances.shape[1]), np.empty(len(draws))
    for step, drawn in enumerate(draws):
        nearest = (distances[drawn] + penalty).argmin()
        found[step], penalty[nearest] = distances[drawn, nearest], np.inf
    return found


def compare(name: str, dimensions: int, target: float) -> Row:
    X = np.random.default_rng(0).normal(size=(N_LABELED + N_UNLABELED, dimensions))
    X[: N_LABELED + N_UNLABELED * 3 // 10] += 2 / np.sqrt(dimensions)
    s = np.arange(len(X)) < N_LABELED
    curve = distance_curve(X, s, repeats=REPEATS, n_jobs=1)

    def baseline(loop: Callable[[Floats, Ints], Floats]) -> None:
        distances = cdist(X[s], X[~s])
        draws = (draw_positives(0, run, N_LABELED, N_UNLABELED) for run in range(REPEATS))
        np.testing.assert_allclose(np.mean([loop(distances, d) for d in draws], axis=0), curve)

    ours = cpu_seconds(lambda: distance_curve(X, s, repeats=REPEATS, n_jobs=1), repeats=10)
    plain = cpu_seconds(lambda: baseline(deleting_loop), repeats=2)
    tuned = cpu_seconds(lambda: baseline(masking_loop), repeats=2)
    row = speedup(name, ours, plain, "NumPy loop", target)
    return replace(
        row, detail=f"{row.detail}; tuned NumPy loop {tuned:.3g} s ({tuned / ours:.3g} x)"
    )


def run() -> Iterator[Row]:
    yield compare("1-d curve, 1,000 + 10,000 points, 10 repeats", 1, 200)
    yield compare("6-d curve, the same sizes", 6, 10)
    detail = "whole process; the distance matrix would take 800 GB"
    peak = peak_gigabytes(TEN_MILLION)
    yield Row("DistCurve on 10,000 + 10,000,000 scores, peak memory", peak, "<=", 1, "GB", detail)
