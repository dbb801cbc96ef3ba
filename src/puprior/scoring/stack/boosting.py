"""Gradient-boosted trees, under the likelihood of :mod:`.link` or the plain logistic one.

Each tree sees half of the rows and some of the columns, cut into 16 bins at a random offset. So
one tree is cheap, and many trees together can put a threshold anywhere.
"""

import math
from functools import partial

import numpy as np

from puprior.base.arrays import Floats, Ints, Mask, Matrix
from puprior.base.kernels import kernel
from puprior.scoring.boosted import Boosted
from puprior.scoring.stack.bins import CODES, fit_bins
from puprior.scoring.stack.link import START_BIAS, START_CEILING, log_odds, log_ratio
from puprior.scoring.stack.views import Predict, Views

# Chosen on the development list.
STAGES = (12, 25, 50, 100, 200)
"""Scores are taken after these numbers of trees."""
DEPTH = 4
RATE = 0.15
DAMPING = 2.0  # the ridge penalty on a leaf's value
MAX_COLUMNS = 40
MIN_PLAIN_COLUMNS = 20
_BIN_BITS, _BINS, _INNER = 4, 17, 2**DEPTH - 1

Workspace = tuple[Ints, Floats, Ints, Floats, Floats]
Trees = tuple[Ints, Ints, Mask, Ints, Floats]
"""A line for each tree: its columns, their bins' offsets, its rows, its splits and its leaves."""


def boosted_trees(views: Views, labeled: Mask, rng: np.random.Generator) -> list[Predict]:
    f, ceiling, odds = np.full(len(labeled), START_BIAS), START_CEILING, log_odds(labeled)
    targets, grown, stages = labeled * 1.0, [], list[Predict]()
    for count in np.diff(STAGES, prepend=0).tolist():
        top, (columns, codes), leaves = _grow(views.codes, targets, f, odds + ceiling, count, rng)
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
    offsets = rng.integers(1 << _BIN_BITS, size=columns.shape)
    bags = rng.integers(2, size=(count, len(targets)), dtype=np.bool_)
    splits, leaves = np.empty((count, 2, _INNER), np.int64), np.empty((count, _INNER + 1))
    trees = columns.astype(np.uint32), offsets, bags, splits, leaves
    top = _boost(codes, targets, f, top, trees, workspace(len(targets), width))
    return top, splits.transpose(1, 0, 2), leaves


def workspace(n_rows: int, width: int) -> Workspace:
    """A tree's rows and their steps, each row's node, and each node's histograms and totals.

    Kernels that make no arrays of their own compile several times as fast.
    """
    by_row = np.empty(n_rows, np.uint32), np.empty((n_rows, 2)), np.empty(n_rows, np.uint8)
    return *by_row, np.empty((_INNER, width * _BINS * 2)), np.empty((2 * _INNER + 1, 2))


@kernel(allocates=False)
def _boost(
    codes: Ints, targets: Floats, f: Floats, top: float, trees: Trees, space: Workspace
) -> float:
    """Add one tree to the log-odds ``f`` for each line of ``bags``, by Fisher scoring.

    ``top`` is the logit of being labeled for a sure positive, and its new value is returned. It is
    NaN if ``targets`` are probabilities of being positive and not labels. ``splits`` gets each
    node's column, and the least code that goes right.
    """
    columns, offsets, bags, splits, leaves = trees
    plain, (rows, steps, node, sums, totals) = top != top, space
    for tree in range(len(bags)):
        count, slope, curvature, top_odds = 0, 0.0, 1.0, math.exp(top)
        for row in range(len(targets)):
            rows[count] = row
            count += bags[tree, row]
        for i in range(count):
            posterior = 1 / (1 + math.exp(-f[rows[i]]))
            chance = posterior if plain else top_odds * posterior / (1 + top_odds * posterior)
            error, variance = targets[rows[i]] - chance, chance * (1 - chance)
            slope, curvature = slope + error, curvature + variance
            by_f = 1.0 if plain else 1 - posterior
            steps[i, 0], steps[i, 1] = error * by_f, variance * by_f * by_f
        top += 0.5 * slope / curvature
        space, drawn = (rows[:count], steps, node, sums, totals), (columns[tree], offsets[tree])
        add_tree(codes, f, space, drawn, splits[tree], leaves[tree])
    return top


@kernel(allocates=False)
def add_tree(
    codes: Ints, f: Floats, space: Workspace, drawn: tuple[Ints, Ints], splits: Ints, leaves: Floats
) -> None:
    """Grow a tree on ``rows``, whose gradients and curvatures are ``steps``, and add it to ``f``.

    Of two children, only the lighter one's histograms are summed. The other has the parent's less
    those.
    """
    (rows, steps, node, sums, totals), (columns, offsets) = space, drawn
    totals[0, 0], totals[0, 1] = 0, 0
    for i in range(len(rows)):
        totals[0, 0], totals[0, 1] = totals[0, 0] + steps[i, 0], totals[0, 1] + steps[i, 1]
    for row in range(len(codes)):
        node[row] = 0
    for level in range(DEPTH):
        first, summed = (1 << level) - 1, 1
        for left in range(first, 2 * first + 1):
            for cell in range(sums.shape[1]):
                sums[left, cell] = 0
            if left % 2:
                summed |= 1 << (left + (totals[left, 1] > totals[left + 1, 1]))
        for i in range(len(rows)):
            if summed >> node[rows[i]] & 1:
                own, line = sums[node[rows[i]]], codes[rows[i]]
                slope, curvature = steps[i, 0], steps[i, 1]
                for j in range(len(columns)):
                    cell = j * _BINS + (line[columns[j]] + offsets[j] >> _BIN_BITS)
                    place = np.uint64(2 * cell)
                    own[place] += slope
                    own[place + np.uint64(1)] += curvature
        for here in range(first, 2 * first + 1):
            own, slope, curvature = sums[here], totals[here, 0], totals[here, 1]
            if not summed >> here & 1:
                parent, sibling = sums[(here - 1) // 2], sums[here + 2 * (here % 2) - 1]
                for cell in range(len(own)):
                    own[cell] = parent[cell] - sibling[cell]
            # If no split helps, all rows go left.
            best = slope * slope / (curvature + DAMPING) + 1e-9
            chosen = 0, _BINS, slope, curvature
            for j in range(len(columns)):
                g, h = 0.0, 0.0
                for cut in range(1, _BINS):
                    cell = 2 * (j * _BINS + cut - 1)
                    g, h = g + own[cell], h + own[cell + 1]
                    below, above = h + DAMPING, curvature - h + DAMPING
                    gain = g * g * above + (slope - g) * (slope - g) * below
                    if gain > best * below * above:
                        best, chosen = gain / (below * above) + 1e-12, (j, cut, g, h)
            j, cut, g, h = chosen
            splits[0, here], splits[1, here] = columns[j], (cut << _BIN_BITS) - offsets[j]
            totals[2 * here + 1, 0], totals[2 * here + 1, 1] = g, h
            totals[2 * here + 2, 0], totals[2 * here + 2, 1] = slope - g, curvature - h
        for row in range(len(codes)):
            at = node[row]
            node[row] = 2 * at + 1 + (codes[row, np.uint64(splits[0, at])] >= splits[1, at])

    for leaf in range(len(leaves)):
        leaves[leaf] = RATE * totals[_INNER + leaf, 0] / (totals[_INNER + leaf, 1] + DAMPING)
    for row in range(len(codes)):
        f[row] += leaves[node[row] - _INNER]
