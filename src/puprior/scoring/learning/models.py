"""The two models that tell positives, known or found, from the other rows."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from puprior.base.arrays import Floats, Ints, Mask
from puprior.base.parallel import thread_map
from puprior.base.sampling import subsample
from puprior.scoring.learning.features import Features
from puprior.scoring.learning.lessons import Lessons
from puprior.scoring.stack.linear import fit_ridge
from puprior.scoring.stack.link import softplus

# Chosen on the everyday tables and the screening sets.
LINEAR_FOLDS, PENALTY = 5, 0.5
TREE_UNCHECKED, LEAF_ROWS = 2_000, 3
TRIED_SHARE, MOST_TRIED = 0.33, 40
"""A split tries this share of the columns, up to this number."""
LEAST_VOTE = 0.02
"""Keeps the forest's log-odds finite."""

# Set by hand, to keep a round of checks well below the time of the first estimate.
FOREST_FOLDS, ROUNDS, ROWS_PER_ROUND = 3, (5, 16), 400
"""The forest has a tree for each fold of each round, and more rounds the more lessons there are."""
FIRST_TREES, MOST_REFINED = 6, 40_000
"""These few trees score every row. All trees score only about so many rows that those put first."""


class Fitted(NamedTuple):
    """Log-odds for the lessons, without their own answers; and a function that scores others."""

    held_out: Floats
    predict: Callable[[Features], Floats]


def fit_linear(
    features: Features, lessons: Lessons, rng: np.random.Generator, n_jobs: int
) -> Fitted:
    """A ridge logistic regression for each fold. Unchecked rows get the mean of them all.

    Each unchecked row weighs too little to move its own score, so none need be left out.
    """
    folds = np.where(lessons.unchecked, -1, lessons.folds(LINEAR_FOLDS, rng))
    values, words, _ = features
    X = sparse.hstack([sparse.csr_matrix(values), words], "csr") if words.shape[1] else values

    def fit(fold: int) -> Floats:
        rows = _training_rows(folds != fold, lessons)
        weights, positive = lessons.weights(rows), lessons.positive[rows]

        def loss(f: Floats, _ceiling: float) -> tuple[float, Floats, float]:
            value = weights @ (softplus(f) - positive * f)
            return float(value), weights * (expit(f) - positive), 0.0

        return fit_ridge(X[rows], loss, PENALTY, np.zeros(X.shape[1] + 2), maxiter=25, ftol=1e-4)

    def log_odds(theta: Floats, rows: Features) -> Floats:
        by_values, by_words = np.split(theta[2:], [values.shape[1]])
        return theta[0] + rows.values @ by_values + rows.words @ by_words

    thetas = thread_map(fit, range(LINEAR_FOLDS), n_jobs)
    mean = np.mean(thetas, axis=0)
    lines = np.array([log_odds(theta, features) for theta in (*thetas, mean)])
    return Fitted(lines[folds, np.arange(len(folds))], lambda rows: log_odds(mean, rows))


def fit_forest(
    features: Features, lessons: Lessons, rng: np.random.Generator, n_jobs: int
) -> Fitted:
    """A random forest. Its deep trees follow the small clusters that found positives reveal."""
    # Imported here because it takes most of a second.
    from sklearn.tree import DecisionTreeRegressor

    X, bags = np.ascontiguousarray(features.values, np.float32), []
    for _ in range(np.clip(len(X) // ROWS_PER_ROUND, *ROUNDS)):
        folds = lessons.folds(FOREST_FOLDS, rng)
        for fold in range(FOREST_FOLDS):
            rows = _training_rows(folds != fold, lessons)
            unchecked = lessons.unchecked[rows]
            bags.append(np.r_[rows[~unchecked], subsample(rows[unchecked], TREE_UNCHECKED, rng)])
    tried = min(int(np.ceil(TRIED_SHARE * X.shape[1])), MOST_TRIED)

    def fit(task: tuple[Ints, int]) -> Any:
        rows, seed = task
        tree = DecisionTreeRegressor(
            min_samples_leaf=LEAF_ROWS, max_features=tried, random_state=seed
        )
        return tree.fit(X[rows], lessons.positive[rows] * 1.0, lessons.weights(rows), False)

    seeds = rng.integers(2**32, size=len(bags)).tolist()
    trees = thread_map(fit, zip(bags, seeds, strict=True), n_jobs)

    def votes(values: Floats, voters: list[Any]) -> Floats:
        values = np.ascontiguousarray(values, np.float32)
        # The estimator's own predict spends as long on checks as on a block of rows.
        return np.array([tree.tree_.predict(values).ravel() for tree in voters])

    unseen, own = np.ones((len(bags), len(X)), bool), votes(X, trees)
    for line, rows in zip(unseen, bags, strict=True):
        line[rows] = False
    unseen |= ~unseen.any(axis=0)
    hasty = own[:FIRST_TREES].mean(axis=0)[lessons.unchecked]
    spared = 1 - MOST_REFINED / lessons.n_rows
    bar = np.quantile(hasty, spared) if spared > 0 and len(hasty) else -1

    def predict(rows: Features) -> Floats:
        vote = votes(rows.values, trees[:FIRST_TREES]).mean(axis=0)
        leading = vote > bar
        vote[leading] = votes(rows.values[leading], trees).mean(axis=0)
        return _log_odds(vote)

    return Fitted(_log_odds(own.mean(axis=0, where=unseen)), predict)


def _log_odds(vote: Floats) -> Floats:
    return logit(LEAST_VOTE + (1 - 2 * LEAST_VOTE) * vote)


def _training_rows(kept: Mask, lessons: Lessons) -> Ints:
    """The ``kept`` rows; or all, if those lack a class, as when only one positive is known."""
    has_both = 0 < lessons.positive[kept].sum() < kept.sum()
    return np.flatnonzero(kept | (not has_both))
