"""Bagged networks with one hidden tanh layer, trained together and scored out of bag.

All members see the same batches, and a bag is a weight for every row. So the first layers of many
networks are one matrix product. The code uses only what NumPy and torch have in common.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from puprior.base.arrays import Floats, Ints, Mask
from puprior.base.parallel import thread_map
from puprior.transforms.backend import Backend, find_backend
from puprior.transforms.holdout import Pool, draw_bags, out_of_bag_mean

VALIDATION_SHARE = 0.25
MOST_EPOCHS = 500
MOST_STEPS = 4000
PATIENCE_EPOCHS = 25
PATIENCE_STEPS = 200
LEAST_GAIN = 1e-3
BATCH_ROWS = 256
FEWEST_BATCHES = 4
RATE = 0.02
INIT = 0.5
STATS = []

# On the CPU, members train in groups whose hidden layers fit in the cache.
_UNITS_AT_ONCE = 500
_MOMENTUM, _MEMORY, _EPSILON = 0.9, 0.99, 1e-8


class Networks(NamedTuple):
    """Weights of several networks, or anything of their shapes."""

    first: Any
    """Shape (members, hidden, features + 1); the last column is the hidden units' bias."""
    second: Any
    """Shape (members, 1, hidden)."""
    bias: Any
    """Shape (members, 1, 1)."""

    def take(self, members: Any) -> "Networks":
        return Networks(*(array[members] for array in self))


def network_scores(
    X: Floats,
    pool: Pool,
    hidden: int,
    members: int,
    device: str,
    rng: np.random.Generator,
    n_jobs: int,
) -> Floats:
    """Mean Pr(labeled | x) of the networks whose bag lacks each row. ``X`` is z-scored float32."""
    backend = find_backend(device)
    bags = draw_bags(len(pool.rows), members, rng)
    rows = _with_ones(X[pool.rows])
    on_cpu = backend.device == "cpu" or backend.device.type == "cpu"
    n_groups = -(-members * hidden // _UNITS_AT_ONCE) if on_cpu else 1

    def run(task: tuple[Ints, np.random.Generator]) -> Floats:
        group, group_rng = task
        networks = train(backend, rows, pool.labeled, group, hidden, group_rng)
        sums = np.empty(len(X))
        for start in range(0, len(X), BATCH_ROWS):
            block = slice(start, start + BATCH_ROWS)
            _, outputs = forward(backend.xp, networks, backend.put(_with_ones(X[block])))
            absent = group[:, pool.twin[block]] == 0
            sums[block] = (backend.get(outputs)[:, 0] * absent).sum(axis=0, dtype=np.float64)
        return sums

    tasks = zip(np.array_split(bags, n_groups), rng.spawn(n_groups), strict=True)
    sums = thread_map(run, tasks, n_jobs, f"Networks of width {hidden}")
    return out_of_bag_mean(np.sum(sums, axis=0), bags, pool)


def forward(xp: Any, networks: Networks, rows: Any) -> tuple[Any, Any]:
    """Hidden activations (members, hidden, rows) and probabilities (members, 1, rows)."""
    members, hidden, width = networks.first.shape
    activations = (networks.first.reshape(-1, width) @ rows.T).reshape(members, hidden, -1)
    xp.tanh(activations, out=activations)
    logits = networks.second @ activations + networks.bias
    return activations, 0.5 + 0.5 * xp.tanh(0.5 * logits)


def backward(networks: Networks, rows: Any, activations: Any, errors: Any) -> Networks:
    """Gradient of the log loss, from weighted ``probability - label``; overwrites activations."""
    second = errors @ activations.mT
    activations *= activations
    activations -= 1
    activations *= errors
    first = (activations.reshape(-1, len(rows)) @ rows).reshape(networks.first.shape)
    first *= -networks.second.mT
    return Networks(first, second, errors.sum(-1)[..., None])


def train(
    backend: Backend, rows: Floats, labeled: Mask, bags: Ints, hidden: int, rng: np.random.Generator
) -> Networks:
    """Train one network for each bag, and return each as it was in its best epoch."""
    xp, put = backend.xp, backend.put
    members, n_rows = bags.shape
    # Split by distinct row, so that no row's copies are on both sides.
    checking = (bags * (rng.random(bags.shape) < VALIDATION_SHARE)).astype(np.float32)
    fitting = bags - checking
    n_batches = min(n_rows, max(FEWEST_BATCHES, n_rows // BATCH_ROWS))
    batches = [
        (
            put(rows[part]),
            put(labeled[part].astype(np.float32)),
            put(fitting[:, None, part]),
            put(checking[:, None, part]),
        )
        for part in np.array_split(rng.permutation(n_rows), n_batches)
    ]
    start = _initial(fitting, labeled, hidden, rows.shape[1], rng)
    best = Networks(*(put(array.copy()) for array in start))
    networks = Networks(*map(put, start))
    mean = Networks(*map(xp.zeros_like, networks))
    square = Networks(*map(xp.zeros_like, networks))
    active, least, waited = np.arange(members), np.full(members, np.inf), np.zeros(members, int)
    patience = int(np.clip(PATIENCE_STEPS // n_batches, 2, PATIENCE_EPOCHS))
    step = 0
    base_rate = RATE
    for epoch in range(min(MOST_EPOCHS, MOST_STEPS // n_batches)):
        total = Networks(*map(xp.zeros_like, networks))
        loss = 0
        for k in rng.permutation(n_batches):
            x, y, fit, check = batches[k]
            activations, errors = forward(xp, networks, x)
            errors -= y
            loss = loss + (errors * errors) @ check.mT
            gradient = backward(networks, x, activations, errors * fit)
            step += 1
            rate = (
                base_rate
                * (1 - _MEMORY**step) ** 0.5
                / (1 - _MOMENTUM**step)
                * (1 - _MOMENTUM)
                / (1 - _MEMORY) ** 0.5
            )
            for w, g, m, v, t in zip(networks, gradient, mean, square, total):
                m *= _MOMENTUM
                m += g
                g *= g
                g += _EPSILON
                v *= _MEMORY
                v += g
                xp.sqrt(v, out=g)
                xp.divide(m, g, out=g)
                g *= rate
                w -= g
                t += w
        STATS.append((len(active), epoch))
        loss = backend.get(loss).ravel()
        waited = np.where(loss < least * (1 - LEAST_GAIN), 0, waited + 1)
        better = loss < least
        least = np.minimum(least, loss)
        for b, t in zip(best, total):
            b[put(active[better])] = t[put(better)] / n_batches
        going = waited < patience
        if not going.any():
            break
        if not going.all():
            active, least, waited = active[going], least[going], waited[going]
            keep = put(going)
            networks, mean, square = networks.take(keep), mean.take(keep), square.take(keep)
            batches = [(x, y, f[keep], c[keep]) for x, y, f, c in batches]
    return best


def _initial(
    fitting: Floats, labeled: Mask, hidden: int, width: int, rng: np.random.Generator
) -> Networks:
    """Small random weights, around the answer that ignores the features."""
    members = len(fitting)
    first = rng.normal(size=(members, hidden, width)) * INIT / np.sqrt(width)
    second = rng.normal(size=(members, 1, hidden)) * INIT / np.sqrt(hidden)
    bias = np.log((fitting @ labeled + 0.5) / (fitting @ ~labeled + 0.5))[:, None, None]
    return Networks(*(array.astype(np.float32) for array in (first, second, bias)))


def _with_ones(X: Floats) -> Floats:
    return np.column_stack([X, np.ones(len(X), np.float32)])
