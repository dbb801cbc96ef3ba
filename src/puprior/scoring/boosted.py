"""Fitted boosted trees. Importing them does not import Numba."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from puprior.base.arrays import Floats, Ints, Matrix, dense


class Boosted(NamedTuple):
    """Complete binary trees, one a line. They store no child indices that a file could corrupt.

    Attributes
    ----------
    features, cuts : shape (n_trees, n_leaves - 1)
        A row goes from node ``k`` to ``2 k + 2`` if ``x[features[k]] > cuts[k]``, and otherwise
        to ``2 k + 1``. So NaN goes left.
    leaves : shape (n_trees, n_leaves)
        What each leaf adds to the log-odds.
    """

    features: Ints
    cuts: Floats
    leaves: Floats

    def log_odds(self, X: Matrix) -> Floats:
        from puprior.scoring.leaves import ROWS_AT_ONCE, sum_leaves

        used, positions = np.unique(self.features, return_inverse=True)
        columns = _transposed(X, used) if sparse.issparse(X) else X.T[used]
        total, values = np.zeros(X.shape[0]), np.empty((self.cuts.shape[1], ROWS_AT_ONCE))
        trees = map(np.ascontiguousarray, (positions, self.cuts, self.leaves))
        sum_leaves(np.ascontiguousarray(columns, float), *trees, total, values)
        return total

    def paths(self, X: Matrix) -> Ints:
        """The node of each row in each tree, from the root down; shape (depth + 1, rows, trees)."""
        used, places = np.unique(self.features, return_inverse=True)
        values, trees = dense(X[:, used]), np.arange(len(self.leaves))
        nodes = [np.zeros((len(values), len(trees)), int)]
        for _ in range(self.cuts.shape[1].bit_length()):
            asked = np.take_along_axis(values, places[trees, nodes[-1]], axis=1)
            nodes.append(2 * nodes[-1] + 1 + (asked > self.cuts[trees, nodes[-1]]))
        return np.array(nodes)


def _transposed(X: Matrix, used: Ints) -> Floats:
    """A dense line for each of the ``used`` columns of a CSR matrix, and one for all others."""
    # The lines are a little too long: at a power of two, they would compete for the cache.
    lines = np.zeros((len(used) + 1, X.shape[0] + 8))
    starts = np.full(X.shape[1], len(used) * lines.shape[1])
    starts[used] = np.arange(len(used)) * lines.shape[1]
    lines.put(starts.take(X.indices) + np.arange(X.shape[0]).repeat(np.diff(X.indptr)), X.data)
    return lines
