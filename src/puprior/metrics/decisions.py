"""Measures of yes-or-no decisions. The package's docstring describes the parameters."""

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from puprior.base.errors import InputError, unknown
from puprior.metrics.correction import Correction, correct
from puprior.metrics.ranking import Prior

# Precision and recall are left out: each is best at one end of the ranking.
BALANCED_MEASURES = ("accuracy", "balanced_accuracy", "f1", "mcc")


def precision(
    s: ArrayLike,
    scores: ArrayLike,
    prior: Prior = "auto",
    *,
    threshold: float = 0.5,
    purity: float = 1,
    pooled: bool = False,
) -> float:
    """Share of positives among the rows called positive. Parameters: :mod:`puprior.metrics`."""
    return measure("precision", correct(s, scores, prior, purity, pooled), threshold)


def recall(
    s: ArrayLike,
    scores: ArrayLike,
    prior: Prior = "auto",
    *,
    threshold: float = 0.5,
    purity: float = 1,
) -> float:
    """Share of the positives that are called positive. Parameters: :mod:`puprior.metrics`."""
    return measure("recall", correct(s, scores, prior, purity), threshold)


def accuracy(
    s: ArrayLike,
    scores: ArrayLike,
    prior: Prior = "auto",
    *,
    threshold: float = 0.5,
    purity: float = 1,
    pooled: bool = False,
) -> float:
    """Share of rows that are called correctly. Parameters: :mod:`puprior.metrics`."""
    return measure("accuracy", correct(s, scores, prior, purity, pooled), threshold)


def balanced_accuracy(
    s: ArrayLike,
    scores: ArrayLike,
    prior: Prior = "auto",
    *,
    threshold: float = 0.5,
    purity: float = 1,
) -> float:
    """Mean of the accuracies on the two classes. Parameters: :mod:`puprior.metrics`."""
    return measure("balanced_accuracy", correct(s, scores, prior, purity), threshold)


def f1(
    s: ArrayLike,
    scores: ArrayLike,
    prior: Prior = "auto",
    *,
    threshold: float = 0.5,
    purity: float = 1,
    pooled: bool = False,
) -> float:
    """Harmonic mean of precision and recall. Parameters: :mod:`puprior.metrics`."""
    return measure("f1", correct(s, scores, prior, purity, pooled), threshold)


def mcc(
    s: ArrayLike,
    scores: ArrayLike,
    prior: Prior = "auto",
    *,
    threshold: float = 0.5,
    purity: float = 1,
    pooled: bool = False,
) -> float:
    """Matthews correlation of calls and classes. Parameters: :mod:`puprior.metrics`."""
    return measure("mcc", correct(s, scores, prior, purity, pooled), threshold)


def best_threshold(
    s: ArrayLike,
    scores: ArrayLike,
    prior: Prior = "auto",
    *,
    metric: str = "f1",
    purity: float = 1,
    pooled: bool = False,
) -> float:
    """The threshold that maximises "f1", "mcc", "accuracy" or "balanced_accuracy".

    The metric at that threshold is slightly optimistic on the rows that chose it.
    See :mod:`puprior.metrics` for the other parameters.
    """
    if metric not in BALANCED_MEASURES:
        raise unknown("metric", metric, BALANCED_MEASURES)
    return correct(s, scores, prior, purity, pooled).best_threshold(metric)


def measure(name: str, correction: Correction, threshold: Any) -> float:
    if not isinstance(threshold, Real) or np.isnan(float(threshold)):
        raise InputError(f"threshold must be a number on the scores' scale, not {threshold!r}.")
    return float(getattr(correction.at(np.array([float(threshold)])), name)[0])
