"""Target encoding: a category with many values becomes one number, how often its rows are labeled.

``levels`` has a column for each such category. Every value of every column has its own number,
and 0 stands for all values that are too rare to have one.
"""

import numpy as np
from scipy import sparse

from puprior.base.arrays import Floats, Ints, Mask, Matrix


def rate_table(levels: Ints, labeled: Mask, size: int) -> Floats:
    """For each value, the log of its labeled rows over those expected, with one added to both."""
    known, rows = (np.bincount(part.ravel(), minlength=size) for part in (levels[labeled], levels))
    table = np.log((known + 1) / (rows * labeled.mean() + 1))
    table[0] = 0
    return table


def held_out_rates(levels: Ints, labeled: Mask, folds: Ints, hidden: int = -1) -> Floats:
    """Each row's rates from the rows of the other folds. Fold ``hidden`` shapes none of them."""
    rates = np.zeros(levels.shape)
    for fold in range(folds.max() + 1):
        if (seen := (folds != fold) & (folds != hidden)).any():
            table = rate_table(levels[seen], labeled[seen], levels.max() + 1)
            rates[folds == fold] = table[levels[folds == fold]]
    return rates


def with_rates(X: Matrix, rates: Floats) -> Matrix:
    return sparse.hstack([X, rates], "csr") if sparse.issparse(X) else np.hstack([X, rates])
