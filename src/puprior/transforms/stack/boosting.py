"""Gradient-boosted trees, under the likelihood of :mod:`.link` or the plain logistic one.

Each tree sees half of the rows and some of the columns, cut into 16 bins at a random offset. So
one tree is cheap, and many trees together can put a threshold anywhere.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from puprior.base.arrays import Floats, Ints, Mask, Matrix, dense
from puprior.base.kernels import kernel
from puprior.transforms.stack.bins import CODES, fit_bins
from puprior.transforms.stack.link import START_BIAS, START_CEILING, log_odds, log_ratio
from puprior.transforms.stack.views import Predict, Views

STAGES = (12, 25, 50, 100, 200)
"""Scores are taken after these numbers of trees."""
DEPTH = 4
RATE = 0.15
DAMPING = 2.0
MAX_COLUMNS = 40
MIN_PLAIN_COLUMNS = 20
_BIN_WIDTH, _BINS = 16, 17


class Boosted(NamedTuple):
    """Complete binary trees, one a line, so they hold no links that a damaged file could bend.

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
        used, positions = np.unique(self.features, return_inverse=True)
        values = np.ascontiguousarray(dense(X[:, used]), np.float64)
        return _sum_leaves(values, positions, self.cuts, self.leaves)


def boosted_trees(views: Views, labeled: Mask, rng: np.random.Generator) -> list[Predict]:
    f, ceiling, odds = np.full(len(labeled), START_BIAS), START_CEILING, log_odds(labeled)
    grown, stages = [], list[Predict]()
    for count in np.diff(STAGES, prepend=0).tolist():
        top, (columns, codes), leaves = _grow(
            views.codes, labeled * 1.0, f, odds + ceiling, count, rng
        )
        grown.append(Boosted(columns, codes - 0.5, leaves))
        ceiling, trees = top - odds, Boosted(*map(np.concatenate, zip(*grown, strict=True)))
        stages.append(partial(_predict, trees, ceiling))
    return stages


def _predict(trees: Boosted, ceiling: float, views: Views) -> Floats:
    return log_ratio(START_BIAS + trees.log_odds(views.codes), ceiling)


def fit_boosted(
    X: Matrix, targets: Floats, start: Floats, count: int, rng: np.random.Generator
) -> Boosted:
    """Trees to add to the log-odds ``start``, so as to lower the cross-entropy to ``targets``."""
    bins = fit_bins(X)
    codes, cuts = bins.codes(X), bins.cuts
    # A missing value mostly shares its bin with the lowest ones, so it gets a column of its own.
    gaps = np.flatnonzero((codes == 0).any(axis=0))
    codes = np.hstack([codes, (codes[:, gaps] > 0) * np.uint8(CODES - 1)])
    cuts = np.vstack([cuts, np.tile(np.r_[np.full(CODES, -np.inf), np.inf], (len(gaps), 1))])
    _, (columns, thresholds), leaves = _grow(codes, targets, start.copy(), np.nan, count, rng)
    features = np.r_[np.arange(X.shape[1]), gaps][columns]
    return Boosted(features, cuts[columns, np.minimum(thresholds, CODES)], leaves)


