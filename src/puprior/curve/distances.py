"""Distances from positives to unlabeled rows, computed a block at a time."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from puprior.base.arrays import Floats, Ints, Mask, Matrix
from puprior.base.errors import InputError, unknown
from puprior.base.kernels import kernel

METRICS = ("euclidean", "cityblock", "yang1", "yang2", "precomputed")

Metric = str | Callable[[Any, Any], float]
Block = Callable[[Ints, Ints | slice], Floats]
"""Maps indices of positives and of unlabeled rows to a new float64 matrix of their distances."""

_TILE = 512  # unlabeled rows at a time, set by hand


def distance_blocks(X: Matrix, labeled: Mask, metric: Metric) -> Block:
    """Prepare ``metric``, a name from :data:`METRICS` or a function of two rows."""
    if not callable(metric) and metric not in METRICS:
        raise unknown("metric", metric, METRICS)
    if metric == "precomputed":
        return _precomputed(X, labeled)
    P, U = X[labeled].astype(np.float64), X[~labeled].astype(np.float64)
    if callable(metric):
        return _custom(P, U, metric)
    if metric in ("yang1", "yang2"):
        return _yang(P, U, power=int(metric[-1]))
    return _minkowski(P, U, euclidean=metric == "euclidean")


def _minkowski(P: Matrix, U: Matrix, euclidean: bool) -> Block:
    if sparse.issparse(P):
        from sklearn.metrics.pairwise import euclidean_distances, manhattan_distances

        pairwise = euclidean_distances if euclidean else manhattan_distances
        return lambda p, u: pairwise(P[p], U[u])
    columns = np.ascontiguousarray(U.T)
    return lambda p, u: _dense(P[p], np.ascontiguousarray(columns[:, u]), euclidean)


@kernel()
def _dense(rows: Floats, columns: Floats, euclidean: bool) -> Floats:
    """Vectorised across unlabeled rows, so each pair's sum has one order whatever the block."""
    n = columns.shape[1]
    distances = np.zeros((len(rows), n))
    for start in range(0, n, _TILE):
        for i in range(len(rows)):
            total = distances[i, start : start + _TILE]
            for j in range(len(columns)):
                x, others = rows[i, j], columns[j, start : start + _TILE]
                for k in range(len(total)):
                    gap = x - others[k]
                    total[k] += gap * gap if euclidean else abs(gap)
            if euclidean:
                for k in range(len(total)):
                    total[k] = np.sqrt(total[k])
    return distances


def _yang(P: Matrix, U: Matrix, power: int) -> Block:
    """The normalised distance of Yang et al. (2019), from the cityblock distance and row sums.

    With L = sum |x - y|, the sums of (x - y)+ and (y - x)+ are (L +- sum(x - y)) / 2, and the
    normaliser sum max(|x|, |y|, |x - y|) is (L + sum |x| + sum |y|) / 2. The halves cancel.
    """
    cityblock = _minkowski(P, U, euclidean=False)
    sum_p, sum_u, norm_p, norm_u = (np.ravel(M.sum(axis=1)) for M in (P, U, abs(P), abs(U)))

    def block(p: Ints, u: Ints | slice) -> Floats:
        length = cityblock(p, u)
        scale = length + norm_p[p, None] + norm_u[u]
        if power == 1:
            gap = 2 * length
        else:
            gap = np.sqrt(2 * (length**2 + (sum_p[p, None] - sum_u[u]) ** 2))
        return np.divide(gap, scale, out=gap, where=scale > 0)

    return block


def _custom(P: Matrix, U: Matrix, metric: Callable[[Any, Any], float]) -> Block:
    def block(p: Ints, u: Ints | slice) -> Floats:
        others = list(U[u])
        distances = np.array([[metric(x, y) for y in others] for x in P[p]], dtype=np.float64)
        return _checked(distances, "The metric returned")

    return block


def _precomputed(D: Matrix, labeled: Mask) -> Block:
    n, n_labeled = len(labeled), int(labeled.sum())
    rows, columns = np.arange(n_labeled), np.arange(n - n_labeled)
    if sparse.issparse(D) or D.shape not in ((n, n), (len(rows), len(columns))):
        raise InputError(
            f"metric='precomputed' needs a dense matrix of distances, all rows by all rows "
            f"{(n, n)} or labeled by unlabeled {(len(rows), len(columns))}, but X is a "
            f"{type(D).__name__} of shape {D.shape}."
        )
    if D.shape == (n, n):
        rows, columns = np.flatnonzero(labeled), np.flatnonzero(~labeled)
    return lambda p, u: _checked(D[np.ix_(rows[p], columns[u])].astype(np.float64), "X holds")


def _checked(distances: Floats, source: str) -> Floats:
    if distances.ndim != 2 or not (np.isfinite(distances) & (distances >= 0)).all():
        raise InputError(
            f"{source} a value that is no distance. Each must be one finite number, 0 or more."
        )
    return distances
