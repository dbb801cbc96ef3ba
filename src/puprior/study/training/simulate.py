"""DistCurve's training set: curves of simulated PU samples whose alpha is known."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from puprior.base.arrays import Floats, Ints
from puprior.base.parallel import thread_map
from puprior.base.seeds import derive_seed
from puprior.curve.features import curve_features
from puprior.curve.line import line_curve


class Curves(NamedTuple):
    """One row per curve; ``pair`` is the index of the pair of densities that it came from."""

    features: Floats
    alpha: Floats
    pair: Ints


def simulate_curves(
    pairs: Floats,
    indices: Sequence[int],
    *,
    priors_per_pair: int,
    n_labeled: Sequence[int],
    n_unlabeled: Sequence[int],
    seed: int,
    n_jobs: int = 1,
) -> Curves:
    """Simulate from ``pairs[indices]``, with sample sizes uniform between the two given ends.

    Each pair has its own seed, so neither the sharding nor the threads change a curve.
    """

    def from_pair(index: int) -> Curves:
        rng = np.random.default_rng(derive_seed(seed, index))
        a0, b0, a1, b1 = pairs[index]
        alphas = rng.uniform(0.01, 0.99, priors_per_pair)
        features = []
        for alpha in alphas:
            n_p, n_u = (rng.integers(low, high + 1) for low, high in (n_labeled, n_unlabeled))
            hidden = rng.binomial(n_u, alpha)
            unlabeled = np.concatenate((rng.beta(a1, b1, hidden), rng.beta(a0, b0, n_u - hidden)))
            positives = np.sort(rng.beta(a1, b1, n_p))  # sorted ones find their place faster
            curve = line_curve(positives, unlabeled, seed=int(rng.integers(2**32)))
            features.append(curve_features(curve))
        pair = np.full(priors_per_pair, index, np.int32)
        return Curves(np.array(features, np.float32), alphas.astype(np.float32), pair)

    return join_curves(thread_map(from_pair, indices, n_jobs, "Simulating curves"))


def join_curves(parts: Sequence[Curves]) -> Curves:
    return Curves(*map(np.concatenate, zip(*parts, strict=True)))
