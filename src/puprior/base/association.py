"""How well a score, or each of many columns, follows the labels."""

from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from puprior.base.arrays import Floats, Ints, Mask, Matrix, by_columns

LARGEST = 1e30  # values are cut off here, so that their squares stay finite


def correlations(X: Matrix, targets: Floats | Mask, rows: Any = slice(None)) -> Floats:
    """Of each column with the targets, in these rows and up to a common factor. NaN counts as 0."""
    return by_columns(partial(_correlations, targets=targets[rows]), X, rows)


def _correlations(X: Matrix, targets: Floats | Mask) -> Floats:
    if sparse.issparse(X):
        X = sparse.csr_array((_tamed(X.data), X.indices, X.indptr), X.shape)
        squares = (X * X).sum(axis=0)
    else:
        X = _tamed(X)
        squares = np.einsum("ij,ij->j", X, X)
    spread = np.sqrt(np.maximum(squares / X.shape[0] - X.mean(axis=0) ** 2, 0))
    moment = X.T @ (targets - targets.mean())
    return np.divide(moment, spread, out=np.zeros_like(moment), where=spread > 0)


def _tamed(values: Floats) -> Floats:
    """Doubles whose squares are finite."""
    values = values.astype(float)
    if not values.size or -LARGEST <= values.min() <= values.max() <= LARGEST:
        return values
    return np.nan_to_num(values, copy=False).clip(-LARGEST, LARGEST)


def promising_columns(X: Matrix, targets: Floats | Mask, most: int) -> Ints:
    """All columns if there are few, or else those most correlated with the targets."""
    if X.shape[1] <= most:
        return np.arange(X.shape[1])
    return np.argsort(-np.abs(correlations(X, targets)), kind="stable")[:most]


def auc_pu(scores: Floats, labeled: Mask) -> float:
    """Chance that a labeled row outscores an unlabeled one; ties count one half."""
    positives, unlabeled = scores[labeled], np.sort(scores[~labeled])
    below = np.searchsorted(unlabeled, positives, "left")
    not_above = np.searchsorted(unlabeled, positives, "right")
    return float((below + not_above).mean() / (2 * len(unlabeled)))
