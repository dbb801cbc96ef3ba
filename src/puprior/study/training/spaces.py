"""Curves of simulated PU samples in several dimensions, for DistCurve's second network.

Seven in ten are Gaussian classes in 2 to 100 dimensions, many with clusters, heavy tails or
dependent columns. The rest imitate the scores of 2 to 8 models. All ranges and chances here were
set by hand.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from puprior.base.arrays import Floats, Mask, zscore
from puprior.base.seeds import derive_seed
from puprior.curve.features import SPACE_SIZES, space_features
from puprior.curve.space import space_curve
from puprior.study.training.simulate import Curves

DIMENSIONS = 2, 100
DISTANCES = 1.5, 60
"""Between the classes' centres, in standard deviations."""
METRICS = {"euclidean": 0.64, "cityblock": 0.12, "yang1": 0.12, "yang2": 0.12}
SCORES_SHARE = 0.3
"""The share of the samples whose columns imitate models' scores, and not features."""


def simulate_space_curves(indices: Sequence[int], seed: int) -> Curves:
    """A curve for each index. Each has its own seed, so the sharding does not change it."""

    def one(index: int) -> tuple[Floats, float]:
        rng = np.random.default_rng(derive_seed(seed, index))
        n_p, n_u = (round(_log_uniform(ends, rng)) for ends in SPACE_SIZES)
        alpha, rows = rng.uniform(0.01, 0.99), np.arange(n_p + n_u)
        y = rows < n_p + round(alpha * n_u)
        if rng.random() < SCORES_SHARE:
            X, metric = _scores(y, rng), "euclidean"
        else:
            X, metric = _features(y, rng), rng.choice([*METRICS], p=[*METRICS.values()])
        curve = space_curve(X, rows < n_p, metric, seed=int(rng.integers(2**32)))
        return space_features(curve, n_p), alpha

    features, alphas = zip(*map(one, indices), strict=True)
    return Curves(np.array(features, np.float32), np.array(alphas, np.float32), np.array(indices))


def _features(y: Mask, rng: np.random.Generator) -> Floats:
    """Gaussian classes; in half of the samples with clusters, unequal spreads and heavy tails."""
    d = round(_log_uniform(DIMENSIONS, rng))
    X, distance = rng.normal(size=(len(y), d)), _log_uniform(DISTANCES, rng)
    direction = np.arange(d) < (d if rng.random() < 0.5 else rng.integers(1, d + 1))
    if rng.random() < 0.5:
        X *= rng.lognormal(0, rng.uniform(0, 0.5), (len(y), 1))
        for side in y, ~y:
            centres = rng.normal(size=(rng.integers(1, 5), d)) * rng.uniform(0, 3) / np.sqrt(d)
            X[side] = X[side] * rng.lognormal(0, 0.25) + rng.choice(centres, side.sum())
    X += y[:, None] * direction * distance / np.sqrt(direction.sum())
    if rng.random() < 0.3:  # columns that depend on each other
        X = X @ (rng.normal(size=(d, d)) / np.arange(1, d + 1)[:, None] ** rng.uniform(0, 1.5))
    return zscore(X) if rng.random() < 0.8 else X


def _scores(y: Mask, rng: np.random.Generator) -> Floats:
    """Each model sees the same evidence with its own noise, and most map it through a sigmoid."""
    count = rng.integers(2, 9)
    evidence = rng.normal(size=len(y)) + (y - 0.5) * _log_uniform((1, 10), rng)
    noise = rng.normal(size=(len(y), count)) * _log_uniform((0.1, 1.5), rng)
    noise *= rng.lognormal(0, 0.4, count)
    slope, ceiling = _log_uniform((0.5, 3), rng), rng.uniform(0.1, 1)
    # The last factor keeps some noise where the sigmoid is flat, among the surest positives.
    squashed = ceiling * expit(slope * (evidence[:, None] + noise)) * np.exp(0.15 * noise)
    is_squashed = rng.random(count) < rng.uniform(0.5, 1)
    return np.where(is_squashed, squashed, (evidence[:, None] + noise) / 8)


def _log_uniform(ends: Sequence[float], rng: np.random.Generator) -> float:
    return float(np.exp(rng.uniform(*np.log(ends))))
