"""Comparing models: every metric at once, and scorers for scikit-learn's searches."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from puprior.base.errors import EstimateWarning, InputError, unknown
from puprior.base.ranks import auc_pu
from puprior.metrics.confusion import MEASURES
from puprior.metrics.correction import Correction, check_prior, correct
from puprior.metrics.decisions import measure
from puprior.metrics.parameters import documented
from puprior.metrics.ranking import Prior

RANKING_MEASURES = ("roc_auc", "average_precision")


@documented
def summary(
    s: ArrayLike,
    scores: ArrayLike,
    prior: Prior = "auto",
    *,
    threshold: float | None = None,
    purity: float = 1,
    pooled: bool = False,
    groups: ArrayLike | None = None,
    bias: ArrayLike | None = None,
) -> dict[str, float]:
    """Every metric, with the prior and the threshold used.

    Parameters
    ----------
    {parameters}
    threshold : float, optional
        Rows that score at least this are called positive. The default is the best one for F1.

    Returns
    -------
    dict
        Each metric by its name, with ``prior``, ``threshold`` and ``auc_pu``, the uncorrected AUC.

    Examples
    --------
    >>> found = puprior.metrics.summary(s, X[:, 0], prior=0.3)
    >>> round(found["auc_pu"], 2), round(found["roc_auc"], 2)
    (0.86, 1.0)
    """
    correction = correct(s, scores, prior, purity, pooled, groups=groups, bias=bias)
    return summarise(correction, threshold)


def summarise(correction: Correction, threshold: float | None) -> dict[str, float]:
    if threshold is None:
        threshold = correction.best_threshold("f1")
    decisions = {name: measure(name, correction, threshold) for name in MEASURES}
    return {
        "prior": correction.alpha,
        "auc_pu": auc_pu(correction.scores, correction.labeled),
        "roc_auc": correction.roc_auc(),
        "average_precision": correction.average_precision(),
        "threshold": float(threshold),
        **decisions,
    }


@documented
def scorer(
    metric: str, prior: float, *, purity: float = 1, pooled: bool = False
) -> Callable[..., float]:
    """A corrected metric for the ``scoring`` argument of ``GridSearchCV`` and its relatives.

    Parameters
    ----------
    metric : str
        "roc_auc" and "average_precision" read the model's probabilities or decision values;
        "precision", "recall", "accuracy", "balanced_accuracy", "f1" and "mcc" its predictions.
    prior : float in [0, 1)
        Share of positives among the unlabeled rows. It must be a number, so that every candidate
        is measured against the same one.
    {parameters}

    Examples
    --------
    >>> from sklearn.linear_model import LogisticRegression
    >>> from sklearn.model_selection import cross_val_score
    >>> scoring = puprior.metrics.scorer("roc_auc", prior=0.3)
    >>> round(float(cross_val_score(LogisticRegression(), X, s, scoring=scoring).mean()), 2)
    1.0
    """
    from sklearn.metrics import make_scorer

    if metric not in (*RANKING_MEASURES, *MEASURES):
        raise unknown("metric", metric, (*RANKING_MEASURES, *MEASURES))
    if isinstance(prior, str):
        raise InputError(
            f"A scorer needs one prior for all candidates, not {prior!r}. "
            "Pass estimate_prior(X, s).alpha."
        )
    response = ("decision_function", "predict_proba") if metric in RANKING_MEASURES else "predict"
    settings = {"prior": check_prior(prior, purity), "purity": purity, "pooled": pooled}
    return make_scorer(_score_fold, response_method=response, metric=metric, **settings)


def _score_fold(s: ArrayLike, scores: ArrayLike, *, metric: str, **settings: Any) -> float:
    if len(np.unique(np.asarray(s))) < 2:
        warnings.warn(
            f"A fold lacks labeled or unlabeled rows, so its {metric} is NaN. "
            "Use StratifiedKFold, with no more folds than there are labeled rows.",
            EstimateWarning,
            stacklevel=2,
        )
        return float("nan")
    correction = correct(s, scores, **settings)
    if metric in RANKING_MEASURES:
        return float(getattr(correction, metric)())
    return measure(metric, correction, 0.5)
