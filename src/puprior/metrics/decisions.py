"""Measures of yes-or-no decisions."""

from collections.abc import Callable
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


def _metric(name: str, meaning: str, example: float) -> Callable[..., float]:
    """The public function for one measure of :class:`.Confusion`."""

    def metric(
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
        return measure(name, correct(s, scores, prior, purity, pooled, groups, bias), threshold)

    metric.__name__ = metric.__qualname__ = name
    metric.__doc__ = f"""{meaning}

    Parameters
    ----------
    {{parameters}}

    Examples
    --------
    >>> round(puprior.metrics.{name}(s, X[:, 0], prior=0.3, threshold=2), 2)
    {example}
    """
    return documented(metric)


precision = _metric("precision", "Share of positives among the rows called positive.", 0.91)
recall = _metric("recall", "Share of the positives that are called positive.", 0.96)
accuracy = _metric("accuracy", "Share of rows that are called correctly.", 0.96)
balanced_accuracy = _metric("balanced_accuracy", "Mean of the two classes' accuracies.", 0.96)
f1 = _metric("f1", "Harmonic mean of precision and recall.", 0.93)
mcc = _metric("mcc", "Matthews correlation between the predicted and the true classes.", 0.91)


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
