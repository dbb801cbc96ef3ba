"""Speed and memory of ``method="auto"``."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from benchmarks.harness import Row, cpu_seconds, peak_gigabytes, speedup
from puprior import estimate_prior
from puprior.base.arrays import Mask, Matrix

ALPHA = 0.3


def run() -> Iterator[Row]:
    # Imported here, so that the processes whose memory is measured do without it.
    from benchmarks.bench_transforms import sklearn_baseline, spambase_split

    seconds(*dense(1_000))  # Compiles the kernels.
    X, labeled = spambase_split()
    baseline = sum(entry.seconds for entry in sklearn_baseline(X, labeled).values())
    name = "scikit-learn's six transforms"
    yield speedup("auto on Spambase", seconds(X, labeled), baseline, name, 100)

    small, large = seconds(*dense(100_000)), seconds(*dense(1_000_000))
    detail = f"{large:.3g} s; 100,000 rows {small:.3g} s"
    yield Row("Time of 1,000,000 x 50 over 100,000 x 50", large / small, "<=", 10, "x", detail)
    yield memory("Peak memory, 1,000,000 x 50 in float64", "dense(1_000_000)")
    yield memory("Peak memory, sparse 50,000 x 500,000", "wide(50_000, 500_000)")


def seconds(X: Matrix, labeled: Mask) -> float:
    return cpu_seconds(lambda: estimate_prior(X, labeled, n_jobs=1))


def memory(name: str, data: str) -> Row:
    """With a thread for every fold, which is the most that any machine uses."""
    code = (
        "from benchmarks.bench_auto import ALPHA, dense, estimate_prior, wide\n"
        f"assert abs(estimate_prior(*{data}, n_jobs=5).alpha - ALPHA) < 0.05"
    )
    return Row(name, peak_gigabytes(code), "<=", 2, "GB", "with the data and imports; 5 threads")


def classes(rows: int, rng: np.random.Generator) -> tuple[Mask, Mask]:
    """Which rows are positive, and which labeled: a tenth of all."""
    labeled = rng.random(rows) < 0.1
    return labeled | (rng.random(rows) < ALPHA), labeled


def dense(rows: int) -> tuple[Matrix, Mask]:
    rng = np.random.default_rng(0)
    y, labeled = classes(rows, rng)
    X = rng.standard_normal((rows, 50))
    X[:, :10] += y[:, None]
    return X, labeled


def wide(rows: int, columns: int, words: int = 100) -> tuple[Matrix, Mask]:
    """Word counts under Zipf's law; in a positive row, three words come from a list of 200."""
    rng = np.random.default_rng(0)
    y, labeled = classes(rows, rng)
    word = (columns ** rng.random((rows, words))).astype(np.int32)
    word[y, :3] = rng.integers(5_000, 5_200, (y.sum(), 3))
    cells = np.ones(word.size), (np.repeat(np.arange(rows), words), word.ravel())
    return sparse.csr_matrix(cells, (rows, columns)), labeled
