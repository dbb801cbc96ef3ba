"""Target encoding: a category with many values becomes one number, how often its rows are labeled.

``levels`` has a column for each such category. Every value of every column has its own number,
and 0 stands for all values that are too rare to have one.
"""

import numpy as np
from scipy import sparse

from puprior.base.arrays import Floats, Ints, Mask, Matrix, side_by_side
from puprior.base.stored import StoredMatrix


def rate_table(levels: Ints, labeled: Mask, size: int) -> Floats:
    """For each value, the log of its labeled rows over those expected, with one added to both."""
    return _rates(*_counts(levels, labeled, size))


def held_out_tables(levels: Ints, labeled: Mask, folds: Ints, hidden: int = -1) -> Floats:
    """For each fold, the table of the other folds' rows. Fold ``hidden`` shapes none of them."""
    count, size = folds.max() + 1, levels.max() + 1
    counts = _counts(levels + size * folds[:, None], labeled, count * size).reshape(2, count, size)
    counts[:, np.arange(count) == hidden] = 0
    return np.array([_rates(*(counts.sum(axis=1) - counts[:, fold])) for fold in range(count)])


def held_out_rates(levels: Ints, labeled: Mask, folds: Ints, hidden: int = -1) -> Floats:
    """Each row's rates, from its fold's line of :func:`held_out_tables`."""
    return held_out_tables(levels, labeled, folds, hidden)[folds[:, None], levels]


def _counts(levels: Ints, labeled: Mask, size: int) -> Ints:
    """Each value's labeled rows, and all its rows."""
    return np.array([np.bincount(part.ravel(), None, size) for part in (levels[labeled], levels)])


def _rates(known: Ints, rows: Ints) -> Floats:
    table = np.log((known + 1) / (rows * known.sum() / max(rows.sum(), 1) + 1))
    table[0] = 0
    return table


def with_rates(X: Matrix, rates: Floats) -> Matrix:
    if isinstance(X, StoredMatrix):
        return X.beside(rates)
    return side_by_side([X, rates]) if sparse.issparse(X) else np.hstack([X, rates])
