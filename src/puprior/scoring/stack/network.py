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
_ZERO, _FIRST, _SECOND, _TINY = map(np.float32, (0, 0.1, 0.01, 1e-8))


def small_network(views: Views, labeled: Mask, rng: np.random.Generator) -> list[Predict]:
    """A running average of the weights, after 1/8, 1/4, 1/2 and all of the steps."""
    train, positives, unlabeled = views.values, np.flatnonzero(labeled), np.flatnonzero(~labeled)
    steps = int(np.clip(len(positives) // 2, 120, 400))
    sides = (positives, BATCH_LABELED), (unlabeled, BATCH_UNLABELED)
    batches = np.hstack([rng.choice(rows, (steps, size)) for rows, size in sides])
    weights = initial_weights(train.shape[1], rng)
    state = np.array([weights, weights, *np.zeros((3, len(weights)), np.float32)])
    decays, stages = DECAY / len(positives) * decayed(train.shape[1]), list[Predict]()
    for done, stop in pairwise([0, steps // 8, steps // 4, steps // 2, steps]):
        take_steps(train, batches[:stop], done, decays, state)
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


def decayed(columns: int) -> Floats:
    """1 for the weights that decay, and 0 for the biases and the ceiling."""
    return np.repeat([1.0, 0, 1, 0], [columns * HIDDEN, HIDDEN, HIDDEN, 2])


def take_steps(train: Floats, batches: Ints, done: int, decays: Floats, state: Floats) -> None:
    """A step of Adam for each line of ``batches``, labeled rows first, after the first ``done``.

    ``state`` holds the weights, their running average, Adam's two moments, and the gradient of the
    balanced log loss. The kernel gets all its arrays from here, so that it compiles sooner.
    """
    steps, (n, d) = np.arange(done + 1.0, len(batches) + 1), (batches.shape[1], train.shape[1])
    rates, shares = RATE * np.sqrt(1 - 0.99**steps) / (1 - 0.9**steps), np.minimum(8 / steps, 1)
    given = (np.ascontiguousarray(each, np.float32) for each in (train, decays, rates, shares))
    inner = [state[at, : d * HIDDEN].reshape(d, HIDDEN) for at in (0, -1)]
    outer = [state[at, d * HIDDEN :] for at in (0, -1)]
    rows, hidden = np.empty((n, d), np.float32), np.empty((n, HIDDEN), np.float32)
    _train(batches[done:], *given, *state, *inner, *outer, rows, rows.T, hidden)


# Sums may be reordered here, or the loops would not use vector instructions.
@kernel(error_model="numpy", fastmath={"reassoc", "contract"})
def _train(
    batches: Ints,
    train: Floats,
    decays: Floats,
    rates: Floats,
    shares: Floats,
    weights: Floats,
    average: Floats,
    first: Floats,
    second: Floats,
    slope: Floats,
    inner: Floats,
    by_inner: Floats,
    outer: Floats,
    by_outer: Floats,
    rows: Floats,
    columns: Floats,
    hidden: Floats,
) -> None:
    """``inner`` is the start of ``weights``, and ``outer`` the rest; so with their gradients."""
    for step in range(len(batches)):
        for i in range(len(rows)):
            source = batches[step, i]
            for j in range(len(inner)):
                rows[i, j] = train[source, j]
        for k in range(len(outer)):
            by_outer[k] = _ZERO
        np.dot(rows, inner, hidden)
        top = math.exp(outer[-1])
        for i in range(len(rows)):
            logit = outer[-2]
            for k in range(HIDDEN):
                unit = hidden[i, k] + outer[k]
                hidden[i, k] = unit = unit if unit > _ZERO else _ZERO
                logit += unit * outer[HIDDEN + k]
            against = math.exp(-logit) if logit > -30 else 1e13
            p = top / (top + 1.0 + against)
            error = (
                (p - 1.0) / (2 * BATCH_LABELED) if i < BATCH_LABELED else p / (2 * BATCH_UNLABELED)
            )
            by_logit = np.float32(error * against / (1.0 + against))
            by_outer[-2] += by_logit
            by_outer[-1] += error
            # Each unit gives way to its gradient.
            for k in range(HIDDEN):
                unit, weight = hidden[i, k], outer[HIDDEN + k]
                by_outer[HIDDEN + k] += by_logit * unit
                hidden[i, k] = by_unit = by_logit * weight if unit > _ZERO else _ZERO
                by_outer[k] += by_unit
        np.dot(columns, hidden, by_inner)
        rate, share = rates[step], shares[step]
        for k in range(len(weights)):
            whole = slope[k] + decays[k] * weights[k]
            first[k] = mean = first[k] + _FIRST * (whole - first[k])
            second[k] = square = second[k] + _SECOND * (whole * whole - second[k])
            weights[k] = weight = weights[k] - rate * mean / (math.sqrt(square) + _TINY)
            average[k] += share * (weight - average[k])
