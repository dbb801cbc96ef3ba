"""The shortest way to prove a recall: how long to pick, when to draw, and how boldly to bet.

A review picks the best rows for as long as a find makes the proof shorter by more than it costs.
From then on it draws at random, and returns to picking if the draws show that more are left.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from puprior.base.arrays import Floats, Ints
from puprior.review.bound import Evidence
from puprior.review.tail import Tail

# Chosen on the screening sets and the everyday tables, with seed 0.
EFFICIENCY = 0.8
"""The share of the best possible evidence that the bets are expected to earn."""
HOPE, BET_HOPE = 0.5, 0.75
"""The switch and the bet count on only these shares of the forecast positives. Draws soon correct
too much hope, while picks that find nothing are lost."""
BETS = 0.3, 0.99
"""The least and the boldest bet."""
_FRACTIONS = np.r_[0, np.geomspace(1e-4, 0.1, 20), np.linspace(0.12, 0.99, 40)]


class Goal(NamedTuple):
    """What is to be proven; and the positives known and found, and the rows that stay undecided."""

    recall: float
    level: float
    known: int
    found: int
    stuck: int

    def too_many(self, finds: Floats) -> Floats:
        """The total of hidden positives to rule out, once there are so many more finds."""
        return (self.known + self.found + finds) / self.recall - self.known + 0.5


class Course(NamedTuple):
    """So many picks, and then draws with this bet. That should take so many checks in all."""

    picks: int
    bet: float
    checks: int


def shortest_course(tail: Tail, goal: Goal, evidence: Evidence) -> Course:
    picks = np.unique(np.r_[0, np.geomspace(1, tail.n_rows + 1, 30) - 1].round().astype(int))
    hoped = _checks(tail._replace(rates=HOPE * tail.rates), picks, goal, evidence).mean(axis=0)
    # Kelly's bet: one less the ratio of the positives expected to those that are to be ruled out.
    left = BET_HOPE * tail.left.mean()
    ruled_out = goal.too_many(left / 2) - goal.found - goal.stuck
    bet = round(float(np.clip(1 - left / max(ruled_out, 1e-9), *BETS)), 2)
    checks = _checks(tail, picks, goal, evidence).mean(axis=0).min()
    return Course(int(picks[hoped.argmin()]), bet, int(np.ceil(checks)))


def _checks(tail: Tail, picks: Ints, goal: Goal, evidence: Evidence) -> Floats:
    """Until the proof, in each scenario and after each number of picks."""
    # The third axis is the fraction of the other rows that is drawn.
    picked = tail.finds(picks)[..., None]
    rest = (tail.left[:, None, None] - picked).clip(0)
    hits = rest * _FRACTIONS
    total = goal.too_many(picked + hits)
    null = np.maximum(total - goal.found - goal.stuck - picked, rest)
    # The best bets earn the ratio of the chances of those hits under the two numbers.
    earned = _log_ways(rest, hits) - _log_ways(null, hits) - (null - rest) * np.log1p(-_FRACTIONS)
    some = np.linspace(total.min(), total.max(), 6)
    wealth = np.interp(total, some, [evidence.log_wealth(each)[-1] for each in some])
    enough = wealth + EFFICIENCY * earned >= -np.log1p(-goal.level)
    drawn = np.where(enough.any(axis=2), _FRACTIONS[enough.argmax(axis=2)], 1)
    return picks + drawn * (tail.n_rows - picks)


def _log_ways(total: Floats, taken: Floats) -> Floats:
    return gammaln(total + 1) - gammaln(total - taken + 1)
