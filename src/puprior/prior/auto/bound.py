"""An upper confidence bound for alpha that assumes random labels, but nothing about overlap.

Suppose that m positives hide among the unlabeled rows. They are exchangeable with the labeled
ones, so the number that outrank the k-th best labeled row is negative hypergeometric. It cannot
exceed the number of unlabeled rows that do, and an m that makes this unlikely is rejected.
"""

import numpy as np
from scipy.special import gammaln, softmax

from puprior.base.arrays import Floats, Ints

DEPTHS = np.array([0.1, 0.3, 0.55, 0.8, 0.95, 1])
"""The values of k, as shares of the labeled rows; set by hand. Bonferroni's correction applies."""


def upper_bound(positives: Floats, unlabeled: Floats, level: float) -> float:
    """A share that the positives among ``unlabeled`` exceed with chance ``1 - level`` at most."""
    n_p, n_u = len(positives), len(unlabeled)
    k = np.unique(np.ceil(DEPTHS * n_p).astype(int))
    ahead = n_u - np.sort(unlabeled).searchsorted(np.sort(positives)[n_p - k])
    risk = (1 - level) / len(k)
    possible, ruled_out = ahead.min(), n_u + 1
    while ruled_out - possible > 1:
        hidden = (possible + ruled_out) // 2
        # The chance that the best k + ahead of all positives include k labeled ones.
        chance = at_least(k, n_p, int(hidden), k + np.minimum(ahead, hidden))
        possible, ruled_out = (hidden, ruled_out) if chance.min() > risk else (possible, hidden)
    return float(possible / n_u)


def at_least(k: Ints, marked: int, others: int, drawn: Ints) -> Floats:
    """``scipy.stats.hypergeom.sf(k - 1, ...)``, without the time that importing it takes."""
    # Counts beyond ten of the largest possible standard deviations add nothing.
    reach = int(5 * np.sqrt(min(marked, others))) + 2
    counts = (drawn * marked // (marked + others))[:, None] + np.arange(-reach, reach + 1)
    rest = drawn[:, None] - counts
    # An impossible count has a negative part, whose gammaln is infinite, and so has no chance.
    logs = -gammaln(np.array([counts, marked - counts, rest, others - rest]) + 1).sum(axis=0)
    return softmax(logs, axis=1).sum(axis=1, where=counts >= k[:, None])
