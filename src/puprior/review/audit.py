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
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv

from puprior.base.arrays import Floats, Ints
from puprior.data.ledger import Ledger, Pile, Round, Strata
from puprior.review.forecast import Forecast

# From the exact coverage of a Poisson count at level 0.9. Its least value is 89.4 % with this
# setting, 87.6 % with 0.85, and 81.6 % with 0.6.
ADDED = 0.875
"""Each end of the interval adds this much of a check against itself. Clopper and Pearson add 1."""


class Proportion(NamedTuple):
    """An estimated share, its variance, and the most that one check's outcome can move it.

    If rows were added after the draws, today's share lies ``moves`` away from it: at least, at
    best guess and at most. Rows that became known positives move all three.
    """

    alpha: float
    variance: float
    step: float
    moves: tuple[float, float, float] = 0, 0, 0

    def quantile(self, probability: Floats | float, added: float = ADDED) -> Floats:
        """The interval's lower ends for probabilities below a half, and its upper ends above."""
        probability = np.asarray(probability)
        low = self._least(self.alpha, probability, added)
        high = 1 - self._least(1 - self.alpha, 1 - probability, added)
        return np.where(probability < 0.5, low + self.moves[0], high + self.moves[2])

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


def draw_round(ranked: Ints, size: int, found: int, rng: np.random.Generator) -> Round:
    """``size`` of the ``ranked`` open rows, in random order."""
    edges = _edges(len(ranked), size)
    order = rng.permutation(size)
    starts, sizes = edges[:-1][order], np.diff(edges)[order]
    strata = Strata(starts, sizes, len(ranked), found)
    return Round(ranked[starts + rng.integers(sizes)], np.full(size, np.nan), strata, n_lines=size)


def audited_share(
    ledger: Ledger, outcomes: Floats, n_unlabeled: int, weights: Floats | None = None
) -> Proportion:
    """Join the draws in proportion to their checks.

    ``outcomes`` and ``weights`` have an entry for every row. The weights add up to ``n_unlabeled``,
    and are 0 for the labeled rows.
    """
    weights = np.ones(len(outcomes)) if weights is None else weights
    return _joined(_counts(ledger, outcomes, weights, n_unlabeled), n_unlabeled, weights.max())


def expected_widths(forecast: Forecast, ledger: Ledger) -> Callable[[int], float]:
    """The interval's width after so many more checks, if the open rows' probabilities are right."""
    outcomes, rows, unlabeled = forecast.outcomes, forecast.to_check, ~forecast.labeled
    weights = unlabeled * (1.0 if forecast.weights is None else forecast.weights)
    found, n = weights[outcomes == 1].sum(), int(unlabeled.sum())
    moments = [forecast.probabilities[rows] * weights[rows] ** power for power in (1, 2)]
    earlier, left, heaviest = (
        [*_counts(ledger, outcomes, weights, n)],
        weights[rows].sum(),
        weights.max(),
    )

    def width(size: int) -> float:
        edges = _edges(len(rows), size)
        sizes = np.diff(edges)
        means, squares = (np.add.reduceat(each, edges[:-1]) / sizes for each in moments)
        counts = *earlier, _tally(means, squares, sizes, sizes.max(), found)
        # The interval stays between the shares if no row left is positive, and if all are.
        least = found + means.sum()
        limits = least / n, (least + left * (1 - size / len(rows))) / n
        interval = _joined(counts, n, heaviest).interval(forecast.level)
        return float(np.ptp(np.clip(interval, *limits)))

    return width


def checks_for(forecast: Forecast, ledger: Ledger, width: float) -> int:
    """The fewest further checks that should make the interval this narrow."""
    sizes, width_after = range(2, len(forecast.to_check)), expected_widths(forecast, ledger)
    at = bisect_left(sizes, True, key=lambda n: width_after(n) <= width)
    return min(2 + at, len(forecast.to_check))


class _Count(NamedTuple):
    """One round's ``Proportion``, as a number of rows; and the rows added and made known since."""

    checks: int = 0
    positives: float = 0
    variance: float = 0
    step: float = 0
    added: int = 0
    gained: int = 0


def _edges(population: int, size: int) -> Ints:
    """The borders of strata that differ by one row at most."""
    return np.arange(size + 1) * population // size


def _counts(ledger: Ledger, outcomes: Floats, weights: Floats, n_unlabeled: int) -> list[_Count]:
    counts, earlier, now = [], outcomes == 1, Pile(len(outcomes), len(outcomes) - n_unlabeled)
    # A drawn row that has since become a known positive was a positive then too.
    stands_for = np.where(
        np.isnan(outcomes) & ledger.answered(now.n_rows, 1) & (weights == 0), 1, outcomes * weights
    )
    for each, strata in ledger.audits[::-1]:
        # A sheet holds only how many positives had been found, so they get their mean weight.
        earlier[each.rows], then = False, each.pile or now
        found = strata.found * (weights[earlier].mean() if earlier.any() else 1)
        since = {"added": now.n_rows - then.n_rows, "gained": now.n_known - then.n_known}
        counts.append(_count(stands_for[each.rows], strata, found)._replace(**since))
    return counts[::-1]


def _count(outcomes: Floats, drawn: Strata, found: float) -> _Count:
    """From the weighted outcomes of a round's rows. Stored sheets may have strata of any sizes."""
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
    return _tally(y, y**2, np.diff(np.r_[0, borders, drawn.population]), widest, found)


def _tally(y: Floats, squares: Floats, sizes: Floats | Ints, widest: float, found: float) -> _Count:
    """Each stratum's outcome and its square, in the ranking's order; or their expected values."""
    # Half the squared gap between neighbours is, on average, at least the variance of an outcome.
    padded = np.pad([y, squares], [(0, 0), (1, 1)], "reflect")
    beside, squares_beside = (padded[:, :-2] + padded[:, 2:]) / 2
    differs = (squares + squares_beside - 2 * y * beside).clip(0)
    # A stratum of one row is known. Other small ones get no correction for being finite, which
    # would fail where the classes alternate, as matched pairs with tied scores do.
    variance = np.where(sizes > 1, sizes, 0.0) ** 2 @ differs / 2
    # K rows all escape the draws with chance (1 - 1 / widest)^K at most, or under exp(-K / step).
    step = widest - 0.5 if widest > 1 else 0
    return _Count(len(y), found + float(sizes @ y), float(variance), step)


def _joined(counts: Sequence[_Count], n_unlabeled: int, heaviest: float) -> Proportion:
    checks, positives, variances, steps, added, gained = np.array(counts, float).T
    # A round that missed many more of today's rows than a later one would only widen the range.
    checks[added > (added + steps)[checks > 0].min()] = 0
    weights = checks / checks.sum()
    added, gained = weights @ added / n_unlabeled, weights @ gained / n_unlabeled
    alpha = float(np.clip(weights @ positives / n_unlabeled, 0, 1))
    # At best guess, new known positives are new rows, and other new rows are like the old.
    grown = added - gained
    guess = min(grown, grown * alpha / (1 - grown)) if grown > 0 else grown
    return Proportion(
        alpha,
        float(weights**2 @ variances / n_unlabeled**2),
        float((weights * steps).max() * heaviest / n_unlabeled),
        (-gained, guess, grown + added * (heaviest - 1)),
    )
