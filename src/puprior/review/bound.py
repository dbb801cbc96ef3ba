"""How many positives the pile holds at most: a bound that holds at every look.

Suppose that it holds m. That gives each random draw a chance p of being positive. We start with a
wealth of 1 and bet against it: a draw with the outcome y multiplies the wealth by
(1 - c y) / (1 - c p), for a c below 1 that is fixed beforehand. If m is right the bet is fair, so
by Ville's inequality the wealth ever reaches 1 / risk with a chance of at most the risk. Each m
whose wealth has reached that is ruled out (Shekhar et al., "Risk-limiting financial audits via
weighted sampling without replacement", 2023). Rows that are picked by rank make no bet.

Whatever is not known goes against us, so the wealth is never above that of the fair bet. A draw
without an outcome counts as positive. And p is worked out as if every row that could not be drawn
were positive, unless it has proved negative. That covers undecided rows, and rows added later.
"""

from bisect import bisect_left
from typing import NamedTuple, Self

import numpy as np

from puprior.base.arrays import Floats, Ints, Mask
from puprior.data.ledger import Draws, Ledger, Pile, Round, Strata
from puprior.data.object import Data
from puprior.review.answers import copies_in

# Set by hand. A round splits the wealth between several values of c. What it puts on 0 is safe.
REVIEW_SAFE = 0.005
"""So lost lines cannot ruin a review."""
AUDIT_STAKES, AUDIT_BETS = (0.7, 0.1, 0.1, 0.1), (0, 0.2, 0.5, 0.9)
"""An audit may come while many positives are left, and then loses most of what it stakes."""


class Evidence(NamedTuple):
    """The bets in their order. A step is one draw of a review, or all draws of an audit.

    Attributes
    ----------
    rounds
        Each step's round, as its position in the ledger.
    draws, hits
        How many rows the step drew, and how many of them may be positive.
    outside, spread
        If the pile holds m positives, a draw's chance is at least (m - outside) / spread.
    stakes, bets : shape (n_steps, 4)
        How the step's round splits the wealth, and the c of each part.
    """

    rounds: Ints
    draws: Floats
    hits: Floats
    outside: Floats
    spread: Floats
    stakes: Floats
    bets: Floats

    @classmethod
    def of(cls, data: Data, ledger: Ledger, outcomes: Floats) -> Self:
        is_negative, now, n_steps = outcomes == 0, Pile.of(data.labeled), 0
        # The first step in which each row could no longer be drawn.
        gone, parts = np.full(now.n_rows, np.inf), [np.zeros((0, 14))]
        for index, each in enumerate(ledger.rounds):
            turns = each.draws.turns if each.draws else bool(each.strata)
            np.minimum.at(gone, each.rows, n_steps + turns)
            steps = _steps(each, is_negative[each.rows])
            known = np.tile([index, (each.pile or now).n_unlabeled], (len(steps), 1))
            parts.append(np.c_[known, steps])
            n_steps += len(steps)
        copies = copies_in(data, ledger)
        earliest = gone.copy()
        np.minimum.at(earliest, copies, gone)
        gone = np.where(data.labeled, gone, earliest[copies])

        table = np.vstack(parts)
        rounds, unlabeled, draws, hits, populations, spread = table[:, :6].T
        cleared, others = (
            np.sort(gone[side & (gone < np.inf)]).searchsorted(np.arange(n_steps), "right")
            for side in (is_negative, ~is_negative)
        )
        # An answer that came in late may be of a row that could still be drawn. So no more rows
        # count as cleared than there was room for.
        outside = (
            now.n_unlabeled - populations - np.minimum(cleared, unlabeled - populations - others)
        )
        return cls(rounds.astype(int), draws, hits, outside, spread, table[:, 6:10], table[:, 10:])

    def until(self, n_rounds: int) -> "Evidence":
        """That of the ledger's first rounds."""
        return Evidence._make(field[self.rounds < n_rounds] for field in self)

    def log_wealth(self, total: float) -> Floats:
        """At the start and after each step, if the pile holds ``total`` positives."""
        if not len(self.rounds):
            return np.zeros(1)
        chances = np.clip((total - self.outside) / self.spread, 0, 1)[:, None]
        gains = self.hits[:, None] * np.log1p(-self.bets)
        gains -= self.draws[:, None] * np.log1p(-self.bets * chances)
        sums, firsts = gains.cumsum(axis=0), self.rounds.searchsorted(self.rounds)
        with np.errstate(divide="ignore"):
            parts = sums - (sums - gains)[firsts] + np.log(self.stakes)
        in_round = np.logaddexp.reduce(parts, axis=1)
        banked = np.r_[0, np.cumsum(in_round * np.r_[np.diff(self.rounds) > 0, True])]
        return np.r_[0, banked[firsts] + in_round]

    def most(self, found: int, n_open: int, level: float) -> int:
        """The highest total that is not ruled out, with so many found and so many undecided."""
        totals, enough = range(found, found + n_open + 1), -np.log1p(-level)
        kept = bisect_left(totals, True, key=lambda m: self.log_wealth(m).max() >= enough)
        # If more have been found than an earlier look allowed, only the present wealth counts.
        kept = kept or bisect_left(totals, True, key=lambda m: self.log_wealth(m)[-1] >= enough)
        return totals[kept - 1]


def _steps(each: Round, is_negative: Mask) -> Floats:
    """A line for each step: its draws, hits, population and spread, then stakes and bets."""
    if each.strata:
        return _audit_step(each.strata, is_negative)
    return _review_steps(each.draws, is_negative) if each.draws else np.zeros((0, 12))


def _review_steps(draws: Draws, is_negative: Mask) -> Floats:
    # A draw whose line is lost stays a hit, at a chance of 0.
    line = [1, 1, 0, np.inf, REVIEW_SAFE, 1 - REVIEW_SAFE, 0, 0, 0, draws.bet, 0, 0]
    steps, drawn = np.tile(line, (draws.n_draws, 1)), draws.turns > 0
    steps[draws.turns[drawn] - 1, 1:4] = np.c_[~is_negative, draws.populations, draws.populations][
        drawn
    ]
    return steps


def _audit_step(strata: Strata, is_negative: Mask) -> Floats:
    """The strata's chances add up to at least the positives over the widest stratum's size.

    Equal chances would give the least wealth, so those are taken.
    """
    n_draws, hits = len(strata.sizes), (~is_negative).sum()
    spread = n_draws * strata.sizes.max()
    if lost := strata.population - strata.sizes.sum():
        hits, spread = hits + lost, np.inf
    return np.array([[n_draws, hits, strata.population, spread, *AUDIT_STAKES, *AUDIT_BETS]], float)
