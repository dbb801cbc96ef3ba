"""The random part of the curve: which positive is drawn at each step of each run."""

import numpy as np
from numba import njit

from puprior.base.arrays import Ints
from puprior.base.kernels import kernel

_STEP, _HALF = np.uint64(0x9E3779B97F4A7C15), np.uint64(32)


def draw_positives(seed: int, run: int, n_positives: int, n_steps: int) -> Ints:
    """Indices drawn with replacement, from SplitMix64: several times cheaper than a Generator.

    ``seed`` and ``run``, both below 2**32, are hashed into the stream's starting point.
    """
    _fill(
        draws := np.empty(n_steps, np.uint32),
        np.uint64(int(seed) << 32 | run),
        np.uint64(n_positives),
    )
    return draws


@kernel(allocates=False)
def _fill(draws: Ints, start: np.uint64, count: np.uint64) -> None:
    state = _mix(start)
    for step in range(len(draws)):
        state += _STEP
        draws[step] = (_mix(state) >> _HALF) * count >> _HALF


@njit(inline="always")
def _mix(z: np.uint64) -> np.uint64:
    z = (z ^ z >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ z >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return z ^ z >> np.uint64(31)
