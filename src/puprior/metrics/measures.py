"""The public metrics: those of a whole ranking, and those of yes-or-no decisions."""

from collections.abc import Callable

from puprior.base.arrays import Floats
from puprior.base.errors import unknown
from puprior.metrics.arguments import public_metric
from puprior.metrics.correction import Correction

# Precision and recall are left out: each is best at one end of the ranking.
BALANCED_MEASURES = ("accuracy", "balanced_accuracy", "f1", "mcc")


@public_metric
def roc_auc(correction: Correction) -> float:
    """Chance that a positive outscores a negative, with ties counted one half.

    It is ``1/2 + (AUC_pu - 1/2) / (purity - prior)``, kept within [0, 1], where ``AUC_pu`` is the
    AUC of labeled against unlabeled rows.

    {parameters}

    Examples
    --------
    >>> round(puprior.metrics.roc_auc(s, X[:, 0], prior=0.3), 2)
    1.0
    """
    return correction.roc_auc()


@public_metric
def roc_curve(correction: Correction) -> tuple[Floats, Floats, Floats]:
    """The ROC curve, laid out as scikit-learn's.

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
    curve = correction.curve()
    return curve.fpr, curve.tpr, correction.thresholds


@public_metric
def precision_recall_curve(correction: Correction) -> tuple[Floats, Floats, Floats]:
    """Precision against recall, laid out as scikit-learn's.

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
    curve = correction.curve()
    precision = curve.precision
    precision[0] = 1
    return precision[::-1], curve.recall[::-1], correction.thresholds[:0:-1]


@public_metric
def average_precision(correction: Correction) -> float:
    """Mean precision, weighted by the gain in recall. A random ranking scores the prior.

    {parameters}

    Examples
    --------
    >>> round(puprior.metrics.average_precision(s, X[:, 0], prior=0.3), 2)
    0.99
    """
    return correction.average_precision()


@public_metric
def best_threshold(correction: Correction, *, metric: str = "f1") -> float:
    """The threshold that maximises a metric.

    The metric at that threshold is slightly optimistic on the rows that chose it.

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
    return correction.best_threshold(metric)


@public_metric
def summary(correction: Correction, *, threshold: float | None = None) -> dict[str, float]:
    """Every metric, with the prior and the threshold used.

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
    return correction.summary(threshold)


def _at_threshold(name: str, meaning: str, example: float) -> Callable[..., float]:
    def metric(correction: Correction, *, threshold: float = 0.5) -> float:
        return correction.measure(name, threshold)

    metric.__name__ = metric.__qualname__ = name
    metric.__doc__ = f"""{meaning}

    {{parameters}}

    Examples
    --------
    >>> round(puprior.metrics.{name}(s, X[:, 0], prior=0.3, threshold=2), 2)
    {example}
    """
    return public_metric(metric)


precision = _at_threshold("precision", "Share of positives among the rows called positive.", 0.91)
recall = _at_threshold("recall", "Share of the positives that are called positive.", 0.96)
accuracy = _at_threshold("accuracy", "Share of rows that are called correctly.", 0.96)
balanced_accuracy = _at_threshold("balanced_accuracy", "Mean of the classes' accuracies.", 0.96)
f1 = _at_threshold("f1", "Harmonic mean of precision and recall.", 0.93)
mcc = _at_threshold("mcc", "Matthews correlation between the predicted and the true classes.", 0.91)
