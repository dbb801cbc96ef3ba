"""Penalised L1 matching (du Plessis, Niu and Sugiyama, Machine Learning 106, 2017).

A candidate prior is rewarded for its size, and penalised wherever that multiple of the positives'
density exceeds the unlabeled rows'. The grids and the centres are those of Sakai's program.
"""

import numpy as np
from threadpoolctl import threadpool_limits

from puprior.base.arrays import Floats, Ints, Mask
from puprior.baselines.support.gaussian import Distances, gaussian, median_distance
from puprior.baselines.support.reduction import FOLDS, Standardize, rows_for_folds
from puprior.prior.sample import Sample
from puprior.prior.share import Share

MAX_ROWS = 20_000
CENTERS = 300
PRIORS = np.arange(1, 20) / 20
WIDTHS = np.logspace(-2, 1, 10)
RIDGES = np.array([1e-3, 10])
"""The ends of the grid: the validation score is proportional to 1 / ridge, so no other can win."""


def estimate(sample: Sample, *, standardize: Standardize = "auto") -> Share:
    """Estimate ``alpha`` to the nearest 0.05; ``standardize`` z-scores the columns first."""
    with threadpool_limits(1):
        X, labeled, folds = rows_for_folds(sample, "pen_l1", MAX_ROWS, standardize)
        bases = np.random.default_rng(sample.seed).permutation(np.flatnonzero(~labeled))[:CENTERS]
        costs = penalised_distances(X, labeled, folds, bases)
    return Share(float(PRIORS[costs.argmin()]))


def penalised_distances(X: Floats, labeled: Mask, folds: Ints, bases: Ints) -> Floats:
    """The criterion at each of ``PRIORS``, with Gaussians on the rows ``bases``."""
    squares = Distances(X).squared(slice(None), bases)
    held_out = folds == np.arange(FOLDS)[:, None]
    parts = np.vstack([held_out, ~held_out, np.ones_like(labeled)])
    members = np.vstack([parts & labeled, parts & ~labeled])
    averaging = members / members.sum(axis=1, keepdims=True)
    widths = WIDTHS * median_distance(squares[~labeled])
    means = np.array([averaging @ gaussian(squares, width) for width in widths])
    positive, unlabeled = np.split(means, 2, axis=1)

    costs = []
    for prior in PRIORS:
        excess = prior * positive - unlabeled  # (widths, parts, bases)
        test, train, whole = np.split(excess, [FOLDS, 2 * FOLDS], axis=1)
        scores = (np.maximum(train, 0) * test).sum(axis=(1, 2))[:, None] / RIDGES
        width, ridge = np.unravel_index(scores.argmax(), scores.shape)
        costs.append((np.maximum(whole[width], 0) ** 2).sum() / RIDGES[ridge] - prior + 1)
    return np.array(costs)
