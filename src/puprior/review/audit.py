"""An audit: a stratified random sample of the unlabeled rows, and the share that it gives.

The ranking is cut into as many equal strata as there are checks, and one row is drawn from each.
So the estimate is unbiased whatever the scores, the labels and the overlap are like. Rounds are
joined in proportion to their checks.

The variance comes from how often neighbouring strata differ, so a good ranking makes it small.
But a few positives among the negatives may escape every draw, and so may a few negatives among
the positives. Each end of the interval is therefore Clopper and Pearson's, slightly shortened, for
a simple sample that has this variance and whose every check stands for the widest stratum.

The strata are equal because the upper end grows with the widest of them. Narrower strata among
the doubtful rows, as Neyman's are, leave wider ones at the foot, and lengthen the interval.
"""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv

from puprior.base.arrays import Floats, Ints
from puprior.data.ledger import Ledger, Round, Strata
from puprior.review.forecast import Forecast

# From the exact coverage of a Poisson count at level 0.9. Its least value is 89.4 % with this
# setting, 87.6 % with 0.85, and 81.6 % with 0.6.
ADDED = 0.875
"""Each end of the interval adds this much of a check against itself. Clopper and Pearson add 1."""


class Proportion(NamedTuple):
    """An estimated share, its variance, and the most that one check's outcome can move it."""

    alpha: float
    variance: float
    step: float

    def quantile(self, probability: Floats | float, added: float = ADDED) -> Floats:
        """The interval's lower ends for probabilities below a half, and its upper ends above."""
        probability = np.asarray(probability)
        low = self._least(self.alpha, probability, added)
        high = 1 - self._least(1 - self.alpha, 1 - probability, added)
        return np.where(probability < 0.5, low, high)

    def interval(self, level: float) -> tuple[float, float]:
        low, high = self.quantile(np.array([0.5 - level / 2, 0.5 + level / 2])).tolist()
        return low, high

    def bound(self, level: float) -> float:
        """An upper bound. It adds a whole check, as it has no other end to make up for a miss."""
        return float(self.quantile(level, added=1))

    def _least(self, share: float, probability: Floats, added: float) -> Floats:
        """The lower limit for the class, positive or negative, that has this estimated share."""
        # Rounding may leave a trace of a class that no check has found.
        if not self.step or share < 1e-12:
            return np.full_like(probability, share)
        # Even a sample of all the rows needs so large a step to have this variance.
        step = max(self.step, self.variance / max(share * (1 - share), 1e-12))
        # The class is taken to be mixed with just enough of the other to have this variance.
        mixed = share / max(1 - self.variance / (step * share), share)
        hits, misses = share / step, (mixed - share) / step
        return np.minimum(mixed * betaincinv(hits + 1 - added, misses + added, probability), share)


def draw_round(
    ranked: Ints, probabilities: Floats, size: int, found: int, rng: np.random.Generator
) -> Round:
    """``size`` of the ``ranked`` open rows, in random order. ``probabilities`` play no part."""
    edges = _edges(len(ranked), size)
    order = rng.permutation(size)
    starts, sizes = edges[:-1][order], np.diff(edges)[order]
    strata = Strata(starts, sizes, len(ranked), found)
    return Round(ranked[starts + rng.integers(sizes)], np.full(size, np.nan), strata)


def audited_share(ledger: Ledger, outcomes: Floats, n_unlabeled: int) -> Proportion:
    """Join the draws in proportion to their checks. ``outcomes`` has an entry for every row."""
    return _joined([_count(outcomes[rows], strata) for rows, strata in ledger.draws], n_unlabeled)


def expected_width(forecast: Forecast, ledger: Ledger, size: int) -> float:
    """Of the interval after ``size`` more checks, if the open rows' probabilities are right."""
    outcomes, probabilities = forecast.outcomes, forecast.probabilities[forecast.to_check]
    found, n = float(np.nansum(outcomes)), int((~forecast.labeled).sum())
    edges = _edges(len(probabilities), size)
    sizes = np.diff(edges)
    means = np.add.reduceat(probabilities, edges[:-1]) / sizes
    counts = [_count(outcomes[rows], strata) for rows, strata in ledger.draws]
    counts.append(_tally(means, sizes, int(sizes.max()), found))
    # The interval stays between the shares if no row left is positive, and if all are.
    least = found + means.sum()
    limits = least / n, (least + len(probabilities) - size) / n
    return float(np.ptp(np.clip(_joined(counts, n).interval(forecast.level), *limits)))


def checks_for(forecast: Forecast, ledger: Ledger, width: float) -> int:
    """The fewest further checks that should make the interval this narrow."""
    sizes = range(2, len(forecast.to_check))
    at = bisect_left(sizes, True, key=lambda n: expected_width(forecast, ledger, n) <= width)
    return min(2 + at, len(forecast.to_check))


class _Count(NamedTuple):
    """One round's ``Proportion``, as a number of rows."""

    checks: int = 0
    positives: float = 0
    variance: float = 0
    step: float = 0


def _edges(population: int, size: int) -> Ints:
    """The borders of strata that differ by one row at most."""
    return np.arange(size + 1) * population // size


def _count(outcomes: Floats, drawn: Strata) -> _Count:
    """From the outcomes of a round's rows. Stored sheets may have strata of any sizes."""
    order = np.argsort(drawn.starts)
    order = order[~np.isnan(outcomes[order])]
    if not len(order):
        return _Count()
    y, starts, sizes = outcomes[order], drawn.starts[order], drawn.sizes[order]
    # Strata without an outcome are shared out between their neighbours.
    ends = (starts + sizes)[:-1]
    borders = ends + (starts[1:] - ends) * sizes[:-1] / (sizes[:-1] + sizes[1:])
    # On a sheet that is half filled, a row had half its chance of being checked.
    widest = drawn.sizes.max() * drawn.population / sizes.sum()
    # One check alone vouches for all the rows above the first outcome, or below the last.
    widest = max(widest, starts[0] + sizes[0], drawn.population - starts[-1])
    return _tally(y, np.diff(np.r_[0, borders, drawn.population]), widest, drawn.found)


def _tally(y: Floats, sizes: Floats | Ints, widest: float, found: float) -> _Count:
    """``y`` holds each stratum's outcome in the ranking's order, or its chance of a positive."""
    # Half the chance that neighbours differ is, on average, at least the variance of an outcome.
    padded = np.pad(y, 1, "reflect")
    beside = (padded[:-2] + padded[2:]) / 2
    differs = y * (1 - beside) + (1 - y) * beside
    # A stratum of one row is known. Other small ones get no correction for being finite, which
    # would fail where the classes alternate, as matched pairs with tied scores do.
    variance = np.where(sizes > 1, sizes, 0.0) ** 2 @ differs / 2
    # K rows all escape the draws with chance (1 - 1 / widest)^K at most, or under exp(-K / step).
    step = widest - 0.5 if widest > 1 else 0
    return _Count(len(y), found + float(sizes @ y), float(variance), step)


def _joined(counts: list[_Count], n_unlabeled: int) -> Proportion:
    checks, positives, variances, steps = np.array(counts, float).T
    weights = checks / checks.sum()
    return Proportion(
        float(np.clip(weights @ positives / n_unlabeled, 0, 1)),
        float(weights**2 @ variances / n_unlabeled**2),
        float((weights * steps).max() / n_unlabeled),
    )
