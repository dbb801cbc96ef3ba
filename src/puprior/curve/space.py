"""The exact distance curve in any number of dimensions, in bounded memory.

Each positive lists the unlabeled rows from nearest to farthest, and a step takes the first listed
row that remains. If these lists fit the budget, all runs share them. If not, each run goes in
segments: the next S steps can only reach each drawn positive's S nearest remaining rows.

Distances that agree to about 12 digits count as tied, and the earlier row goes first. A callable
metric costs one Python call for each pair.
"""

from math import isqrt

import numpy as np

from puprior.base.arrays import Floats, Ints, Mask, Matrix, dense
from puprior.base.kernels import kernel
from puprior.base.parallel import progress, thread_map
from puprior.curve.distances import Block, Metric, distance_blocks
from puprior.curve.draws import draw_positives
from puprior.curve.line import line_curve

BUDGET_BYTES = 256_000_000
"""Most memory that the neighbour lists take. It and the size of a block were set by hand."""
_PAIRS_PER_BLOCK = 2**17
_SMALLEST_NORMAL = np.finfo(np.float64).tiny


def space_curve(
    X: Matrix,
    labeled: Mask,
    metric: Metric = "euclidean",
    repeats: int = 10,
    seed: int = 0,
    n_jobs: int | None = 1,
    budget: int = BUDGET_BYTES,
) -> Floats:
    """Mean distance at each step of Algorithm 1. Of equally near rows, the first is removed."""
    if X.shape[1] == 1 and metric in ("euclidean", "cityblock"):
        values = np.ravel(dense(X))
        return line_curve(values[labeled], values[~labeled], repeats, seed, n_jobs)

    block = distance_blocks(X, labeled, metric)
    n_p, n_u = int(labeled.sum()), int((~labeled).sum())
    draws = np.array([draw_positives(seed, run, n_p, n_u) for run in range(repeats)])
    entries = budget // _index_type(n_u).itemsize
    if n_p * n_u <= entries:
        lists = _neighbours(block, np.arange(n_p), slice(None), n_u, n_u, n_jobs)
        removed = thread_map(lambda run: _take_first(lists, run, n_u), draws, n_jobs)
    else:
        segment = max(1, entries // n_p, isqrt(entries))
        runs = progress(draws, "Distance curve")
        removed = [_run_in_segments(block, run, segment, n_jobs) for run in runs]
    return _paired_distances(block, draws, np.array(removed)).mean(axis=0)


def _run_in_segments(block: Block, draws: Ints, segment: int, n_jobs: int | None) -> Ints:
    remaining, removed = np.arange(len(draws)), []
    for start in range(0, len(draws), segment):
        positives, local = np.unique(draws[start : start + segment], return_inverse=True)
        lists = _neighbours(block, positives, remaining, len(remaining), len(local), n_jobs)
        taken = _take_first(lists, local.astype(np.uint32), len(remaining))
        del lists  # before the next segment's are allocated
        removed.append(remaining[taken])
        remaining = np.delete(remaining, taken)
    return np.concatenate(removed)


def _neighbours(
    block: Block, positives: Ints, columns: Ints | slice, width: int, keep: int, n_jobs: int | None
) -> Ints:
    """For each positive, the positions among ``width`` columns of the ``keep`` nearest, in order.

    The position replaces the lowest bits of each distance, so that a plain sort, which is 2.5 times
    as fast as an argsort, orders both and breaks ties by position. Distances that differ only in
    those bits (the 12th digit, for 10,000 columns) count as tied.
    """
    lists = np.empty((len(positives), keep), _index_type(width))
    position_bits = np.uint64(2 ** (width - 1).bit_length() - 1)
    height = max(8, _PAIRS_PER_BLOCK // width)

    def fill(start: int) -> None:
        keys = block(positives[start : start + height], columns)
        _stamp_positions(keys, position_bits)
        if keep < width:
            keys.partition(keep - 1, axis=1)
        keys[:, :keep].sort(axis=1)
        nearest = lists[start : start + height]
        nearest[:] = keys.view(np.uint64)[:, :keep]
        nearest &= lists.dtype.type(position_bits)

    thread_map(fill, range(0, len(positives), height), n_jobs, "Nearest neighbours")
    return lists


def _index_type(width: int) -> np.dtype:
    return np.dtype(np.uint16 if width <= 2**16 else np.uint32)


@kernel()
def _stamp_positions(distances: Floats, position_bits: np.uint64) -> None:
    # Zero is raised to a normal number, since some processes flush subnormal ones to zero.
    # Rounding, unlike truncation, keeps 1 and 0.999... together.
    keys, half = distances.view(np.uint64), position_bits >> np.uint64(1)
    for i in range(len(keys)):
        for j in range(keys.shape[1]):
            distances[i, j] = max(distances[i, j], _SMALLEST_NORMAL)
        for j in range(keys.shape[1]):
            keys[i, j] = (keys[i, j] + half) & ~position_bits | np.uint64(j)


@kernel()
def _take_first(lists: Ints, draws: Ints, width: int) -> Ints:
    """Remove each drawn positive's first remaining neighbour. No list is walked twice."""
    remains = np.ones(width, np.uint8)
    reached = np.zeros(len(lists), np.int64)
    taken = np.empty(len(draws), np.uint32)
    for step, drawn in enumerate(draws):
        ahead = lists[drawn, reached[drawn] :]
        skipped = 0
        while skipped + 8 < len(ahead):
            found = np.uint8(0)
            for k in range(8):
                found |= remains[ahead[np.uint64(skipped + k)]]
            if found:
                break
            skipped += 8
        while not remains[ahead[skipped]]:
            skipped += 1
        reached[drawn] += skipped
        taken[step] = ahead[skipped]
        remains[ahead[skipped]] = 0
    return taken


def _paired_distances(block: Block, positives: Ints, unlabeled: Ints) -> Floats:
    """The distance of each pair taken: computing these few again is cheaper than keeping all."""
    distances = np.empty(positives.shape)
    order = np.argsort(positives, axis=None)
    for steps in np.split(order, np.flatnonzero(np.diff(positives.take(order))) + 1):
        distances.put(steps, block(positives.take(steps[:1]), unlabeled.take(steps)))
    return distances