def _grow(
    codes: Ints, targets: Floats, f: Floats, top: float, count: int, rng: np.random.Generator
) -> tuple[float, Ints, Floats]:
    """Draw the rows and columns of ``count`` trees, and add those to ``f``. See :func:`_boost`."""
    d = codes.shape[1]
    # Probabilities are far less noisy than labels, so a tree on them may see more columns.
    width = min(d, MAX_COLUMNS, max(MIN_PLAIN_COLUMNS if np.isnan(top) else 2, (d + 1) // 2))
    columns = rng.permuted(np.tile(np.arange(d), (count, 1)), axis=1)[:, :width].copy()
    offsets = rng.integers(_BIN_WIDTH, size=columns.shape)
    bags = rng.integers(2, size=(count, len(targets)), dtype=np.bool_)
    return _boost(codes, targets, f, top, columns, offsets, bags)


@kernel()
def _boost(
    codes: Ints, targets: Floats, f: Floats, top: float, columns: Ints, offsets: Ints, bags: Mask
) -> tuple[float, Ints, Floats]:
    """Add one tree to the log-odds ``f`` for each line of ``bags``, by Fisher scoring.

    ``top`` is the logit of being labeled for a sure positive, or NaN
    if ``targets`` are probabilities of being positive and not labels.

    Returns
    -------
    top
        Its new value.
    splits : shape (2, n_trees, n_leaves - 1)
        Each node's column, and the least code that goes right.
    leaves : shape (n_trees, n_leaves)
    """
    rows, steps = np.empty(len(targets), np.int64), np.empty((len(targets), 2))
    splits = np.empty((2, len(bags), 2**DEPTH - 1), np.int64)
    leaves, plain = np.empty((len(bags), 2**DEPTH)), np.isnan(top)
    for tree in range(len(bags)):
        count, slope, curvature, top_odds = 0, 0.0, 1.0, np.exp(top)
        for row in range(len(targets)):
            if bags[tree, row]:
                posterior = 1 / (1 + np.exp(-f[row]))
                chance = posterior if plain else top_odds * posterior / (1 + top_odds * posterior)
                error, variance = targets[row] - chance, chance * (1 - chance)
                slope, curvature = slope + error, curvature + variance
                by_f = 1.0 if plain else 1 - posterior
                rows[count], steps[count, 0], steps[count, 1] = (
                    row,
                    error * by_f,
                    variance * by_f**2,
                )
                count += 1
        top += 0.5 * slope / curvature
        chosen = columns[tree], offsets[tree]
        add_tree(codes, rows[:count], steps, *chosen, f, splits[:, tree], leaves[tree])
    return top, splits, leaves


@kernel()
def add_tree(
    codes: Ints,
    rows: Ints,
    steps: Floats,
    columns: Ints,
    offsets: Ints,
    f: Floats,
    splits: Ints,
    leaves: Floats,
) -> None:
    """Grow a tree on ``rows``, whose gradients and curvatures are ``steps``, of shape (n, 2).

    It is added to ``f``, and written to ``splits`` and ``leaves`` as :func:`_boost` lays them out.
    """
    bins = np.empty((len(rows), len(columns)), np.uint8)
    for i in range(len(rows)):
        for j in range(len(columns)):
            bins[i, j] = (codes[rows[i], columns[j]] + offsets[j]) // _BIN_WIDTH
    node = np.zeros(len(codes), np.uint8)
    column, threshold = np.empty(2**DEPTH, np.int64), np.empty(2**DEPTH, np.int64)
    for level in range(DEPTH):
        sums = np.zeros((2**level, len(columns), _BINS, 2))
        for i in range(len(rows)):
            here, slope, curvature = node[rows[i]], steps[i, 0], steps[i, 1]
            for j in range(len(columns)):
                sums[here, j, bins[i, j], 0] += slope
                sums[here, j, bins[i, j], 1] += curvature
        for parent in range(2**level):
            j, left_bins = _best_split(sums[parent])
            column[parent], threshold[parent] = columns[j], left_bins * _BIN_WIDTH - offsets[j]
            splits[0, 2**level - 1 + parent] = column[parent]
            splits[1, 2**level - 1 + parent] = threshold[parent]
        for row in range(len(codes)):
            here = node[row]
            node[row] = 2 * here + (codes[row, column[here]] >= threshold[here])

    totals = np.zeros((2**DEPTH, 2))
    for i in range(len(rows)):
        totals[node[rows[i]], 0] += steps[i, 0]
        totals[node[rows[i]], 1] += steps[i, 1]
    for leaf in range(2**DEPTH):
        leaves[leaf] = RATE * totals[leaf, 0] / (totals[leaf, 1] + DAMPING)
    for row in range(len(codes)):
        f[row] += leaves[node[row]]


@kernel()
def _best_split(sums: Floats) -> tuple[int, int]:
    """The best column and how many of its bins go left; all of them if no split helps."""
    slope, curvature = 0.0, 0.0
    for cell in range(_BINS):
        slope, curvature = slope + sums[0, cell, 0], curvature + sums[0, cell, 1]
    best, split = slope**2 / (curvature + DAMPING) + 1e-9, (0, _BINS)
    for j in range(len(sums)):
        left_slope, left_curvature = 0.0, 0.0
        for cell in range(_BINS - 1):
            if sums[j, cell, 1] > 0:
                left_slope += sums[j, cell, 0]
                left_curvature += sums[j, cell, 1]
                gain = left_slope**2 / (left_curvature + DAMPING)
                gain += (slope - left_slope) ** 2 / (curvature - left_curvature + DAMPING)
                if gain > best:
                    best, split = gain, (j, cell + 1)
    return split


@kernel()
def _sum_leaves(X: Floats, features: Ints, cuts: Floats, leaves: Floats) -> Floats:
    """The log-odds of :class:`Boosted` for each row of a dense matrix."""
    total, inner = np.zeros(len(X)), features.shape[1]
    for row in range(len(X)):
        for tree in range(len(leaves)):
            node = 0
            while node < inner:
                node = 2 * node + 1 + (X[row, features[tree, node]] > cuts[tree, node])
            total[row] += leaves[tree, node - inner]
    return total
