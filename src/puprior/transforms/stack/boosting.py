"""Gradient-boosted trees under the likelihood of :mod:`.link`, which no library offers.

Each tree sees half of the rows and some of the columns, cut into 16 bins at a random offset. So
one tree is cheap, and many trees together can put a threshold anywhere. Trees are not kept: the
rows to score descend each one as it grows.
"""

import numpy as np
from numba import njit

from puprior.base.arrays import Floats, Ints, Mask
from puprior.transforms.stack.link import START_BIAS, START_CEILING, log_odds, log_ratio
from puprior.transforms.stack.views import Fold, Views

STAGES = (12, 25, 50, 100, 200)
"""Scores are taken after these numbers of trees."""
DEPTH = 4
RATE = 0.15
DAMPING = 2.0
MAX_COLUMNS = 40
_BIN_WIDTH, _BINS = 16, 17


def boosted_trees(views: Views, fold: Fold, rng: np.random.Generator) -> Floats:
    codes = views.codes[np.r_[fold.train, fold.test]]
    n, d = len(fold.train), codes.shape[1]
    width = min(d, max(2, (d + 1) // 2), MAX_COLUMNS)
    f, ceiling, odds = np.full(len(codes), START_BIAS), START_CEILING, log_odds(fold.labeled)
    scores = []
    for count in np.diff(STAGES, prepend=0).tolist():
        columns = rng.permuted(np.tile(np.arange(d), (count, 1)), axis=1)[:, :width].copy()
        offsets = rng.integers(_BIN_WIDTH, size=columns.shape)
        bags = rng.integers(2, size=(count, n), dtype=np.bool_)
        ceiling = _boost(codes, fold.labeled, f, odds + ceiling, columns, offsets, bags) - odds
        scores.append(log_ratio(f[n:], ceiling))
    return np.array(scores)


@njit(cache=True, nogil=True)
def _boost(
    codes: Ints, labeled: Mask, f: Floats, top: float, columns: Ints, offsets: Ints, bags: Mask
) -> float:
    """Add one tree to ``f`` for each line of ``bags``, by Fisher scoring.

    The rows to fit to come first in ``codes``. ``top`` is the logit of being labeled for a sure
    positive; its new value is returned.
    """
    rows, steps = np.empty(len(labeled), np.int64), np.empty((len(labeled), 2))
    for tree in range(len(bags)):
        count, slope, curvature, top_odds = 0, 0.0, 1.0, np.exp(top)
        for row in range(len(labeled)):
            if bags[tree, row]:
                posterior = 1 / (1 + np.exp(-f[row]))
                chance = top_odds * posterior / (1 + top_odds * posterior)
                error, variance = labeled[row] - chance, chance * (1 - chance)
                slope, curvature = slope + error, curvature + variance
                rows[count] = row
                steps[count, 0] = error * (1 - posterior)
                steps[count, 1] = variance * (1 - posterior) ** 2
                count += 1
        top += 0.5 * slope / curvature
        add_tree(codes, rows[:count], steps, columns[tree], offsets[tree], f)
    return top


@njit(cache=True, nogil=True)
def add_tree(
    codes: Ints, rows: Ints, steps: Floats, columns: Ints, offsets: Ints, f: Floats
) -> None:
    """Grow a tree on ``rows``, whose gradients and curvatures are ``steps``; add it to ``f``."""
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
        for row in range(len(codes)):
            here = node[row]
            node[row] = 2 * here + (codes[row, column[here]] >= threshold[here])

    leaves = np.zeros((2**DEPTH, 2))
    for i in range(len(rows)):
        leaves[node[rows[i]], 0] += steps[i, 0]
        leaves[node[rows[i]], 1] += steps[i, 1]
    for row in range(len(codes)):
        f[row] += RATE * leaves[node[row], 0] / (leaves[node[row], 1] + DAMPING)


@njit(cache=True, nogil=True)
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
