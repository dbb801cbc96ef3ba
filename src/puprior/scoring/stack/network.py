"""A network with one hidden layer, trained by Adam on batches that weigh both sides alike."""

import math
from functools import partial

import numpy as np

from puprior.base.arrays import Floats, Mask
from puprior.base.kernels import kernel
from puprior.scoring.stack.link import START_BIAS, START_CEILING, log_ratio
from puprior.scoring.stack.views import Predict, Views

# Chosen on the development list, as were the numbers of steps and the initial spreads.
HIDDEN = 64
BATCH_LABELED, BATCH_UNLABELED = 64, 128
RATE = 0.017
DECAY = 1.5
"""Weight decay, times the number of labeled rows."""
_ZERO = np.float32(0)


def small_network(views: Views, labeled: Mask, rng: np.random.Generator) -> list[Predict]:
    """A running average of the weights, after 1/8, 1/4, 1/2 and all of the steps."""
    train, positives, unlabeled = views.values, np.flatnonzero(labeled), np.flatnonzero(~labeled)
    steps = int(np.clip(len(positives) // 2, 120, 400))
    sides = (positives, BATCH_LABELED), (unlabeled, BATCH_UNLABELED)
    batches = np.hstack([rng.choice(rows, (steps, size)) for rows, size in sides])
    weights = initial_weights(train.shape[1], rng)
    average, (slope, first, second) = weights.copy(), np.zeros((3, len(weights)), np.float32)
    train, stages = np.ascontiguousarray(train, np.float32), list[Predict]()
    decays = np.float32(DECAY / len(positives) * decayed(train.shape[1]))
    for step, rows in enumerate(batches, 1):
        gradient(weights, train.take(rows, axis=0), slope)
        rate = RATE * math.sqrt(1 - 0.99**step) / (1 - 0.9**step)
        _adam(weights, slope, decays, first, second, rate, average, min(8 / step, 1.0))
        if step in (steps // 8, steps // 4, steps // 2, steps):
            stages.append(partial(_predict, average.copy()))
    return stages


def _predict(weights: Floats, views: Views) -> Floats:
    return log_ratio(forward(weights, views.values)[1], weights[-1])


def initial_weights(columns: int, rng: np.random.Generator) -> Floats:
    """One flat vector, for Adam: input weights, hidden biases, output weights, bias and ceiling."""
    spreads = np.repeat([0.5 / np.sqrt(columns), 0.3, 0.05], [columns * HIDDEN, HIDDEN, HIDDEN])
    return np.r_[rng.normal(0, spreads), START_BIAS, START_CEILING].astype(np.float32)


def forward(weights: Floats, x: Floats) -> tuple[Floats, Floats]:
    """The hidden activations, and the logit of being positive."""
    table = weights[:-2].reshape(-1, HIDDEN)
    hidden = x @ table[:-2]
    hidden += table[-2]
    np.maximum(hidden, 0, out=hidden)
    return hidden, hidden @ table[-1] + weights[-2]


def decayed(columns: int) -> Floats:
    """1 for the weights that decay, and 0 for the biases and the ceiling."""
    return np.repeat([1.0, 0, 1, 0], [columns * HIDDEN, HIDDEN, HIDDEN, 2])


def gradient(weights: Floats, batch: Floats, slope: Floats) -> None:
    """Fill ``slope`` for the balanced log loss of a batch, labeled rows first.

    The products are left to NumPy, since kernels that call it take seconds to compile.
    """
    size = batch.shape[1] * HIDDEN
    hidden = batch.dot(weights[:size].reshape(-1, HIDDEN))
    slope[size:] = 0
    _backward(hidden, weights[size:], slope[size:])
    batch.T.dot(hidden, slope[:size].reshape(-1, HIDDEN))


# Sums may be reordered here, or the loops would not use vector instructions.
@kernel(allocates=False, fastmath={"reassoc", "contract"})
def _backward(hidden: Floats, weights: Floats, slope: Floats) -> None:
    """Replace the units' inputs by their gradients, and add up those of the later weights."""
    top = math.exp(weights[-1])
    for i in range(len(hidden)):
        logit = weights[-2]
        for k in range(HIDDEN):
            unit = hidden[i, k] + weights[k]
            hidden[i, k] = unit = unit if unit > _ZERO else _ZERO
            logit += unit * weights[HIDDEN + k]
        against = math.exp(-logit) if logit > -30 else 1e13
        p = top / (top + 1.0 + against)
        error = (
            (p - 1.0) * (0.5 / BATCH_LABELED) if i < BATCH_LABELED else p * (0.5 / BATCH_UNLABELED)
        )
        by_logit = np.float32(error * against / (1.0 + against))
        slope[-2] += by_logit
        slope[-1] += error
        for k in range(HIDDEN):
            unit, outer = hidden[i, k], weights[HIDDEN + k]
            slope[HIDDEN + k] += by_logit * unit
            hidden[i, k] = by_unit = by_logit * outer if unit > _ZERO else _ZERO
            slope[k] += by_unit


@kernel(allocates=False)
def _adam(
    weights: Floats,
    slope: Floats,
    decays: Floats,
    first: Floats,
    second: Floats,
    rate: float,
    average: Floats,
    share: float,
) -> None:
    """One step, which also renews Adam's two moments and the running ``average``."""
    f = np.float32
    for k in range(len(weights)):
        whole = slope[k] + decays[k] * weights[k]
        first[k] = mean = f(0.9) * first[k] + f(0.1) * whole
        second[k] = square = f(0.99) * second[k] + f(0.01) * whole * whole
        weights[k] = weight = weights[k] - f(rate) * mean / (math.sqrt(square) + f(1e-8))
        average[k] += f(share) * (weight - average[k])
