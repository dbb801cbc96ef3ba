"""A network with one hidden layer, trained by Adam on batches that weigh both sides alike."""

from functools import partial

import numpy as np
from scipy.special import expit

from puprior.base.arrays import Floats, Mask
from puprior.transforms.stack.link import START_BIAS, START_CEILING, log_ratio
from puprior.transforms.stack.views import Predict, Views

HIDDEN = 64
BATCH_LABELED, BATCH_UNLABELED = 64, 128
RATE = 0.017
DECAY = 1.5
"""Weight decay, times the number of labeled rows."""


def small_network(views: Views, labeled: Mask, rng: np.random.Generator) -> list[Predict]:
    """A running average of the weights, after 1/8, 1/4, 1/2 and all of the steps."""
    train, positives, unlabeled = views.values, np.flatnonzero(labeled), np.flatnonzero(~labeled)
    steps = int(np.clip(len(positives) // 2, 120, 400))
    batches = np.hstack(
        [
            rng.choice(positives, (steps, BATCH_LABELED)),
            rng.choice(unlabeled, (steps, BATCH_UNLABELED)),
        ]
    )
    weights = initial_weights(train.shape[1], rng)
    average, first, second = weights.copy(), np.zeros_like(weights), np.zeros_like(weights)
    stages: list[Predict] = []
    for step, batch in enumerate(batches, 1):
        slope = gradient(weights, train[batch], DECAY / len(positives))
        first += 0.1 * (slope - first)
        second += 0.01 * (slope * slope - second)
        weights -= RATE * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step) * first / (second**0.5 + 1e-8)
        average += min(1, 8 / step) * (weights - average)
        if step in (steps // 8, steps // 4, steps // 2, steps):
            stages.append(partial(_predict, average.copy()))
    return stages


def _predict(weights: Floats, views: Views) -> Floats:
    return log_ratio(forward(weights, views.values)[1], weights[-1])


def initial_weights(columns: int, rng: np.random.Generator) -> Floats:
    """One flat vector, so that Adam is a few array operations. See :func:`_layers`."""
    spreads = np.repeat([0.5 / np.sqrt(columns), 0.3, 0.05], [columns * HIDDEN, HIDDEN, HIDDEN])
    return np.r_[rng.normal(0, spreads), START_BIAS, START_CEILING].astype(np.float32)


def forward(weights: Floats, x: Floats) -> tuple[Floats, Floats]:
    """The hidden activations, and the logit of being positive."""
    inner, offsets, outer = _layers(weights)
    hidden = x @ inner
    hidden += offsets
    np.maximum(hidden, 0, out=hidden)
    return hidden, hidden @ outer + weights[-2]


def gradient(weights: Floats, batch: Floats, decay: float) -> Floats:
    """Of the balanced log loss of a batch, labeled rows first, plus weight decay."""
    inner, _, outer = _layers(weights)
    hidden, f = forward(weights, batch)
    posterior = expit(f)
    ratio = posterior * np.exp(weights[-1])
    error = ratio / (1 + ratio)
    error[:BATCH_LABELED] = (error[:BATCH_LABELED] - 1) / (2 * BATCH_LABELED)
    error[BATCH_LABELED:] /= 2 * BATCH_UNLABELED
    by_f = error * (1 - posterior)
    active = (hidden > 0) * by_f[:, None]
    parts = (
        ((batch.T @ active) * outer + decay * inner).ravel(),
        active.sum(axis=0) * outer,
        by_f @ hidden + decay * outer,
        (by_f.sum(), error.sum()),
    )
    return np.concatenate(parts)


def _layers(weights: Floats) -> tuple[Floats, Floats, Floats]:
    """Input weights, hidden biases and output weights; the output bias and the ceiling follow."""
    table = weights[:-2].reshape(-1, HIDDEN)
    return table[:-2], table[-2], table[-1]
