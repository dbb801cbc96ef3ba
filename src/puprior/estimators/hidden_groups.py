"""Noticing rows that belong together although nobody said so.

If rows are labeled one by one, a labeled row's closest neighbour is labeled no more often than
any other positive is. If whole groups of near-copies are labeled, it nearly always is.
"""

import numpy as np
from scipy import sparse
from scipy.stats import beta
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.preprocessing import maxabs_scale

from puprior.base.arrays import MAX_DENSE_COLUMNS, Ints, Mask, Matrix, dense, fill_missing, zscore
from puprior.base.sampling import capped_rows, subsample
from puprior.base.screening import LARGEST

QUERIES = 300
NEARLY_ALWAYS = 0.85
MIN_CONTRAST = 0.15


def neighbours(X, labeled, groups, seed):
    rng = np.random.default_rng(seed)
    rows = capped_rows(labeled, rng)
    X, labeled = fill_missing(X[rows]), labeled[rows]
    groups = rows if groups is None else groups[rows]
    if sparse.issparse(X) and X.shape[1] > MAX_DENSE_COLUMNS:
        X = maxabs_scale(X) if abs(X).max() > 1 else X
    else:
        X = zscore(dense(X).clip(-LARGEST, LARGEST)).clip(-3, 3).astype(np.float32)
    asked = subsample(np.flatnonzero(labeled), QUERIES, rng)
    distances = euclidean_distances(X[asked], X, squared=True)
    distances[groups[asked, None] == groups] = np.inf
    k = min(len(rows) - 1, max(20, labeled.sum() // 4))
    near = np.argpartition(distances, k, axis=1)[:, :k]
    near = np.take_along_axis(near, np.take_along_axis(distances, near, 1).argsort(1), 1)
    return asked, near, np.sqrt(np.take_along_axis(distances, near, 1)), labeled[near]
