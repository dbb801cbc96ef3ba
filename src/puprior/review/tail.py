"""A guess at the positives that a review has yet to find, from how its finds have thinned out.

The classes' scores are taken to be normal, so that the log of the rate of positives falls in a
straight line with the normal quantile of the rank. Picked rows show the rate where they stood, and
drawn rows its mean over all that was left. The guess steers the review. No bound rests on it.
"""

from typing import NamedTuple, Self

import numpy as np
from scipy.special import gammaincinv, ndtr, ndtri, softmax

from puprior.base.arrays import Floats, Ints
from puprior.base.sampling import evenly_spaced
from puprior.data.ledger import Ledger

# Chosen on the screening sets and the everyday tables, with seed 0.
SLOPES, USUAL_SLOPE, SLOPE_SPREAD = np.geomspace(0.2, 7, 40), 2.5, 0.5
"""The slopes that are tried, and the median and the log spread of the belief in them."""
RECENCY = 2.5
"""A round counts by this power of its rank over the present one, as the line fits only locally."""
PRIOR_HITS = 0.25
SCENARIOS = 24
_SCATTERED = (np.arange(SCENARIOS) * 7 % SCENARIOS + 0.5) / SCENARIOS


class Tail(NamedTuple):
    """Equally likely scenarios for the rows that no sheet has had yet.

    Attributes
    ----------
    rates, slopes
        Of each scenario: the mean rate of positives among those rows, and how steeply it falls.
    depth
        The share of the ranking that picks have gone through. Draws only thin out the rest.
    n_rows
        How many such rows there are.
    """

    rates: Floats
    slopes: Floats
    depth: float
    n_rows: int

    @classmethod
    def of(cls, ledger: Ledger, outcomes: Floats, n_rows: int) -> Self | None:
        """None until a review has an outcome."""
        seen, depth, stretches = np.zeros(len(outcomes), bool), 0.0, []
        left = n_rows + 1 + len({row for each, _ in ledger.reviews for row in each.rows.tolist()})
        for each, draws in ledger.reviews:
            new, drawn = ~seen[each.rows], draws.turns > 0
            seen[each.rows], y = True, outcomes[each.rows]
            start, depth = depth, depth + (1 - depth) * (new & ~drawn).sum() / left
            left -= new.sum()
            stretches += [[start, depth, depth, *_tally(y[new & ~drawn])]]
            stretches += [[depth, 1, depth, *_tally(y[drawn])]]
        if not (stretches := [each for each in stretches if each[3]]):
            return None
        starts, ends, depths, checks, hits = np.array(stretches).T
        means = _part(starts, ends, SLOPES[:, None]) / (ends - starts)
        weights = ((depths + 1e-9) / (depth + 1e-9)) ** RECENCY
        shape, exposure = PRIOR_HITS + weights @ hits, means @ (weights * checks)
        fit = np.log(means) @ (weights * hits) - (shape - PRIOR_HITS) * np.log(exposure)
        belief = softmax(fit - np.log(SLOPES / USUAL_SLOPE) ** 2 / (2 * SLOPE_SPREAD**2))
        at = evenly_spaced(np.arange(len(SLOPES)), SCENARIOS, belief)
        scales = gammaincinv(shape, _SCATTERED) / exposure[at]
        rates = np.minimum(scales * _part(depth, 1.0, SLOPES[at]) / (1 - depth), 1)
        return cls(rates, SLOPES[at], depth, n_rows)

    @property
    def left(self) -> Floats:
        """The positives among those rows, in each scenario."""
        return self.rates * self.n_rows

    def finds(self, top: Ints) -> Floats:
        """Among so many of the best of them; shape (n_scenarios, len(top))."""
        ends, slopes = (
            self.depth + (1 - self.depth) * top / max(self.n_rows, 1),
            self.slopes[:, None],
        )
        parts = _part(self.depth, np.minimum(ends, 1), slopes) / _part(self.depth, 1.0, slopes)
        return np.minimum(self.left[:, None] * parts, top)


def _tally(outcomes: Floats) -> tuple[int, float]:
    return int((~np.isnan(outcomes)).sum()), float(np.nansum(outcomes))


def _part(start: Floats | float, end: Floats | float, slope: Floats) -> Floats:
    """The share of the positives that rank between two shares of all rows."""
    return ndtr(-ndtri(start) - slope) - ndtr(-ndtri(end) - slope) + 1e-300
