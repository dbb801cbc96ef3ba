"""A network with one hidden layer, trained by Adam on batches that weigh both sides alike."""

import math
from functools import partial
from itertools import pairwise

import numpy as np

from puprior.base.arrays import Floats, Ints, Mask
from puprior.base.kernels import kernel
from puprior.scoring.stack.link import START_BIAS, START_CEILING, log_ratio
from puprior.scoring.stack.views import Predict, Views

# Chosen on the development list, as were the numbers of steps and the initial spreads.
HIDDEN = 64
BATCH_LABELED, BATCH_UNLABELED = 64, 128
RATE = 0.017
DECAY = 1.5
"""Weight decay, times the number of labeled rows."""


def small_network(views: Views, labeled: Mask, rng: np.random.Generator) -> list[Predict]:
    """A running average of the weights, after 1/8, 1/4, 1/2 and all of the steps."""
    train, positives, unlabeled = views.values, np.flatnonzero(labeled), np.flatnonzero(~labeled)
    steps = int(np.clip(len(positives) // 2, 120, 400))
    sides = (positives, BATCH_LABELED), (unlabeled, BATCH_UNLABELED)
    batches = np.hstack([rng.choice(rows, (steps, size)) for rows, size in sides])
    weights = initial_weights(train.shape[1], rng)
    state = np.array([weights, weights, 0 * weights, 0 * weights, 0 * weights])
    train, stages = np.ascontiguousarray(train, np.float32), list[Predict]()
    for done, stop in pairwise([0, steps // 8, steps // 4, steps // 2, steps]):
        _train(train, batches[:stop], done, DECAY / len(positives), state)
        stages.append(partial(_predict, state[1].copy()))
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


@kernel(error_model="numpy")
def _train(train: Floats, batches: Ints, done: int, decay: float, state: Floats) -> None:
    """Take a step of Adam for each line of ``batches`` after the first ``done``.

    ``state`` holds the weights, their running average, Adam's two moments, and the gradient.
    """
    weights, average, first, second, slope = state[0], state[1], state[2], state[3], state[4]
    f, size = np.float32, batches.shape[1]
    rows, hidden = np.empty((size, train.shape[1]), f), np.empty((size, HIDDEN), f)
    for step in range(done + 1, len(batches) + 1):
        for i in range(len(rows)):
            source, row = train[batches[step - 1, i]], rows[i]
            for j in range(len(row)):
                row[j] = source[j]
        gradient(weights, rows, decay, slope, hidden)
        rate = f(RATE * math.sqrt(1 - 0.99 ** float(step)) / (1 - 0.9 ** float(step)))
        share = f(8 / step if step > 8 else 1)
        for k in range(len(weights)):
            first[k] += f(0.1) * (slope[k] - first[k])
            second[k] += f(0.01) * (slope[k] * slope[k] - second[k])
        for k in range(len(weights)):
            weights[k] -= rate * first[k] / (math.sqrt(second[k]) + f(1e-8))
            average[k] += share * (weights[k] - average[k])


# Sums may be reordered here, or the loops would not use vector instructions. Unless it is inlined,
# a fresh compilation and Numba's cache run two copies of it, which round differently.
@kernel(error_model="numpy", fastmath={"reassoc", "contract"}, forceinline=True)
def gradient(weights: Floats, batch: Floats, decay: float, slope: Floats, hidden: Floats) -> None:
    """Fill ``slope`` for the balanced log loss of a batch, labeled rows first, plus weight decay.

    ``hidden`` is scratch space of shape (rows, HIDDEN).
    """
    f, shape, size = weights.dtype.type, (batch.shape[1], HIDDEN), batch.shape[1] * HIDDEN
    offsets, outer = weights[size:], weights[size + HIDDEN :]
    by_offsets, by_outer = slope[size:], slope[size + HIDDEN :]
    for k in range(len(by_offsets)):
        by_offsets[k] = 0
    np.dot(batch, weights[:size].reshape(shape), hidden)
    for i in range(len(batch)):
        units, logit = hidden[i], weights[-2]
        for k in range(HIDDEN):
            units[k] = max(units[k] + offsets[k], f(0))
            logit += units[k] * outer[k]
        posterior = 1 / (1 + math.exp(-max(logit, f(-30))))
        ratio = posterior * math.exp(weights[-1])
        p = ratio / (1 + ratio)
        error = (p - 1) / BATCH_LABELED / 2 if i < BATCH_LABELED else p / BATCH_UNLABELED / 2
        by_logit = f(error * (1 - posterior))
        slope[-2] += by_logit
        slope[-1] += error
        for k in range(HIDDEN):
            by_outer[k] += by_logit * units[k]
            units[k] = by_logit * outer[k] if units[k] > 0 else f(0)
        for k in range(HIDDEN):
            by_offsets[k] += units[k]
    np.dot(batch.T, hidden, slope[:size].reshape(shape))
    for k in range(size):
        slope[k] += f(decay) * weights[k]
    for k in range(HIDDEN):
        by_outer[k] += f(decay) * outer[k]
