"""Noticing rows that belong together although nobody said so.

If rows are labeled one by one, a labeled row's closest neighbour is labeled about as often as its
other neighbours are. If whole groups of near-copies are labeled, it is labeled far more often.
"""

import numpy as np
from scipy import sparse

from puprior.base.arrays import (
    MAX_DENSE_COLUMNS,
    Floats,
    Ints,
    Mask,
    Matrix,
    dense,
    fill_missing,
    zscore,
)
from puprior.base.association import LARGEST
from puprior.base.sampling import capped_rows, subsample

# Chosen on seed 0 of the benchmark `groups`.
QUERIES = 300
"""How many labeled rows have their neighbours looked up."""
NEARBY = slice(5, 20)
"""The neighbours, counted from the closest, that lie just outside a small group."""
MAX_TIGHTNESS = 0.8
"""A near-copy is at most this share of the way to the last of those."""
MIN_EXCESS = 0.15
"""How much more often than the others the closest neighbour must be labeled, beyond noise."""
NEARLY_ALWAYS = 0.9


def has_near_copies(X: Matrix, labeled: Mask, groups: Ints | None, seed: int) -> bool:
    """Whether labeled rows have labeled near-copies outside the groups that are known."""
    rng = np.random.default_rng(seed)
    rows = capped_rows(labeled, rng)
    labeled, groups = labeled[rows], rows if groups is None else groups[rows]
    if labeled.sum() < 2 * NEARBY.stop:
        return False
    X, asked = _comparable(X[rows]), subsample(np.flatnonzero(labeled), QUERIES, rng)
    squares = np.asarray((X.power(2) if sparse.issparse(X) else X * X).sum(axis=1)).ravel()
    distances = np.sqrt((squares[asked, None] - 2 * dense(X[asked] @ X.T) + squares).clip(0))
    distances[groups[asked, None] == groups] = np.finfo(distances.dtype).max
    # Shuffled, so that the order of the rows does not decide between equal distances.
    shuffled = rng.permutation(len(rows))
    distances_in_turn, count = distances.take(shuffled, axis=1), labeled.sum() // 2
    near = distances_in_turn.argpartition(count, axis=1)[:, :count]
    order = np.take_along_axis(distances_in_turn, near, axis=1).argsort(axis=1)
    neighbours = shuffled[np.take_along_axis(near, order, axis=1)]
    closest, last = np.take_along_axis(distances, neighbours[:, [0, NEARBY.stop - 1]], axis=1).T
    tightness = np.divide(closest, last, out=np.ones_like(last), where=last > 0)
    known = labeled[neighbours[tightness <= min(np.median(tightness), MAX_TIGHTNESS)]]
    if len(known) < NEARBY.stop:
        return False
    first = known[:, 0].astype(float)
    small = _at_least(first - known[:, NEARBY].mean(axis=1)) > MIN_EXCESS
    # In a large group the nearby rows are labeled too, and only those much further off are not.
    large = _at_least(first) > NEARLY_ALWAYS and _at_least(first - known.mean(axis=1)) > MIN_EXCESS
    return small or large


def _comparable(X: Matrix) -> Matrix:
    """The columns on one scale, so that no unit or outlier decides what is near."""
    X = fill_missing(X)
    if sparse.issparse(X) and X.shape[1] > MAX_DENSE_COLUMNS:
        sizes = dense(abs(X).max(axis=0)).ravel()
        return X @ sparse.diags(1 / np.where(sizes > 0, sizes, 1)) if sizes.max() > 1 else X
    return zscore(dense(X).clip(-LARGEST, LARGEST)).clip(-3, 3)


def _at_least(values: Floats) -> float:
    """Their mean, less two standard errors."""
    return float(values.mean() - 2 * values.std() / np.sqrt(len(values)))
