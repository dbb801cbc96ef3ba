"""How good is a score, when the only labels are some of the positives?

Ordinary metrics count every hidden positive that a model finds as a mistake. These take the share
of hidden positives into account, and estimate what the true labels would have given (Jain, White
and Radivojac, AAAI 2017; Ramola, Jain and Radivojac, PSB 2019).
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
from puprior.metrics.ranges import intervals
from puprior.metrics.ranking import average_precision, precision_recall_curve, roc_auc, roc_curve
from puprior.metrics.selection import scorer, summary

__all__ = [
    "accuracy",
    "average_precision",
    "balanced_accuracy",
    "best_threshold",
    "f1",
    "intervals",
    "mcc",
    "precision",
    "precision_recall_curve",
    "recall",
    "roc_auc",
    "roc_curve",
    "scorer",
    "summary",
]
