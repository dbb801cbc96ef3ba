"""A guess at the positives that a review has yet to find, from how its finds have thinned out.

Down the ranking, the rate of positives is taken to fall as a power of the rank. Picked rows show
the rate where they stood, and drawn rows its mean over all that was left. The guess steers the
review and is shown as a guess. No bound rests on it.
"""

from typing import NamedTuple, Self

import numpy as np
from scipy.special import exprel, gammaincinv, softmax

from puprior.base.arrays import Floats, Ints
from puprior.base.sampling import evenly_spaced
from puprior.data.ledger import Ledger

# Chosen on the screening sets and the everyday tables, with seed 0.
POWERS, USUAL_POWER, POWER_SPREAD = np.geomspace(0.2, 6, 30), 1.5, 0.6
"""The powers that are tried, and the median and the log spread of the belief in them."""
RECENCY = 1.5
"""A round counts by this power of its rank over the present one, as the curve fits only locally."""
PRIOR_HITS = 0.5
SCENARIOS = 40
_SCATTERED = (np.arange(SCENARIOS) * 17 % SCENARIOS + 0.5) / SCENARIOS


class Tail(NamedTuple):
    """Equally likely scenarios for the rows that no sheet has had yet.

    Attributes
    ----------
    rates, powers
        Of each scenario: the rate at the top of those rows, and the power by which it falls.
    depth
        The rank of that top, counted in rows of the present density: draws thin them out.
    """

    rates: Floats
    powers: Floats
    depth: float

    @classmethod
    def of(cls, ledger: Ledger, outcomes: Floats) -> Self | None:
        """None until a review has an outcome."""
        seen, depth, density, stretches = np.zeros(len(outcomes), bool), 0.0, 1.0, []
        for each, draws in ledger.reviews:
            new, drawn = ~seen[each.rows], draws.turns > 0
            seen[each.rows], y = True, outcomes[each.rows]
            depth = depth or len(y) / 2  # the power law is cut off before its pole
            start, depth = depth, depth + (new & ~drawn).sum() / density
            stretches.append([start, depth, depth, *_tally(y[new & ~drawn])])
            if drawn.any():
                population = draws.populations.max()
                stretches.append([depth, depth + population / density, depth, *_tally(y[drawn])])
                density *= 1 - drawn.sum() / (population + 1)
        if not (stretches := [each for each in stretches if each[3]]):
            return None
        starts, ends, depths, checks, hits = np.array(stretches).T
        means = _mean_rate(starts / depth, ends / depth, POWERS[:, None])
        weights = (depths / depth) ** RECENCY
        shape, exposure = PRIOR_HITS + weights @ hits, means @ (weights * checks)
        fit = np.log(means) @ (weights * hits) - shape * np.log(exposure)
        belief = softmax(fit - np.log(POWERS / USUAL_POWER) ** 2 / (2 * POWER_SPREAD**2))
        at = evenly_spaced(np.arange(len(POWERS)), SCENARIOS, belief)
        rates = np.minimum(gammaincinv(shape, _SCATTERED) / exposure[at], 1)
        return cls(rates, POWERS[at], depth * density)

    def finds(self, top: Ints | int) -> Floats:
        """Among so many of the best rows left; shape (n_scenarios, len(top))."""
        ends = 1 + np.atleast_1d(top) / self.depth
        return self.rates[:, None] * top * _mean_rate(1.0, ends, self.powers[:, None])


def _tally(outcomes: Floats) -> tuple[int, float]:
    return int((~np.isnan(outcomes)).sum()), float(np.nansum(outcomes))


def _mean_rate(start: Floats | float, end: Floats, power: Floats) -> Floats:
    """The mean of rank ** -power from ``start`` to ``end``."""
    span = np.log(end / start)
    return start**-power * exprel((1 - power) * span) / exprel(span)
