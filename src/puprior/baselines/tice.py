"""TIcE (Bekker and Davis, AAAI 2018): tree induction for the label frequency.

No subset of the rows is labeled more often than the positives are. A tree grown on one fold looks
for well-labeled subsets, and the other folds turn each into a lower bound on that frequency.
Sets of rows are bit masks, so a node tries every feature with a few array operations.

A lower bound on the label frequency makes alpha too high, most of all on small samples. The subsets
are boxes whose sides are quarters of the columns' ranges, so outliers squeeze the other rows into
one quarter. The settings are the authors' defaults.

Departures from the authors' program:

- A node is pure when its own rows are all labeled or all unlabeled. Theirs tests the parent's
  count.
- Bounds always come from the held-out rows, as in the paper. One public copy of the program takes
  them from the tree's own rows.
- The folds are of equal size.
"""

import heapq
from itertools import count
from typing import NamedTuple

import numpy as np

from puprior.base.arrays import Floats, Ints, Mask
from puprior.base.errors import NotApplicable, use_method
from puprior.base.parallel import progress
from puprior.base.priors import alpha_from_label_frequency
from puprior.baselines.support.reduction import deal_folds, reduce_features
from puprior.prior.sample import Sample
from puprior.prior.share import Share

MAX_ROWS = 50_000
MIN_ROWS = 10
"""Rows that a subset needs to give a bound, and must exceed to be split."""
MAX_SPLITS = 500
SMOOTHING = 5


class Rows(NamedTuple):
    """Bit masks, along the last axis, over the tree's fold and over the other folds."""

    tree: Ints
    tree_labeled: Ints
    rest: Ints
    rest_labeled: Ints


def estimate(sample: Sample) -> Share:
    """Estimate ``alpha`` from the features, with the authors' default settings."""
    if len(sample.labeled) < 5 * MIN_ROWS:
        raise NotApplicable(
            f"tice needs {5 * MIN_ROWS} rows to grow its trees, not {len(sample.labeled)}. "
            f"Use {use_method('km2')}."
        )
    X, labeled = reduce_features(sample, MAX_ROWS)
    folds = deal_folds(np.zeros_like(labeled), sample.seed)
    frequency = label_frequency(X, labeled, folds, label_frequency(X, labeled, folds, 0.5))
    return Share(alpha_from_label_frequency(frequency, labeled.sum(), (~labeled).sum()))


def label_frequency(X: Floats, labeled: Mask, folds: Ints, guess: float) -> float:
    """Mean over the folds of the best lower bound; ``guess`` sets the labels' variance."""
    low, span = X.min(axis=0), np.ptp(X, axis=0)
    quarters = np.array([np.digitize(x, (0.25, 0.5, 0.75)) for x in ((X - low) / span).T], np.uint8)
    bounds = []
    for fold in progress(np.unique(folds), "TIcE"):
        tree = folds == fold
        groups = tree, tree & labeled, ~tree, ~tree & labeled
        cells = Rows(*(_pack(quarters[:, None, g] == np.arange(4)[:, None]) for g in groups))
        bounds.append(_best_bound(cells, guess))
    return float(np.mean(bounds))


def _best_bound(cells: Rows, guess: float) -> float:
    """Grow one tree, best node first. ``cells`` has the shape (features, 4 quarters, words)."""
    root = Rows(*(np.bitwise_or.reduce(masks[0]) for masks in cells))
    delta = max(0.025, 1 / (1 + 0.004 * int(_size(root.rest))))
    spread = guess * (1 - guess) * (1 - delta) / delta
    best, needed = float(_size(root.rest_labeled) / _size(root.rest)), 1.0
    arrival = count()
    queue = [(0.0, 0, next(arrival), root, np.ones(len(cells.tree), bool))]
    for _ in range(MAX_SPLITS):
        if not queue or best == 1:
            break
        *_, node, free = heapq.heappop(queue)
        free = free & (_size(cells.rest_labeled & node.rest_labeled).max(axis=1) >= needed)
        sizes, hits = _size(cells.tree & node.tree), _size(cells.tree_labeled & node.tree_labeled)
        promise = np.where(free, (hits / (sizes + SMOOTHING)).max(axis=1), 0)
        feature = promise.argmax()
        children = Rows(*(masks[feature] & own for masks, own in zip(cells, node, strict=True)))
        n_tree, hits_tree, n_rest, hits_rest = map(_size, children)
        if promise[feature] == 0 or np.count_nonzero(n_rest) == 1:
            continue

        for k in np.flatnonzero(n_rest >= MIN_ROWS):
            best = max(best, hits_rest[k] / n_rest[k] - np.sqrt(spread / n_rest[k]))
        # Even if every row of it is labeled, a subset must be this large to improve on the best.
        needed = spread / (1 - best) ** 2 if best < 1 else np.inf
        free[feature] = False
        mixed = (hits_tree > 0) & (hits_tree < n_tree)
        for k in np.flatnonzero(mixed & (n_tree > MIN_ROWS) & (hits_rest > needed)):
            bound = hits_tree[k] / n_tree[k] - np.sqrt(spread / n_tree[k])
            child = Rows(*(masks[k] for masks in children))
            heapq.heappush(queue, (-bound, -hits_tree[k], next(arrival), child, free))
    return float(best)


def _pack(members: Mask) -> Ints:
    packed = np.packbits(members, axis=-1)
    padded = np.pad(packed, ((0, 0), (0, 0), (0, -packed.shape[-1] % 8)))
    return np.ascontiguousarray(padded).view(np.uint64)


def _size(masks: Ints) -> Ints:
    return np.bitwise_count(masks).sum(axis=-1, dtype=np.int64)
