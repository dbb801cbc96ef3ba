"""Bagged networks, trained together and scored out of bag.

All members see the same batches, and a bag is a weight for every row.
"""

from typing import Any

import numpy as np

from puprior.base.arrays import Floats, Ints
from puprior.base.parallel import progress, thread_map
from puprior.base.sampling import draw_bags
from puprior.baselines.transforms.backend import Backend
from puprior.baselines.transforms.batched_networks import Adam, Networks, backward, forward, initial
from puprior.baselines.transforms.holdout import Pool, out_of_bag_mean

# The validation share and the limits in epochs are the authors'. The rest were set by hand.
VALIDATION_SHARE = 0.25
BATCH_ROWS, MIN_BATCHES = 256, 4
# Each limit holds in epochs and in steps: the first binds on small samples, the second on large.
MAX_EPOCHS, MAX_STEPS = 500, 5000
PATIENCE_EPOCHS, PATIENCE_STEPS = 25, 500
MIN_GAIN = 1e-4
"""The fall in mean squared error on the validation rows that counts as progress."""

# On the CPU, members train in groups whose hidden layers fit in the cache.
_UNITS_AT_ONCE = 500

_Batch = tuple[Any, Any, Any, Any]
"""Rows, labels, and weights of shape (members, 1, rows) in the training and validation losses."""


def network_scores(
    X: Floats,
    pool: Pool,
    hidden: int,
    members: int,
    backend: Backend,
    rng: np.random.Generator,
    n_jobs: int,
) -> Floats:
    """Mean Pr(labeled | x) of the networks whose bag lacks each row. ``X`` is z-scored float32."""
    bags = draw_bags(len(pool.rows), members, rng, pool.groups)
    rows = _with_ones(X[pool.rows])
    n_groups = -(-members * hidden // _UNITS_AT_ONCE) if backend.on_cpu else 1
    title = f"Networks of width {hidden}"
    epochs_title, groups_title = (title, None) if n_groups == 1 else (None, title)

    def run(task: tuple[Ints, np.random.Generator]) -> Floats:
        group, group_rng = task
        networks = _train(backend, rows, pool, group, hidden, group_rng, epochs_title)
        sums = np.empty(len(X))
        for start in range(0, len(X), BATCH_ROWS):
            block = slice(start, start + BATCH_ROWS)
            _, outputs = forward(backend, networks, backend.put(_with_ones(X[block])))
            absent = group[:, pool.twin[block]] == 0
            sums[block] = (backend.get(outputs)[:, 0] * absent).sum(axis=0, dtype=np.float64)
        return sums

    tasks = zip(np.array_split(bags, n_groups), rng.spawn(n_groups), strict=True)
    return out_of_bag_mean(np.sum(thread_map(run, tasks, n_jobs, groups_title), axis=0), bags, pool)


def _train(
    backend: Backend,
    rows: Floats,
    pool: Pool,
    bags: Ints,
    hidden: int,
    rng: np.random.Generator,
    title: str | None,
) -> Networks:
    """Train a network on each bag until it stops improving; return each from its best epoch."""
    put, labeled = backend.put, pool.labeled
    # Split by distinct row or group, so that no row has copies on both sides.
    drawn = rng.random(bags.shape)[:, slice(None) if pool.groups is None else pool.groups]
    checking = (bags * (drawn < VALIDATION_SHARE)).astype(np.float32)
    fitting = bags - checking
    log_odds = np.log((fitting @ labeled + 0.5) / (fitting @ ~labeled + 0.5))
    checking /= np.maximum(checking.sum(axis=1, keepdims=True), 1)
    labels = labeled.astype(np.float32)
    parts = np.array_split(rng.permutation(len(rows)), max(MIN_BATCHES, len(rows) // BATCH_ROWS))
    batches = [
        (put(rows[i]), put(labels[i]), put(fitting[:, None, i]), put(checking[:, None, i]))
        for i in parts
    ]

    start = initial(log_odds, hidden, rows.shape[1], rng)
    best = Networks(*(put(array.copy()) for array in start))
    optimiser = Adam(backend, Networks(*map(put, start)))
    active, least, waited = np.arange(len(bags)), np.full(len(bags), np.inf), np.zeros(len(bags))
    patience = min(PATIENCE_EPOCHS, PATIENCE_STEPS // len(batches))
    for _ in progress(range(min(MAX_EPOCHS, MAX_STEPS // len(batches))), title):
        shuffled = [batches[k] for k in rng.permutation(len(batches))]
        networks, loss = _epoch(backend, optimiser, shuffled)
        better = loss < least
        for kept, new in zip(best, networks.take(put(better)), strict=True):
            kept[put(active[better])] = new
        waited = np.where(loss < least - MIN_GAIN, 0, waited + 1)
        least = np.minimum(least, loss)
        going = waited < patience
        if not going.any():
            break
        if not going.all():
            active, least, waited = active[going], least[going], waited[going]
            optimiser.keep(left := put(going))
            batches = [(x, y, fit[left], check[left]) for x, y, fit, check in batches]
    return best


def _epoch(backend: Backend, optimiser: Adam, batches: list[_Batch]) -> tuple[Networks, Floats]:
    """Take a step for each batch. Return the mean weights and the validation loss along the way.

    The validation rows pass through the networks anyway, so their loss costs no second pass.
    """
    networks = optimiser.networks
    totals = Networks(*map(backend.xp.zeros_like, networks))
    loss = backend.xp.zeros_like(networks.bias)
    for rows, labels, fitting, checking in batches:
        activations, errors = forward(backend, networks, rows)
        errors -= labels
        loss += (errors * errors) @ checking.mT
        errors *= fitting
        optimiser.step(backward(backend, networks, rows, activations, errors))
        for total, weights in zip(totals, networks, strict=True):
            total += weights
    return Networks(*(total / len(batches) for total in totals)), backend.get(loss).ravel()


def _with_ones(X: Floats) -> Floats:
    return np.column_stack([X, np.ones(len(X), np.float32)])
