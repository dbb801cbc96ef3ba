"""Hiding the labels of a fully labeled set, at random or with a bias."""

from typing import Any, NamedTuple

import numpy as np
from scipy.stats import rankdata
from sklearn.cluster import KMeans
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import cross_val_predict

from puprior.base.arrays import Floats, Mask, Matrix, dense, fill_missing, zscore
from puprior.base.errors import NotApplicable

BIASES = ("column", "obvious", "subtype")
"""What labeling depends on: one column, how obvious a positive is, or its cluster."""
# The numbers below were set by hand.
STRONG = 12
"""The highest chance that a positive is labeled is about this many times the lowest."""
LOWEST_RATE = 0.06
SUBTYPE_RATES = np.array([0.07, 0.15, 0.35, 0.65])
MAX_ROWS, POSITIVE_SHARE = 6000, 0.3
MIN_VALUES = 15
"""A column with this many values among the positives counts as continuous."""


class Problem(NamedTuple):
    """``y`` holds the true classes, for scoring the answer only.

    ``column`` is what a user would pass as ``bias``, or None. Under the bias "column" it is the
    true cause.
    """

    X: Matrix
    labeled: Mask
    y: Mask
    column: Any

    @property
    def alpha(self) -> float:
        return float(self.y[~self.labeled].mean())


def hide_labels(
    X: Matrix, y: Mask, kind: str, rng: np.random.Generator, strength: float = STRONG
) -> Problem:
    """Some rows of a table, with about 28 % of their positives labeled.

    ``kind`` is "random" or one of ``BIASES``. Equal generators give every kind the same rows.
    """
    size = int(min(MAX_ROWS, y.sum() / POSITIVE_SHARE, (~y).sum() / (1 - POSITIVE_SHARE)))
    counts = round(POSITIVE_SHARE * size), size - round(POSITIVE_SHARE * size)
    parts = [
        rng.permutation(np.flatnonzero(side))[:n] for side, n in zip((y, ~y), counts, strict=True)
    ]
    rows = rng.permutation(np.concatenate(parts))
    X, y = X[rows], y[rows]
    filled = dense(fill_missing(X))
    continuous = [j for j, values in enumerate(filled[y].T) if len(np.unique(values)) >= MIN_VALUES]
    column = int(rng.choice(continuous)) if continuous else None

    strong = _strong_rates(filled, y, kind, column, rng)
    rates = strong ** (np.log(strength) / np.log(STRONG))
    labeled = y.copy()
    labeled[y] = rng.random(y.sum()) < rates * strong.mean() / rates.mean()
    return Problem(X, labeled, y, column)


def _strong_rates(
    X: Floats, y: Mask, kind: str, column: int | None, rng: np.random.Generator
) -> Floats:
    """Each positive's chance of being labeled, at the strength ``STRONG``."""
    seed = int(rng.integers(2**31))
    if kind == "subtype":
        clusters = KMeans(len(SUBTYPE_RATES), n_init=3, random_state=seed).fit_predict(zscore(X)[y])
        return rng.permutation(SUBTYPE_RATES)[clusters]
    if kind == "obvious":
        model = HistGradientBoostingClassifier(max_iter=50, max_depth=5, random_state=seed)
        values = cross_val_predict(model, X, y, cv=3, method="decision_function")[y]
    elif kind == "column" and column is None:
        raise NotApplicable("This set has no continuous column for labeling to follow.")
    else:
        values = X[y, column] if kind == "column" else rng.random(y.sum())
    return LOWEST_RATE * STRONG ** ((rankdata(values) - 0.5) / len(values))
