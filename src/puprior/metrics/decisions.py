"""Measures of yes-or-no decisions."""

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from puprior.base.errors import InputError, unknown
from puprior.metrics.correction import Correction, correct
from puprior.metrics.parameters import documented
from puprior.metrics.ranking import Prior

# Precision and recall are left out: each is best at one end of the ranking.
BALANCED_MEASURES = ("accuracy", "balanced_accuracy", "f1", "mcc")


@documented
def precision(
    s: ArrayLike,
    scores: ArrayLike,
    prior: Prior = "auto",
    *,
    threshold: float = 0.5,
    purity: float = 1,
    pooled: bool = False,
    groups: ArrayLike | None = None,
    bias: ArrayLike | None = None,
) -> float:
    """Share of positives among the rows called positive.

    Parameters
    ----------
    {parameters}

    Examples
    --------
    >>> round(puprior.metrics.precision(s, X[:, 0], prior=0.3, threshold=2), 2)
    0.91
    """
    return measure("precision", correct(s, scores, prior, purity, pooled, groups, bias), threshold)


@documented
def recall(
    s: ArrayLike,
    scores: ArrayLike,
    prior: Prior = "auto",
    *,
    threshold: float = 0.5,
    purity: float = 1,
    groups: ArrayLike | None = None,
    bias: ArrayLike | None = None,
) -> float:
    """Share of the positives that are called positive.

    Parameters
    ----------
    {parameters}

    Examples
    --------
    >>> round(puprior.metrics.recall(s, X[:, 0], prior=0.3, threshold=2), 2)
    0.96
    """
    return measure("recall", correct(s, scores, prior, purity, groups=groups, bias=bias), threshold)


@documented
def accuracy(
    s: ArrayLike,
    scores: ArrayLike,
    prior: Prior = "auto",
    *,
    threshold: float = 0.5,
    purity: float = 1,
    pooled: bool = False,
    groups: ArrayLike | None = None,
    bias: ArrayLike | None = None,
) -> float:
    """Share of rows that are called correctly.

    Parameters
    ----------
    {parameters}

    Examples
    --------
    >>> round(puprior.metrics.accuracy(s, X[:, 0], prior=0.3, threshold=2), 2)
    0.96
    """
    return measure("accuracy", correct(s, scores, prior, purity, pooled, groups, bias), threshold)


@documented
def balanced_accuracy(
    s: ArrayLike,
    scores: ArrayLike,
    prior: Prior = "auto",
    *,
    threshold: float = 0.5,
    purity: float = 1,
    groups: ArrayLike | None = None,
    bias: ArrayLike | None = None,
) -> float:
    """Mean of the accuracies on the two classes.

    Parameters
    ----------
    {parameters}

    Examples
    --------
    >>> round(puprior.metrics.balanced_accuracy(s, X[:, 0], prior=0.3, threshold=2), 2)
    0.96
    """
    return measure(
        "balanced_accuracy", correct(s, scores, prior, purity, groups=groups, bias=bias), threshold
    )


@documented
def f1(
    s: ArrayLike,
    scores: ArrayLike,
    prior: Prior = "auto",
    *,
    threshold: float = 0.5,
    purity: float = 1,
    pooled: bool = False,
    groups: ArrayLike | None = None,
    bias: ArrayLike | None = None,
) -> float:
    """Harmonic mean of precision and recall.

    Parameters
    ----------
    {parameters}

    Examples
    --------
    >>> round(puprior.metrics.f1(s, X[:, 0], prior=0.3, threshold=2), 2)
    0.93
    """
    return measure("f1", correct(s, scores, prior, purity, pooled, groups, bias), threshold)


@documented
def mcc(
    s: ArrayLike,
    scores: ArrayLike,
    prior: Prior = "auto",
    *,
    threshold: float = 0.5,
    purity: float = 1,
    pooled: bool = False,
    groups: ArrayLike | None = None,
    bias: ArrayLike | None = None,
) -> float:
    """Matthews correlation between the predicted and the true classes.

    Parameters
    ----------
    {parameters}

    Examples
    --------
    >>> round(puprior.metrics.mcc(s, X[:, 0], prior=0.3, threshold=2), 2)
    0.91
    """
    return measure("mcc", correct(s, scores, prior, purity, pooled, groups, bias), threshold)


@documented
def best_threshold(
    s: ArrayLike,
    scores: ArrayLike,
    prior: Prior = "auto",
    *,
    metric: str = "f1",
    purity: float = 1,
    pooled: bool = False,
    groups: ArrayLike | None = None,
    bias: ArrayLike | None = None,
) -> float:
    """The threshold that maximises a metric.

    The metric at that threshold is slightly optimistic on the rows that chose it.

    Parameters
    ----------
    {parameters}
    metric : {"f1", "mcc", "accuracy", "balanced_accuracy"}, default "f1"
        The metric to maximise.

    Examples
    --------
    >>> round(puprior.metrics.best_threshold(s, X[:, 0], prior=0.3, metric="mcc"), 1)
    2.5
    """
    if metric not in BALANCED_MEASURES:
        raise unknown("metric", metric, BALANCED_MEASURES)
    return correct(s, scores, prior, purity, pooled, groups, bias).best_threshold(metric)


def measure(name: str, correction: Correction, threshold: Any) -> float:
    if not isinstance(threshold, Real) or np.isnan(float(threshold)):
        raise InputError(f"threshold must be a number on the scores' scale, not {threshold!r}.")
    return float(getattr(correction.at(np.array([float(threshold)])), name)[0])
