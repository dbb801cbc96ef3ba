"""Any feature matrix, in the forms that the stack's models read.

Columns are reduced to 255 ranks. A wide matrix is summarised by its leading singular directions and
the columns that clearly differ between the sides, and one more linear model reads its most often
filled columns.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from puprior.base.arrays import MAX_DENSE_COLUMNS, Floats, Ints, Mask, Matrix, dense, take_rows
from puprior.base.sampling import MAX_UNLABELED, one_of_each, subsample
from puprior.scoring.stack.bins import Bins, fit_bins, look_up

# These sizes were set by hand.
MAX_FULL_COLUMNS = 2_000
"""A matrix wider than ``MAX_DENSE_COLUMNS`` is summarised; if 10 % nonzero, only beyond this."""
MAX_COLUMNS = 30_000
COMPONENTS = 48
SELECTED_COLUMNS = 100
MOST_CHANGED, _PROBED_ROWS = 0.15, 100


@dataclass(frozen=True, eq=False)
class Views:
    """Some rows: their columns at one byte a value, and all of them if they had to be summarised.

    ``levels`` are those of :class:`.bins.Bins`. ``gram`` holds the inner products of the rows of
    ``wide``, if :meth:`with_gram` found that they save time.
    """

    codes: NDArray[np.uint8]
    levels: Floats
    wide: Matrix | None
    gram: Floats | None = None

    @cached_property
    def values(self) -> Floats:
        values = np.empty(self.codes.shape, np.float32)
        look_up(np.ascontiguousarray(self.codes), self.levels, values)
        return values

    def as_changes(self) -> tuple[Matrix, Floats | None]:
        """``values``; or if that is quicker to multiply, their changes from a usual row, and it."""
        some = self.codes[:: 1 + len(self.codes) // _PROBED_ROWS]
        usual = np.sort(some, axis=0)[len(some) // 2]
        if (some != usual).mean() > MOST_CHANGED:
            return self.values, None
        rows, columns = np.divmod(np.flatnonzero(self.codes != usual), len(usual))
        usual = self.levels[np.arange(len(usual)), usual]
        changes = self.levels[columns, self.codes[rows, columns]] - usual[columns]
        starts = rows.searchsorted(np.arange(len(self.codes) + 1))
        return sparse.csr_matrix((changes, columns, starts), self.codes.shape), usual

    def with_gram(self) -> "Views":
        wide = self.wide
        if not isinstance(wide, np.ndarray) or wide.shape[1] < 2 * wide.shape[0]:
            return self
        return replace(self, gram=wide @ wide.T)

    def take(self, rows: Ints | Mask) -> "Views":
        wide = None if self.wide is None else self.wide[rows]
        gram = None if self.gram is None else self.gram[np.ix_(rows, rows)]
        return Views(self.codes[rows], self.levels, wide, gram)

    def beside(self, bins: Bins, X: Floats) -> "Views":
        codes, levels = np.c_[self.codes, bins.codes(X)], np.r_[self.levels, bins.levels]
        return replace(self, codes=codes, levels=levels)


Predict = Callable[[Views], Floats]
"""Returns the log of the positives' density over the unlabeled rows' density."""


def fit_viewer(
    X: Matrix, labeled: Mask, sample: Ints, rng: np.random.Generator, groups: Ints | None = None
) -> Callable[[Matrix], Views]:
    """A function that views any rows of ``X``. It is fitted to the rows ``sample``."""
    known = take_rows(X, sample)
    if _is_narrow(known):
        bins = fit_bins(known)
        return lambda rows: Views(bins.codes(rows), bins.levels, None)

    # Imported here because it takes most of a second, and most tables are narrow.
    from sklearn.utils.extmath import randomized_svd

    scaled = _fit_scaling(known)
    known = scaled(known)
    # Rows in the SVD get larger components, so choosing them by label would leak the labels.
    blind = subsample(np.arange(len(labeled)), MAX_UNLABELED, rng)
    seed = int(rng.integers(2**32))
    *_, directions = randomized_svd(
        scaled(take_rows(X, blind)), COMPONENTS, n_iter=4, random_state=seed
    )
    # One row of each group, or a column that a few large groups share would seem significant.
    single = one_of_each(labeled[sample], None if groups is None else groups[sample])
    selected = _selected_columns(take_rows(known, single), labeled[sample][single])

    def summary(wide: Matrix) -> Floats:
        """Leading singular directions, beside the columns that clearly differ between the sides."""
        return np.hstack([wide @ directions.T, dense(wide[:, selected])])

    bins = fit_bins(summary(known))
    return lambda rows: Views(bins.codes(summary(wide := scaled(rows))), bins.levels, wide)


def _is_narrow(X: Matrix) -> bool:
    n, d = X.shape
    if not MAX_DENSE_COLUMNS < d <= MAX_FULL_COLUMNS:
        return bool(d <= MAX_DENSE_COLUMNS)
    return bool(np.count_nonzero(X.data if sparse.issparse(X) else X) >= n * d / 10)


def _fit_scaling(X: Matrix) -> Callable[[Matrix], Matrix]:
    """Keep the most often nonzero columns, and scale any that exceed [-1, 1] into that range."""
    if not sparse.issparse(X) and np.count_nonzero(X) > X.size / 4 and X.shape[1] <= MAX_COLUMNS:
        sizes = np.fmax(np.fmax.reduce(X, initial=1), -np.fmin.reduce(X))

        def scaled_dense(rows: Matrix) -> Floats:
            values = np.empty(rows.shape, np.float32)
            with np.errstate(over="ignore"):
                np.divide(rows, sizes, out=values).clip(-1, 1, out=values)
            values[np.isnan(values)] = 0
            return values

        return scaled_dense
    X = sparse.csr_matrix(X)
    filled, largest = np.bincount(X.indices, minlength=X.shape[1]), np.ones(X.shape[1], X.dtype)
    count = np.clip(np.count_nonzero(filled > 1), 1, MAX_COLUMNS)
    kept = np.sort(np.argsort(-filled, kind="stable")[:count])
    np.fmax.at(largest, X.indices, np.abs(X.data))

    def scaled(rows: Matrix) -> Matrix:
        rows = sparse.csr_matrix(rows)[:, kept]
        rows.data = np.nan_to_num(rows.data / largest[kept][rows.indices]).clip(-1, 1)
        return rows.astype(np.float32, copy=False)

    return scaled


def _selected_columns(X: Matrix, labeled: Mask) -> Ints:
    """Columns whose means differ between the sides by over 6 standard errors.

    The choice uses every label, so the threshold is set by hand above what noise would reach.
    """
    groups = np.column_stack([labeled, ~labeled, np.ones_like(labeled)])
    weights = (groups / groups.sum(axis=0)).astype(X.dtype)
    means = X.T @ weights
    # The variance over all rows guards against a small side that happens to vary little.
    squares = X.power(2) if sparse.issparse(X) else X * X
    variances = (squares.T @ weights - means**2).max(axis=1).clip(1e-12)
    z = np.abs(means[:, 0] - means[:, 1]) / np.sqrt(variances * (weights[:, :2] ** 2).sum())
    best = np.argsort(-z, kind="stable")[:SELECTED_COLUMNS]
    return best[z[best] > 6]
