"""Fitted boosted trees. Importing them does not import Numba."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from puprior.base.arrays import Floats, Ints, Matrix, dense

_TILE = 2048  # rows whose values stay in the processor's cache; set by hand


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
        total, values = np.zeros(X.shape[0]), np.empty((self.cuts.shape[1], ROWS_AT_ONCE))
        trees = [*map(np.ascontiguousarray, (positions, self.cuts, self.leaves))]
        for start, columns in _tiles(X, used):
            sum_leaves(columns, *trees, total[start : start + _TILE], values)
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


def _tiles(X: Matrix, used: Ints) -> Iterator[tuple[int, Floats]]:
    """Each stretch's first row, and a line for each ``used`` column. The array is used again."""
    # One more line takes a sparse matrix's other columns. And the lines are a little too long: at
    # a power of two, they would compete for the cache.
    lines = np.zeros((len(used) + 1, _TILE + 8))
    firsts = np.full(X.shape[1], len(used) * lines.shape[1])
    firsts[used] = np.arange(len(used)) * lines.shape[1]
    for start in range(0, X.shape[0], _TILE):
        if sparse.issparse(X):
            ends = X.indptr[start : start + _TILE + 1]
            cells, rows = slice(ends[0], ends[-1]), np.arange(len(ends) - 1).repeat(np.diff(ends))
            lines.fill(0)
            lines.ravel()[firsts.take(X.indices[cells]) + rows] = X.data[cells]
        else:
            part = X[start : start + _TILE].T[used]
            lines[:-1, : part.shape[1]] = part
        yield start, lines
