"""Bagged regression trees, fully grown on shared bins and scored out of bag.

A tree is never stored: the rows to score travel down with the bag, and a node that holds none of
them is not split. A *cell* is one bin of one feature. A node's histogram holds, for every cell, the
*tally* of its rows in that bin or a lower one: the number of rows in the low 16 bits and of labeled
rows in the high 16, so that one addition updates both.
"""

import numpy as np

from puprior.base.arrays import Floats, Ints
from puprior.base.kernels import kernel
from puprior.base.parallel import thread_map
from puprior.base.sampling import draw_bags
from puprior.baselines.transforms.holdout import Pool, out_of_bag_mean

# A node costs time in proportion to the number of cells, so wide data gets fewer bins a feature.
# The limits were set by hand.
CELLS = 2048
MIN_BINS, MAX_BINS = 64, 256

_MAX_TASKS = 25
_ROWS = 0xFFFF
_LABELED_SHIFT = 16
# The smaller child is split first, so no more nodes wait than a bag's size has bits.
_STACK = 18
# Fibonacci hashing, to break ties. The multiplier is odd, so the hash can be inverted.
_STRIDE = 0x9E3779B9
_STRIDE_INVERSE = pow(_STRIDE, -1, 2**32)


def tree_scores(
    X: Floats, pool: Pool, members: int, rng: np.random.Generator, n_jobs: int
) -> Floats:
    """Mean share of labeled rows in each row's leaf, over the trees whose bag lacks the row."""
    if len(pool.rows) > _ROWS:
        raise ValueError(f"A tally counts at most {_ROWS:,} rows, not {len(pool.rows):,}.")
    codes, starts = bin_features(X, pool.rows)
    bags = draw_bags(len(pool.rows), members, rng, pool.groups)
    seeds = rng.integers(2**32, size=members)
    one_row = np.where(pool.labeled, 1 + (1 << _LABELED_SHIFT), 1).astype(np.uint32)

    def grow(trees: Ints) -> Floats:
        sums = np.zeros(len(X))
        tallies = np.zeros(len(X), np.uint32)
        for tree in trees:
            absent = bags[tree] == 0
            tallies[pool.rows] = bags[tree] * one_row
            bag = pool.rows[~absent].astype(np.uint32)
            scored = np.flatnonzero(absent[pool.twin]).astype(np.uint32)
            _add_tree(codes, starts, tallies, bag, scored, seeds[tree], sums)
        return sums

    tasks = np.array_split(np.arange(members), min(members, _MAX_TASKS))
    return out_of_bag_mean(np.sum(thread_map(grow, tasks, n_jobs, "Trees"), axis=0), bags, pool)


