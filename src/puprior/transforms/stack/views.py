"""Any feature matrix, in the forms that the stack's models read."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from puprior.base.arrays import Floats, Ints, Mask, Matrix

MAX_LABELED, MAX_UNLABELED = 5_000, 20_000
"""No model is fitted to more rows."""
NARROW, NARROW_IF_FULL = 500, 2_000
"""More columns than this are summarised; the higher limit is for matrices at least a tenth full."""
MAX_COLUMNS = 30_000
COMPONENTS = 48
TELLING_COLUMNS = 100


class Fold(NamedTuple):
    """Rows to fit to, their labels, and rows to score."""

    train: Ints
    labeled: Mask
    test: Ints


class Views(NamedTuple):
    """Columns at one byte a value, and the whole matrix as CSR if it had to be summarised.

    A code is a rank from 1 to 255, or 0 for a missing value. ``levels[j, code]`` is a centred
    value of about unit spread.
    """

    codes: NDArray[np.uint8]
    levels: Floats
    wide: Matrix | None

    def values(self, rows: Ints) -> Floats:
        return self.levels[np.arange(len(self.levels)), self.codes[rows]]


def capped_rows(labeled: Mask, rng: np.random.Generator) -> Ints:
    """All rows, or a random sample of a side that has more than its cap."""
    sides = (labeled, MAX_LABELED), (~labeled, MAX_UNLABELED)
    return np.sort(np.concatenate([_sample(np.flatnonzero(side), cap, rng) for side, cap in sides]))


def make_views(X: Matrix, labeled: Mask, rng: np.random.Generator) -> Views:
    sample = capped_rows(labeled, rng)
    wide = None if _is_narrow(X) else _scaled_sparse(X)
    if wide is not None:
        X = _summary(wide, labeled, sample, rng)
    codes = np.empty(X.shape, np.uint8)
    levels = np.empty((X.shape[1], 256), np.float32)
    for j, column in enumerate(_columns(X)):
        codes[:, j], levels[j] = _encode(column, sample)
    return Views(codes, levels, wide)


def _sample(rows: Ints, cap: int, rng: np.random.Generator) -> Ints:
    return rows if len(rows) <= cap else np.sort(rng.choice(rows, cap, replace=False))


def _is_narrow(X: Matrix) -> bool:
    n, d = X.shape
    if not NARROW < d <= NARROW_IF_FULL:
        return bool(d <= NARROW)
    return bool(np.count_nonzero(X.data if sparse.issparse(X) else X) >= n * d / 10)


def _columns(X: Matrix) -> Iterator[Floats]:
    if not sparse.issparse(X):
        yield from (column.astype(np.float64) for column in X.T)
        return
    X = X.tocsc()
    for j in range(X.shape[1]):
        column, stored = np.zeros(X.shape[0]), slice(*X.indptr[j : j + 2])
        column[X.indices[stored]] = X.data[stored]
        yield column


def _encode(column: Floats, sample: Ints) -> tuple[Ints, Floats]:
    """Levels are half rank, half z-score: tame under skew, and yet nearly linear."""
    known = column[sample]
    distinct, counts = np.unique(known[~np.isnan(known)], return_counts=True)
    if not len(distinct):
        return np.zeros(len(column), np.uint8), np.zeros(256)
    shares = counts / counts.sum()
    ranks = shares.cumsum() - shares / 2
    code_of = 1 + (255 * ranks).astype(np.uint8)
    scaled = distinct / (np.abs(distinct).max() or 1)
    centred = scaled - shares @ scaled
    z = (centred / (np.sqrt(shares @ centred**2) or 1)).clip(-3, 3)
    mixed = (np.sqrt(12) * (ranks - 0.5) + z) / 2
    levels = np.bincount(code_of, counts * mixed, 256) / np.bincount(code_of, counts, 256).clip(1)

    used, first = np.unique(code_of, return_index=True)
    codes = used[distinct[first[1:]].searchsorted(column, "right")]
    return np.where(np.isnan(column), 0, codes), levels


def _scaled_sparse(X: Matrix) -> Matrix:
    """The most often filled columns, each within [-1, 1]. Tf-idf passes as it is."""
    X = sparse.csr_matrix(X)
    filled = np.bincount(X.indices, minlength=X.shape[1])
    count = np.clip(np.count_nonzero(filled > 1), 1, MAX_COLUMNS)
    X = X[:, np.sort(np.argsort(-filled, kind="stable")[:count])]
    np.nan_to_num(X.data, copy=False)
    largest = np.ones(X.shape[1], X.dtype)
    np.maximum.at(largest, X.indices, np.abs(X.data))
    X.data /= largest[X.indices]
    return X.astype(np.float32, copy=False)


def _summary(X: Matrix, labeled: Mask, sample: Ints, rng: np.random.Generator) -> Floats:
    """Leading singular directions, beside the columns that clearly differ between the sides."""
    # Drawn blind to the labels: a row that shaped the directions lies further out along them.
    blind = _sample(np.arange(len(labeled)), MAX_UNLABELED, rng)
    seed = int(rng.integers(2**32))
    *_, directions = randomized_svd(X[blind], COMPONENTS, n_iter=4, random_state=seed)
    telling = _telling_columns(X[sample], labeled[sample])
    return np.hstack([X @ directions.T, X[:, telling].toarray()])


def _telling_columns(X: Matrix, labeled: Mask) -> Ints:
    """This choice sees every label, so its bar is one that luck does not lift a column over."""
    groups = np.column_stack([labeled, ~labeled, np.ones_like(labeled)])
    weights = groups / groups.sum(axis=0)
    means = X.T @ weights
    # The variance over all rows guards against a small side that happens to vary little.
    variances = (X.power(2).T @ weights - means**2).max(axis=1).clip(1e-12)
    z = np.abs(means[:, 0] - means[:, 1]) / np.sqrt(variances * (weights[:, :2] ** 2).sum())
    best = np.argsort(-z, kind="stable")[:TELLING_COLUMNS]
    return best[z[best] > 6]
