"""Any feature matrix, in the forms that the stack's models read."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from puprior.base.arrays import MAX_DENSE_COLUMNS, Floats, Ints, Mask, Matrix
from puprior.base.sampling import MAX_UNLABELED, capped_rows, one_of_each, subsample
from puprior.transforms.stack.bins import Bins, bin_columns

MAX_FULL_COLUMNS = 2_000
"""A matrix wider than ``MAX_DENSE_COLUMNS`` is summarised; if a tenth full, only beyond this."""
MAX_COLUMNS = 30_000
COMPONENTS = 48
TELLING_COLUMNS = 100


class Fold(NamedTuple):
    """Rows to fit to, their labels, rows to score, and columns that are this fold's own."""

    train: Ints
    labeled: Mask
    test: Ints
    rates: Bins | None = None


class Views(NamedTuple):
    """Columns at one byte a value, and the whole matrix as CSR if it had to be summarised.

    ``codes`` and ``levels`` are those of :class:`.bins.Bins`.
    """

    codes: NDArray[np.uint8]
    levels: Floats
    wide: Matrix | None

    def values(self, rows: Ints) -> Floats:
        return self.levels[np.arange(len(self.levels)), self.codes[rows]]

    def beside(self, more: Bins | None) -> "Views":
        if more is None:
            return self
        return Views(np.c_[self.codes, more.codes], np.r_[self.levels, more.levels], self.wide)


def make_views(
    X: Matrix, labeled: Mask, rng: np.random.Generator, groups: Ints | None = None
) -> Views:
    sample = capped_rows(labeled, rng)
    wide = None if _is_narrow(X) else _scaled_sparse(X)
    if wide is not None:
        # One row of each group, or a column that a few large groups share would seem telling.
        single = one_of_each(labeled[sample], None if groups is None else groups[sample])
        X = _summary(wide, labeled, sample[single], rng)
    codes, levels, _ = bin_columns(X, sample)
    return Views(codes, levels, wide)


def _is_narrow(X: Matrix) -> bool:
    n, d = X.shape
    if not MAX_DENSE_COLUMNS < d <= MAX_FULL_COLUMNS:
        return bool(d <= MAX_DENSE_COLUMNS)
    return bool(np.count_nonzero(X.data if sparse.issparse(X) else X) >= n * d / 10)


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
    blind = subsample(np.arange(len(labeled)), MAX_UNLABELED, rng)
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
