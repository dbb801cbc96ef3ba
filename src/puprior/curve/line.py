"""The exact distance curve of one-dimensional scores, in O(n log n) time and O(n) memory."""

import numpy as np

from puprior.base.arrays import Floats, Ints
from puprior.base.kernels import kernel
from puprior.base.parallel import thread_count, thread_map
from puprior.curve.draws import draw_positives

WORKSPACE_BYTES = 300_000_000
"""Fewer runs go side by side when together they would need more than this. Set by hand."""
_BYTES_PER_STEP = 24


def line_curve(
    positives: Floats, unlabeled: Floats, repeats: int = 10, seed: int = 0, n_jobs: int | None = 1
) -> Floats:
    """Mean distance at each step of Algorithm 1, with distance ``abs(p - u)``.

    Of two equally near unlabeled scores, the lower is removed.
    """
    positives = np.ascontiguousarray(positives, dtype=np.float64)
    line = np.concatenate(([-np.inf], unlabeled, [np.inf]))
    line.sort()
    slots = np.searchsorted(line, positives).astype(np.uint32)

    def run(index: int) -> Floats:
        draws = draw_positives(seed, index, len(positives), len(unlabeled))
        distances = np.empty(len(draws))
        points = np.arange(len(line), dtype=np.uint32)
        links = points, points - np.uint32(1), points + np.uint32(1)
        _remove_nearest(positives, slots.copy(), line, draws, *links, distances)
        return distances

    affordable = max(1, WORKSPACE_BYTES // (_BYTES_PER_STEP * len(line)))
    threads = min(thread_count(n_jobs), affordable)
    total: Floats = np.zeros(len(unlabeled))
    for first in range(0, repeats, threads):
        # The runs are added in order, so the number of threads does not change the sum.
        for distances in thread_map(run, range(repeats)[first : first + threads], threads):
            total += distances
        del distances  # or it would stay in memory during the next runs
    return total / repeats


@kernel(allocates=False)
def _remove_nearest(
    positives: Floats,
    slots: Ints,
    line: Floats,
    draws: Ints,
    forward: Ints,
    before: Ints,
    after: Ints,
    distances: Floats,
) -> None:
    """One run. ``line`` is sorted between two infinite ends; ``line[slots[i]] >= positives[i]``.

    The remaining points form a doubly linked list. A removed point forwards to its right, so one
    path-halving search gives the right neighbour, and the list gives the left one for free.
    Unsigned indices spare the checks for negative ones.
    """
    for step in range(len(draws)):
        drawn = draws[step]
        # Two links nearly always reach a remaining point, and cost less than a mispredicted loop.
        right = forward[forward[slots[drawn]]]
        while forward[right] != right:
            forward[right] = forward[forward[right]]
            right = forward[right]
        forward[slots[drawn]] = right
        slots[drawn] = right
        left = before[right]

        below, above = positives[drawn] - line[left], line[right] - positives[drawn]
        nearest = left if below <= above else right
        distances[step] = below if below <= above else above
        previous, following = before[nearest], after[nearest]
        forward[nearest], after[previous], before[following] = following, following, previous
