"""An audit: a stratified random sample of the unlabeled rows, and the share that it gives.

The scores only decide where the strata are narrow. Every row can be drawn, so the estimate is
unbiased and its interval holds whatever the scores, the labels and the overlap are like.

The ranking is cut into as many strata as there are checks, and one row is drawn from each. The
variance comes from how often neighbouring strata differ, and the interval is Jeffreys's for a
simple sample of that variance. Rounds are joined in proportion to their checks.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv

from puprior.base.arrays import Floats, Ints

FLOOR = 0.5
"""Every row gets this share of the mean attention on top of its own, in case the scores err."""


class Round(NamedTuple):
    """One row from each stratum of the ranking.

    Attributes
    ----------
    rows, starts, sizes
        Each drawn row's position in the data, and its stratum's first rank and number of rows.
    population, found
        The rows that were open at the time, and the positives that were known among the others.
    """

    rows: Ints
    starts: Ints
    sizes: Ints
    population: int
    found: int


class Share(NamedTuple):
    """An audit's estimate, and the number of independent checks that it is worth."""

    alpha: float
    worth: float

    def quantile(self, probability: Floats | float) -> Floats:
        """Of Jeffreys's posterior."""
        hits = self.alpha * self.worth
        return betaincinv(hits + 0.5, self.worth - hits + 0.5, probability)

    def interval(self, level: float) -> tuple[float, float]:
        low, high = self.quantile(np.array([0.5 - level / 2, 0.5 + level / 2])).tolist()
        return min(low, self.alpha), max(high, self.alpha)


def draw_round(
    ranked: Ints, probabilities: Floats, size: int, found: int, rng: np.random.Generator
) -> Round:
    """``size`` of the ``ranked`` open rows, in random order."""
    edges = _edges(probabilities, size)
    order = rng.permutation(size)
    starts, sizes = edges[:-1][order], np.diff(edges)[order]
    return Round(ranked[starts + rng.integers(sizes)], starts, sizes, len(ranked), found)


def audited_share(rounds: Sequence[Round], outcomes: Floats, n_unlabeled: int) -> Share:
    """Join the rounds in proportion to their checks. ``outcomes`` has an entry for every row."""
    parts = np.array([_count(each, outcomes) for each in rounds])
    checks, counts, variances, squares = parts[parts[:, 0] > 0].T
    weights = checks / checks.sum()
    return _share(weights @ counts, weights**2 @ variances, weights**2 @ squares, n_unlabeled)


def expected_share(probabilities: Floats, size: int, found: int, n_unlabeled: int) -> Share:
    """What a round would give if the ranked open rows' ``probabilities`` were right."""
    edges = _edges(probabilities, size)
    sizes = np.diff(edges)
    means, squares = np.add.reduceat(probabilities, edges[:-1]) / sizes, sizes * (sizes - 1.0)
    variance = squares @ (means * (1 - means)) + squares.mean()
    return _share(found + probabilities.sum(), variance, squares.sum(), n_unlabeled)


def _edges(probabilities: Floats, size: int) -> Ints:
    """Strata of equal attention, which goes to the rows that are least certain."""
    # The estimate is more often too low than too high, and even the top rows are not sure.
    doubted = np.minimum(1.5 * probabilities, 0.9)
    attention = np.sqrt(doubted * (1 - doubted)) + 1e-9
    passed = np.cumsum(attention + FLOOR * attention.mean())
    steps = np.arange(size + 1)
    edges = passed.searchsorted(steps * passed[-1] / size, "right")
    edges[-1] = len(passed)
    # No stratum may be empty.
    return np.minimum(np.maximum.accumulate(edges - steps), len(passed) - size) + steps


def _count(drawn: Round, outcomes: Floats) -> tuple[int, float, float, float]:
    """A round's checks, its count of positives, that count's variance, and its sum of squares."""
    order = np.argsort(drawn.starts)
    order = order[~np.isnan(outcomes[drawn.rows[order]])]
    if not len(order):
        return 0, 0, 0, 0
    y, starts, sizes = outcomes[drawn.rows[order]], drawn.starts[order], drawn.sizes[order]
    # Strata without an outcome are shared out between their neighbours.
    ends = (starts + sizes)[:-1]
    borders = ends + (starts[1:] - ends) * sizes[:-1] / (sizes[:-1] + sizes[1:])
    sizes = np.diff(np.r_[0, borders, drawn.population])
    # With one row a stratum, the variance shows in how often neighbours differ. One more
    # difference is added, since a short run of equal outcomes proves little.
    squares, differs = sizes * (sizes - 1), np.diff(y) ** 2
    variance = differs @ (squares[:-1] + squares[1:]) / 4 + squares.mean()
    return len(y), drawn.found + sizes @ y, variance, squares.sum()


def _share(count: float, variance: float, squares: float, n_unlabeled: int) -> Share:
    alpha = float(np.clip(count / n_unlabeled, 0, 1))
    # Checks that all agree have no variance to go by, and are worth their number by Kish's formula.
    worth = alpha * (1 - alpha) / (variance + 1e-9) if 0 < alpha < 1 else 1 / (squares + 1e-9)
    return Share(alpha, float(min(worth * n_unlabeled**2, 1e12)))