def bin_features(X: Floats, rows: Ints) -> tuple[Ints, Ints]:
    """Bin every column at quantiles of ``rows``; a column with few values keeps them all.

    Returns
    -------
    codes : uint8, shape (n_rows, n_features)
    starts : uint32, shape (n_features + 1,)
        Each feature's first cell, then the number of cells.
    """
    bins = int(np.clip(CELLS // X.shape[1], MIN_BINS, MAX_BINS))
    codes = np.empty(X.shape, np.uint8)
    starts = np.zeros(X.shape[1] + 1, np.uint32)
    for feature, column in enumerate(X.T):
        edges = _upper_edges(column[rows], bins)
        codes[:, feature] = np.searchsorted(edges, column)
        starts[feature + 1] = starts[feature] + len(edges) + 1
    return codes, starts


def _upper_edges(column: Floats, bins: int) -> Floats:
    """The largest value of every bin but the last."""
    values, counts = np.unique(column, return_counts=True)
    if len(values) <= bins:
        return values[:-1]
    # Cap each value's count at the size of one bin, or a common one would use up the quantiles.
    mass = counts.astype(float)
    for _ in range(20):
        mass = np.minimum(mass, mass.sum() / bins)
    last = np.searchsorted(mass.cumsum() - mass / 2, np.arange(1, bins) * mass.sum() / bins) - 1
    return values[np.unique(last.clip(0, len(values) - 2))]


@kernel()
def _add_tree(
    codes: Ints, starts: Ints, tallies: Ints, bag: Ints, scored: Ints, seed: int, sums: Floats
) -> None:
    """Grow a tree on the rows ``bag``, and add its prediction of the rows ``scored`` to sums."""
    histograms = np.empty((_STACK, starts[-1]), np.uint32)
    gains = np.empty(starts[-1], np.int32)
    _count(codes, starts, tallies, bag, histograms[0])
    # A node is a range of bag, a range of scored and a tally. Its histogram has its place in stack.
    stack = [(0, len(bag), 0, len(scored), np.int64(histograms[0, -1]))]
    while stack:
        node = stack.pop()
        first, last, first_scored, last_scored, tally = node
        histogram = histograms[len(stack)]
        seed = (seed * 1664525 + 1013904223) & 0xFFFFFFFF
        cell = _best_cell(histogram, tally, seed, gains) if _is_open(node) else -1
        if cell < 0:
            share = (tally >> _LABELED_SHIFT) / (tally & _ROWS) if tally else 0.0
            for i in range(first_scored, last_scored):
                sums[scored[i]] += share
            continue

        feature = 0
        while starts[feature + 1] <= cell:
            feature += 1
        code = cell - starts[feature]
        cut = first + _partition(bag[first:last], codes, feature, code)
        to_score = scored[first_scored:last_scored]
        cut_scored = first_scored + _partition(to_score, codes, feature, code)
        small = (first, cut, first_scored, cut_scored, np.int64(histogram[cell]))
        large = (cut, last, cut_scored, last_scored, tally - small[4])
        if cut - first > last - cut:
            small, large = large, small
        if _is_open(small) or _is_open(large):
            part = histograms[len(stack) + 1]
            _count(codes, starts, tallies, bag[small[0] : small[1]], part)
            for i in range(len(part)):
                histogram[i] -= part[i]
        stack.append(large)
        stack.append(small)


@kernel()
def _is_open(node: tuple[int, int, int, int, int]) -> bool:
    """Whether a node has rows to score, and both kinds of row to learn from."""
    _, _, first_scored, last_scored, tally = node
    return first_scored < last_scored and 0 < tally >> _LABELED_SHIFT < tally & _ROWS


@kernel()
def _count(codes: Ints, starts: Ints, tallies: Ints, rows: Ints, histogram: Ints) -> None:
    for cell in range(len(histogram)):
        histogram[cell] = 0
    total = 0
    for row in rows:
        tally = tallies[row]
        total += tally
        for feature in range(codes.shape[1]):
            histogram[starts[feature] + codes[row, feature]] += tally
    # Every feature's cells add up to the total, so this restarts the running sum at each feature.
    for feature in range(1, codes.shape[1]):
        histogram[starts[feature]] -= total
    running = 0
    for cell in range(len(histogram)):
        running += histogram[cell]
        histogram[cell] = running


@kernel(error_model="numpy")
def _best_cell(histogram: Ints, tally: int, salt: int, gains: Ints) -> int:
    """The cell after which a cut lowers the squared error most, or -1 if no cut parts the rows.

    Both loops take a maximum of 32-bit integers, which the compiler turns into vector instructions
    (a maximum of floats or a search for its place it does not). ``gains`` is scratch space.
    """
    rows, labeled = np.float32(tally & _ROWS), np.float32(tally >> _LABELED_SHIFT)
    best = np.int32(-1)
    for cell in range(len(histogram)):
        left = np.float32(np.int32(histogram[cell] & _ROWS))
        left_labeled = np.float32(np.int32(histogram[cell] >> _LABELED_SHIFT))
        excess = left_labeled * rows - labeled * left
        pairs = left * (rows - left)
        gain = np.float32(excess * excess / pairs if pairs > 0 else np.float32(-1))
        gains[cell] = gain.view(np.int32)  # The bits of positive floats sort as the floats do.
        best = max(best, gains[cell])
    if best < 0:
        return -1
    # Ties are common in small nodes. Each cell gets a random ticket, and the highest tied one wins.
    serial, winner = np.uint32(0), np.uint32(0)
    for cell in range(len(histogram)):
        ticket = np.uint32(serial ^ np.uint32(salt))
        winner = max(winner, ticket if gains[cell] == best else np.uint32(0))
        serial = np.uint32(serial + np.uint32(_STRIDE))
    return int((np.int64(winner) ^ salt) * _STRIDE_INVERSE & 0xFFFFFFFF)


@kernel()
def _partition(rows: Ints, codes: Ints, feature: int, code: int) -> int:
    """Move the rows with at most ``code`` to the front, without branching, and count them."""
    column = codes[:, feature]
    front = np.uint64(0)
    for i in range(len(rows)):
        row = rows[i]
        rows[i] = rows[front]
        rows[front] = row
        front += np.uint64(column[row] <= code)
    return int(np.int64(front))
