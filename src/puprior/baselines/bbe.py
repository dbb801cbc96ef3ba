"""Best-bin estimation (Garg, Wu, Smola, Balakrishnan and Lipton, NeurIPS 2021).

Above any threshold, the share of the unlabeled rows is at least ``alpha`` times the share of the
positives. BBE returns their ratio at the threshold with the lowest upper confidence bound.

Its upper bound comes from the Dvoretzky-Kiefer-Wolfowitz inequality, and holds however the classes
overlap. That is exact for a scorer fitted on other rows, and approximate for cross-validated
scores.

Departures from the authors' program:

- The thresholds are the scores of the labeled rows, and tied rows count together. Theirs are at the
  unlabeled rows and count one row fewer, which skips the highest thresholds and miscounts ties.
- Where no threshold separates anything, the answer is 1. Theirs is 0.
"""

import numpy as np

from puprior.base.arrays import Floats
from puprior.prior.sample import Sample
from puprior.prior.share import Share

DELTA, GAMMA = 0.1, 0.01  # the authors' defaults


def estimate(sample: Sample) -> Share:
    """Estimate ``alpha`` from the scores' ranks, with an upper bound at ``sample.level``."""
    sizes = np.array([len(scores) for scores in sample.independent_scores()])
    q_p, q_u = tail_shares(sample.positives, sample.unlabeled)
    best = np.argmin((q_u + (1 + GAMMA) * _dkw_margin(sizes, DELTA / 4).sum()) / q_p)
    alpha = float(q_u[best] / q_p[best])

    # The margins hold at all thresholds at once, so the bound may choose its own.
    margin_p, margin_u = _dkw_margin(sizes, (1 - sample.level) / 2)
    usable = q_p > margin_p
    bound = np.min((q_u[usable] + margin_u) / (q_p[usable] - margin_p), initial=1.0)
    return Share(alpha, upper_bound=max(alpha, float(bound)))


def tail_shares(positives: Floats, unlabeled: Floats) -> tuple[Floats, Floats]:
    """Share of each sample at or above every distinct score of a positive, highest score first.

    Other thresholds need no trial: raising one to the next positive drops only unlabeled rows.
    """
    thresholds, counts = np.unique(positives, return_counts=True)
    above = len(unlabeled) - np.searchsorted(np.sort(unlabeled), thresholds)
    return counts[::-1].cumsum() / len(positives), above[::-1] / len(unlabeled)


def _dkw_margin(sizes: Floats, risk: float) -> Floats:
    """The one-sided error that an empirical distribution function exceeds with chance ``risk``."""
    return np.sqrt(np.log(1 / risk) / (2 * sizes))
