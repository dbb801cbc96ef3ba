"""Scorers for scikit-learn's searches."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from puprior.base.errors import EstimateWarning, InputError, unknown
from puprior.inputs import read_inputs
from puprior.metrics.arguments import check_prior, check_purity, with_prior
from puprior.metrics.confusion import MEASURES

RANKING_MEASURES = ("roc_auc", "average_precision")


def scorer(
    metric: str, prior: float, *, purity: float = 1, pooled: bool = False
) -> Callable[..., float]:
    """A corrected metric for the ``scoring`` argument of ``GridSearchCV`` and its relatives.

    If the search passes it a ``sample_weight``, each row counts as that many.

    Parameters
    ----------
    metric : str
        "roc_auc" and "average_precision" read the model's probabilities or decision values;
        "precision", "recall", "accuracy", "balanced_accuracy", "f1" and "mcc" its predictions.
    prior : float in [0, 1)
        Share of positives among the unlabeled rows. It must be a number, so that every candidate
        is measured against the same one.
    purity : float, default 1
        Share of true positives among the labeled rows.
    pooled : bool, default False
        Measure on all rows, and not on the unlabeled rows alone.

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
    purity = check_purity(purity)
    settings = {"alpha": check_prior(prior, purity), "purity": purity, "pooled": pooled}
    return make_scorer(_score_fold, response_method=response, metric=metric, **settings)


def _score_fold(
    s: ArrayLike, scores: ArrayLike, *, sample_weight: Any = None, metric: str, **settings: Any
) -> float:
    if len(np.unique(np.asarray(s))) < 2:
        warnings.warn(
            f"A fold lacks labeled or unlabeled rows, so its {metric} is NaN. "
            "Use StratifiedKFold, with no more folds than there are labeled rows.",
            EstimateWarning,
            stacklevel=2,
        )
        return float("nan")
    data, _, ranking = read_inputs(scores, s, "score", sample_weight=sample_weight, lenient=True)
    assert ranking
    correction = with_prior(data, ranking.scores, **settings)
    if metric in RANKING_MEASURES:
        return float(getattr(correction, metric)())
    return correction.measure(metric, 0.5)
