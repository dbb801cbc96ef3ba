"""KM2 against a general QP solver on 1,200 rows, and against the six transforms on 11,000."""

import time
from collections.abc import Iterator
from functools import partial

import cvxopt
import numpy as np
from scipy.spatial.distance import pdist, squareform
from threadpoolctl import threadpool_limits

from benchmarks.data import load
from benchmarks.harness import Row, cpu_seconds, peak_gigabytes, speedup
from puprior.base.arrays import Floats
from puprior.baselines import km
from puprior.baselines.support.gaussian import Distances
from puprior.baselines.support.hull import Hull
from puprior.baselines.support.reduction import reduce_features
from puprior.baselines.transforms.paper import Sizes, score_all
from puprior.prior.sample import Sample
from puprior.study.jobs.splits import draw_split

SMALL_SETS = ("spambase", "pendigit", "landsat", "wine")
LARGE_SETS = ("bank", "casp", "shuttle")
ONE_STEP = 7 / 2**km.ROUNDS
"""The most that neighbouring outcomes of the bisection differ in alpha."""


def split(name: str, labeled: int = 1000, unlabeled: int = 10_000) -> Sample:
    data = load(name)
    drawn = draw_split(data.y, 0, labeled=labeled, max_unlabeled=unlabeled)
    return Sample(data.X[drawn.rows], drawn.labeled)


def exact_km2(sample: Sample) -> float:
    """The paper's algorithm in double precision, with every program solved by CVXOPT."""
    squares = squareform(pdist(sample.values, "sqeuclidean"))
    positive, mixture = sample.labeled / sample.n_labeled, ~sample.labeled / sample.n_unlabeled
    gap, n = mixture - positive, len(squares)
    kernels = (np.exp(-squares / (2 * v)) for v in np.median(squares) * np.logspace(-2, 2, 5))
    K: Floats = max(kernels, key=lambda kernel: gap @ kernel @ gap)
    separation = np.sqrt(gap @ K @ gap)
    # Sparse bounds spare the solver a dense product in every iteration.
    simplex = cvxopt.spdiag([-1.0] * n), *map(cvxopt.matrix, (np.zeros(n), np.ones((1, n)), 1.0))

    def distance(stretch: float) -> float:
        u = positive + stretch * gap
        program = cvxopt.matrix(K), cvxopt.matrix(-K @ u), *simplex
        v = np.ravel(cvxopt.solvers.qp(*program, options={"show_progress": False})["x"])
        return float(np.sqrt(np.maximum((u - v) @ K @ (u - v), 0)))

    threshold = min(sample.n_labeled, sample.n_unlabeled) ** -0.5
    if threshold > 0.9 * separation:
        threshold = 0.8 * distance(1.05) / 0.05 + 0.2 * separation
    low, high = 1.0, 8.0
    while high - low > 0.04:
        middle = (low + high) / 2
        steep = (distance(middle + 0.02) - distance(middle)) / 0.02 > threshold
        low, high = (low, middle) if steep else (middle, high)
    return 1 - 2 / (low + high)


def error_row(name: str, answers: dict[str, tuple[float, float]]) -> Row:
    worst = max(abs(ours - other) for ours, other in answers.values())
    detail = "; ".join(f"{key} {a:.4f} against {b:.4f}" for key, (a, b) in answers.items())
    return Row(name, worst, "<=", round(ONE_STEP, 3), "", detail)


def against_the_solver() -> Iterator[Row]:
    ours, solver, answers = 0.0, 0.0, {}
    for name in SMALL_SETS:
        sample = split(name, 400, 800)
        unscaled = partial(km.estimate_km2, sample, standardize=False)  # as the solver gets it
        alpha = unscaled().alpha
        ours += cpu_seconds(unscaled, repeats=2)
        start = time.process_time()
        answers[name] = alpha, exact_km2(sample)
        solver += time.process_time() - start
    count = len(SMALL_SETS)
    yield speedup("KM2, 1,200 rows, mean of 4 sets", ours / count, solver / count, "CVXOPT", 20)
    yield error_row("KM2, 1,200 rows: largest change in alpha from CVXOPT's", answers)


def at_full_size() -> Iterator[Row]:
    sample = split(LARGE_SETS[0])
    transforms = partial(score_all, sizes=Sizes(device="cpu"))
    transforms(sample.values[:300], sample.labeled[:300])
    baseline = cpu_seconds(partial(transforms, sample.values, sample.labeled))
    ours = cpu_seconds(partial(km.estimate_km2, sample))
    yield speedup("KM2 on Bank, 11,000 rows", ours, baseline, "the six transforms", 1)

    code = "from benchmarks.bench_km import km, split; km.estimate_km2(split('bank'))"
    yield Row("KM2 on Bank: peak memory", peak_gigabytes(code), "<=", 2, "GB", "whole process")

    exact = np.median(pdist(sample.values), overwrite_input=True)
    median = Distances(sample.values.astype(float)).median()
    detail = f"{median:.5g}; over all pairs {exact:.5g}"
    yield Row(
        "Bank: error of the median distance", 100 * abs(median / exact - 1), "<=", 1, "%", detail
    )

    # CVXOPT would need hours here, so the yardstick is our own solver, left to run longer.
    answers = {}
    for name in LARGE_SETS:
        X, labeled = reduce_features(split(name), km.MAX_ROWS)
        hull = Hull(km.kernel_matrix(X, labeled)[0], labeled)
        threshold = km.km2_threshold(hull)
        answers[name] = km.bisect(hull, threshold), km.bisect(hull, threshold, (64, 64, 128))
    yield error_row("KM2, 11,000 rows: largest change in alpha with 8 times the effort", answers)


def run() -> Iterator[Row]:
    with threadpool_limits(1):
        yield from against_the_solver()
        yield from at_full_size()
