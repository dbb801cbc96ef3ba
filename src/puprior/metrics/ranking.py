"""Measures of a whole ranking."""

from typing import Literal, TypeAlias

from numpy.typing import ArrayLike

from puprior.base.arrays import Floats
from puprior.metrics.correction import correct
from puprior.metrics.parameters import documented

Prior: TypeAlias = float | Literal["auto"]


@documented
def roc_auc(
    s: ArrayLike,
    scores: ArrayLike,
    prior: Prior = "auto",
    *,
    purity: float = 1,
    groups: ArrayLike | None = None,
    bias: ArrayLike | None = None,
) -> float:
    """Chance that a positive outscores a negative, with ties counted one half.

    It is ``1/2 + (AUC_pu - 1/2) / (purity - prior)``, kept within [0, 1], where ``AUC_pu`` is the
    AUC of labeled against unlabeled rows.

    Parameters
    ----------
    {parameters}

    Examples
    --------
    >>> round(puprior.metrics.roc_auc(s, X[:, 0], prior=0.3), 2)
    1.0
    """
    return correct(s, scores, prior, purity, groups=groups, bias=bias).roc_auc()


@documented
def roc_curve(
    s: ArrayLike,
    scores: ArrayLike,
    prior: Prior = "auto",
    *,
    purity: float = 1,
    groups: ArrayLike | None = None,
    bias: ArrayLike | None = None,
) -> tuple[Floats, Floats, Floats]:
    """The ROC curve, laid out as scikit-learn's.

    Parameters
    ----------
    {parameters}

    Returns
    -------
    fpr, tpr : arrays of shape (n_distinct_scores + 1,)
        False and true positive rates, rising from 0 to 1.
    thresholds : array of shape (n_distinct_scores + 1,)
        Infinity, then the distinct scores from the highest down.

    Examples
    --------
    >>> fpr, tpr, thresholds = puprior.metrics.roc_curve(s, X[:, 0], prior=0.3)
    >>> round(float(tpr[fpr <= 0.1].max()), 2)  # recall at 10% false positives
    1.0
    """
    correction = correct(s, scores, prior, purity, groups=groups, bias=bias)
    curve = correction.curve()
    return curve.fpr, curve.tpr, correction.thresholds


@documented
def precision_recall_curve(
    s: ArrayLike,
    scores: ArrayLike,
    prior: Prior = "auto",
    *,
    purity: float = 1,
    pooled: bool = False,
    groups: ArrayLike | None = None,
    bias: ArrayLike | None = None,
) -> tuple[Floats, Floats, Floats]:
    """Precision against recall, laid out as scikit-learn's.

    Parameters
    ----------
    {parameters}

    Returns
    -------
    precision, recall : arrays of shape (n_distinct_scores + 1,)
        Recall falls from 1 to 0. The last point, precision 1 at recall 0, has no threshold.
    thresholds : array of shape (n_distinct_scores,)
        The distinct scores, ascending.

    Examples
    --------
    >>> precision, recall, _ = puprior.metrics.precision_recall_curve(s, X[:, 0], prior=0.3)
    >>> round(float(precision[recall >= 0.9].max()), 2)  # precision at 90% recall
    0.99
    """
    correction = correct(s, scores, prior, purity, pooled, groups=groups, bias=bias)
    curve = correction.curve()
    precision = curve.precision
    precision[0] = 1
    return precision[::-1], curve.recall[::-1], correction.thresholds[:0:-1]


@documented
def average_precision(
    s: ArrayLike,
    scores: ArrayLike,
    prior: Prior = "auto",
    *,
    purity: float = 1,
    pooled: bool = False,
    groups: ArrayLike | None = None,
    bias: ArrayLike | None = None,
) -> float:
    """Mean precision, weighted by the gain in recall. A random ranking scores the prior.

    Parameters
    ----------
    {parameters}

    Examples
    --------
    >>> round(puprior.metrics.average_precision(s, X[:, 0], prior=0.3), 2)
    0.99
    """
    return correct(s, scores, prior, purity, pooled, groups=groups, bias=bias).average_precision()
