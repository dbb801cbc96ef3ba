"""Measures of a whole ranking. The package's docstring describes the parameters."""

from typing import Literal, TypeAlias

from numpy.typing import ArrayLike

from puprior.base.arrays import Floats
from puprior.metrics.correction import correct

Prior: TypeAlias = float | Literal["auto"]


def roc_auc(s: ArrayLike, scores: ArrayLike, prior: Prior = "auto", *, purity: float = 1) -> float:
    """Chance that a positive outscores a negative, with ties counted one half.

    It is ``1/2 + (AUC_pu - 1/2) / (purity - prior)``, kept within [0, 1], where ``AUC_pu`` is the
    AUC of labeled against unlabeled rows. See :mod:`puprior.metrics` for the parameters.
    """
    return correct(s, scores, prior, purity).roc_auc()


def roc_curve(
    s: ArrayLike, scores: ArrayLike, prior: Prior = "auto", *, purity: float = 1
) -> tuple[Floats, Floats, Floats]:
    """The ROC curve, laid out as scikit-learn's. See :mod:`puprior.metrics` for the parameters.

    Returns
    -------
    fpr, tpr : arrays of shape (n_distinct_scores + 1,)
        False and true positive rates, rising from 0 to 1.
    thresholds : array of shape (n_distinct_scores + 1,)
        Infinity, then the distinct scores from the highest down.
    """
    correction = correct(s, scores, prior, purity)
    curve = correction.curve()
    return curve.fpr, curve.tpr, correction.thresholds


def precision_recall_curve(
    s: ArrayLike,
    scores: ArrayLike,
    prior: Prior = "auto",
    *,
    purity: float = 1,
    pooled: bool = False,
) -> tuple[Floats, Floats, Floats]:
    """Precision against recall, laid out as scikit-learn's. Parameters: :mod:`puprior.metrics`.

    Returns
    -------
    precision, recall : arrays of shape (n_distinct_scores + 1,)
        Recall falls from 1 to 0. The last point, precision 1 at recall 0, has no threshold.
    thresholds : array of shape (n_distinct_scores,)
        The distinct scores, ascending.
    """
    correction = correct(s, scores, prior, purity, pooled)
    curve = correction.curve()
    precision = curve.precision
    precision[0] = 1
    return precision[::-1], curve.recall[::-1], correction.thresholds[:0:-1]


def average_precision(
    s: ArrayLike,
    scores: ArrayLike,
    prior: Prior = "auto",
    *,
    purity: float = 1,
    pooled: bool = False,
) -> float:
    """Mean precision, weighted by the gain in recall; a random ranking scores the prior.

    See :mod:`puprior.metrics` for the parameters.
    """
    return correct(s, scores, prior, purity, pooled).average_precision()
