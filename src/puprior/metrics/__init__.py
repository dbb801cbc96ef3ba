"""How good is a score, when the only labels are some of the positives?

Ordinary metrics count every hidden positive that a model finds as a mistake. These take the share
of hidden positives into account, and estimate what the true labels would have given (Jain, White
and Radivojac, AAAI 2017; Ramola, Jain and Radivojac, PSB 2019). They share their parameters.

s : array of shape (n_rows,)
    1 or True for labeled positives; 0, -1 or False for unlabeled rows.
scores : array of shape (n_rows,)
    Higher is more positive. They must come from a model that was not trained on these rows.
prior : float in [0, 1) or "auto"
    Share of positives among the *unlabeled* rows. "auto" estimates it from the scores.
threshold : float, default 0.5
    Rows that score at least this are called positive. Scores may be 0/1 predictions.
purity : float, default 1
    Share of true positives among the labeled rows.
pooled : bool, default False
    Measure on all rows, the labeled ones included, and not on the unlabeled rows alone.
"""

from puprior.metrics.decisions import (
    accuracy,
    balanced_accuracy,
    best_threshold,
    f1,
    mcc,
    precision,
    recall,
)
from puprior.metrics.ranking import average_precision, precision_recall_curve, roc_auc, roc_curve
from puprior.metrics.selection import scorer, summary

__all__ = [
    "accuracy",
    "average_precision",
    "balanced_accuracy",
    "best_threshold",
    "f1",
    "mcc",
    "precision",
    "precision_recall_curve",
    "recall",
    "roc_auc",
    "roc_curve",
    "scorer",
    "summary",
]
