"""The random part of the curve: which positive is drawn at each step of each run."""

import numpy as np
from numba import njit

from puprior.base.arrays import Ints
from puprior.base.kernels import kernel


@kernel()
def draw_positives(seed: int, run: int, n_positives: int, n_steps: int) -> Ints:
    """Indices drawn with replacement, from SplitMix64: several times cheaper than a Generator.

    ``seed`` and ``run``, both below 2**32, are hashed into the stream's starting point.
    """
    draws = np.empty(n_steps, np.uint32)
    state = _mix(np.uint64(seed) << np.uint64(32) | np.uint64(run))
    for step in range(n_steps):
        state += np.uint64(0x9E3779B97F4A7C15)
        draws[step] = (_mix(state) >> np.uint64(32)) * np.uint64(n_positives) >> np.uint64(32)
    return draws


@njit(inline="always")
def _mix(z: np.uint64) -> np.uint64:
    z = (z ^ z >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ z >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return z ^ z >> np.uint64(31)
