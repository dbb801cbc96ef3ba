"""Rank statistics of scores."""

import numpy as np

from puprior.base.arrays import Floats, Mask


def auc_pu(scores: Floats, labeled: Mask) -> float:
    """Chance that a labeled row outscores an unlabeled one; ties count one half."""
    positives, unlabeled = scores[labeled], np.sort(scores[~labeled])
    below = np.searchsorted(unlabeled, positives, "left")
    not_above = np.searchsorted(unlabeled, positives, "right")
    return float((below + not_above).mean() / (2 * len(unlabeled)))
