"""Gradient boosting of oblivious trees, in which every node of a level asks the same question.

A row's leaf is then the binary number spelled by its answers. That is quick in plain NumPy, and a
stored tree has no links that damage could send astray.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit

from puprior.base.arrays import Floats, Ints, Mask, Matrix
from puprior.classifiers.student.screening import promising_columns

TREES, DEPTH, RATE = 150, 6, 0.2
MAX_DEPTH = 8  # a leaf's number is one byte
PENALTY = 2.0  # on the leaves' values
CUTS = 254  # per column; a tree tries every eighth, from a random start
STRIDE = 8
MAX_COLUMNS, COLUMNS_PER_TREE = 200, 20
ROW_SHARE = 0.5


class Boosted(NamedTuple):
    """Bit k of a row's leaf in tree t is ``x[features[t, k]] > cuts[t, k]``, which NaN never is."""

    features: Ints
    cuts: Floats
    leaves: Floats

    def log_odds(self, X: Matrix) -> Floats:
        used, positions = np.unique(self.features, return_inverse=True)
        columns = _columns(X, used)
        total = np.zeros(X.shape[0])
        for asked, cuts, leaves in zip(positions, self.cuts, self.leaves, strict=True):
            total += leaves[_leaf(columns[asked] > cuts[:, None])]
        return total


def fit_boosted(X: Matrix, targets: Floats, start: Floats, rng: np.random.Generator) -> Boosted:
    """Trees to add to the log-odds ``start``, so as to lower the cross-entropy to ``targets``."""
    kept = promising_columns(X, targets, MAX_COLUMNS)
    columns = _columns(X, kept)
    cuts = np.array([_cuts(column) for column in columns])
    # A value's code is the number of cuts that it exceeds.
    codes = np.array([np.searchsorted(c, v) for c, v in zip(cuts, columns, strict=True)], np.uint8)
    codes[np.isnan(columns)] = 0

    log_odds, trees = start.copy(), []
    for _ in range(TREES):
        p = expit(log_odds)
        gradient, curvature = targets - p, p * (1 - p)
        rows = np.flatnonzero(rng.random(len(p)) < ROW_SHARE)
        tried = rng.permutation(len(kept))[:COLUMNS_PER_TREE]
        chosen, cut = _questions(codes[tried][:, rows], gradient[rows], curvature[rows], rng)
        asked = tried[chosen]
        leaf = _leaf(codes[asked] > cut[:, None])
        pull, mass = (np.bincount(leaf, v, 2**DEPTH) for v in (gradient, curvature))
        leaves = RATE * pull / (mass + PENALTY)
        log_odds += leaves[leaf]
        trees.append((kept[asked], cuts[asked, cut], leaves))
    return Boosted(*map(np.array, zip(*trees, strict=True)))


def _questions(
    codes: Ints, gradient: Floats, curvature: Floats, rng: np.random.Generator
) -> tuple[Ints, Ints]:
    """Level by level, the column and cut with the largest Newton gain over all the nodes."""
    width, bins = len(codes), CUTS // STRIDE + 2
    first = rng.integers(STRIDE, size=width)
    # Bin b holds the codes up to first + b * STRIDE.
    cells = (codes + (STRIDE - 1 - first)[:, None]) // STRIDE + bins * np.arange(width)[:, None]
    weights = np.tile(gradient, width), np.tile(curvature, width)
    columns, cuts = np.zeros((2, DEPTH), np.int64)
    for level in range(DEPTH):
        shape = (2**level, width, bins)
        pull, mass = (
            np.bincount(cells.ravel(), w, np.prod(shape)).reshape(shape).cumsum(axis=2)
            for w in weights
        )
        gain = pull**2 / (mass + PENALTY)
        gain += (pull[..., -1:] - pull) ** 2 / (mass[..., -1:] - mass + PENALTY)
        column, last = divmod(int(gain.sum(axis=0).argmax()), bins)
        columns[level], cuts[level] = column, min(first[column] + last * STRIDE, CUTS - 1)
        cells += (codes[column] > cuts[level]) * np.prod(shape)
    return columns, cuts


def _leaf(answers: Mask) -> Ints:
    leaf = np.zeros(answers.shape[1], np.uint8)
    for answer in answers[::-1]:
        leaf += leaf + answer
    return leaf


def _cuts(column: Floats) -> Floats:
    """A full stride of cuts that only NaN fails, then quantiles of the values."""
    values = np.sort(column[~np.isnan(column)])
    if not len(values):
        return np.full(CUTS, -np.inf)
    distinct = np.unique(values)
    values = distinct if len(distinct) < CUTS else values
    places = np.arange(CUTS - STRIDE) * len(values) // (CUTS - STRIDE)
    return np.r_[np.full(STRIDE, -np.inf), values[places]]


def _columns(X: Matrix, which: Ints) -> Floats:
    """One contiguous row per column asked for."""
    X = X[:, which]
    return np.ascontiguousarray((X.toarray() if sparse.issparse(X) else X).T, dtype=np.float64)
