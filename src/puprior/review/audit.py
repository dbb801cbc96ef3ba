"""An audit: a stratified random sample of the unlabeled rows, and the share that it gives.

The scores only decide where the strata are narrow. Every row can be drawn, so the estimate is
unbiased and its interval holds whatever the scores, the labels and the overlap are like.

The ranking is cut into as many strata as there are checks, and one row is drawn from each. The
variance comes from how often neighbouring strata differ, and the interval is Jeffreys's for a
simple sample of that variance. Rounds are joined in proportion to their checks.
"""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv

from puprior.base.arrays import Floats, Ints
from puprior.data.ledger import Ledger, Round, Strata
from puprior.review.forecast import Forecast

# Set by hand.
FLOOR = 0.5
"""This share of the mean standard deviation is added to each row's, in case the scores err."""


class Proportion(NamedTuple):
    """An estimated share, and the size of a simple random sample that would be as exact."""

    alpha: float
    effective_size: float

    def quantile(self, probability: Floats | float) -> Floats:
        """Of Jeffreys's posterior."""
        hits = self.alpha * self.effective_size
        return betaincinv(hits + 0.5, self.effective_size - hits + 0.5, probability)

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
    strata = Strata(starts, sizes, len(ranked), found)
    return Round(ranked[starts + rng.integers(sizes)], np.full(size, np.nan), strata)


def audited_share(ledger: Ledger, outcomes: Floats, n_unlabeled: int) -> Proportion:
    """Join the draws in proportion to their checks. ``outcomes`` has an entry for every row."""
    parts = np.array([_count(outcomes[rows], strata) for rows, strata in ledger.draws])
    checks, counts, variances, squares = parts[parts[:, 0] > 0].T
    weights = checks / checks.sum()
    return _share(weights @ counts, weights**2 @ variances, weights**2 @ squares, n_unlabeled)


def expected_width(forecast: Forecast, ledger: Ledger, size: int) -> float:
    """Of the interval after ``size`` more checks, if the open rows' probabilities are right."""
    outcomes, n = forecast.outcomes, int((~forecast.labeled).sum())
    probabilities = forecast.probabilities[forecast.to_check]
    edges = _edges(probabilities, size)
    sizes = np.diff(edges)
    means, squares = np.add.reduceat(probabilities, edges[:-1]) / sizes, sizes * (sizes - 1.0)
    variance = squares @ (means * (1 - means)) + squares.mean()
    share = _share(np.nansum(outcomes) + probabilities.sum(), variance, squares.sum(), n)
    if ledger.draws:
        done = (~np.isnan(outcomes[np.unique(ledger.drawn_rows)])).sum()
        parts = np.array([done, size]) / (done + size)
        effective = audited_share(ledger, outcomes, n).effective_size, share.effective_size
        share = Proportion(share.alpha, 1 / (parts**2 / effective).sum())
    return float(np.ptp(share.interval(forecast.level)))


def checks_for(forecast: Forecast, ledger: Ledger, width: float) -> int:
    """The fewest further checks that should make the interval this narrow."""
    sizes = range(2, len(forecast.to_check))
    at = bisect_left(sizes, True, key=lambda n: expected_width(forecast, ledger, n) <= width)
    return min(2 + at, len(forecast.to_check))


def _edges(probabilities: Floats, size: int) -> Ints:
    """The strata's borders. Strata are narrow where outcomes are uncertain, as Neyman's are."""
    # The estimate is more often too low than too high, and even the top rows are not sure.
    doubted = np.minimum(1.5 * probabilities, 0.9)
    spread = np.sqrt(doubted * (1 - doubted)) + 1e-9
    passed = np.cumsum(spread + FLOOR * spread.mean())
    steps = np.arange(size + 1)
    edges = passed.searchsorted(steps * passed[-1] / size, "right")
    edges[-1] = len(passed)
    # No stratum may be empty.
    return np.minimum(np.maximum.accumulate(edges - steps), len(passed) - size) + steps


def _count(outcomes: Floats, drawn: Strata) -> tuple[int, float, float, float]:
    """A round's checks, its count of positives, that count's variance, and its sum of squares."""
    order = np.argsort(drawn.starts)
    order = order[~np.isnan(outcomes[order])]
    if not len(order):
        return 0, 0, 0, 0
    y, starts, sizes = outcomes[order], drawn.starts[order], drawn.sizes[order]
    # Strata without an outcome are shared out between their neighbours.
    ends = (starts + sizes)[:-1]
    borders = ends + (starts[1:] - ends) * sizes[:-1] / (sizes[:-1] + sizes[1:])
    sizes = np.diff(np.r_[0, borders, drawn.population])
    # With one row a stratum, the variance shows in how often neighbours differ. One more
    # difference is added, since a short run of equal outcomes proves little.
    squares, differs = sizes * (sizes - 1), np.diff(y) ** 2
    variance = differs @ (squares[:-1] + squares[1:]) / 4 + squares.mean()
    return len(y), drawn.found + sizes @ y, variance, squares.sum()


def _share(count: float, variance: float, squares: float, n_unlabeled: int) -> Proportion:
    alpha = float(np.clip(count / n_unlabeled, 0, 1))
    # Checks that all agree have no variance to go by, so Kish's formula gives the effective size.
    size = alpha * (1 - alpha) / (variance + 1e-9) if 0 < alpha < 1 else 1 / (squares + 1e-9)
    return Proportion(alpha, float(min(size * n_unlabeled**2, 1e12)))
