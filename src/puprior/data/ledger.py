"""The ledger: every check of an unlabeled row, and how that row came to be checked."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from puprior.base.arrays import Floats, Ints, Mask


class Strata(NamedTuple):
    """How an audit drew its rows: the ranking was cut into stretches, and each gave one at random.

    Attributes
    ----------
    starts, sizes
        For each drawn row, its stretch's first rank and number of rows. So the row's chance of
        being drawn was one over that size.
    population, found
        How many rows could be drawn, and how many positives earlier checks had found.
    """

    starts: Ints
    sizes: Ints
    population: int
    found: int


class Draws(NamedTuple):
    """How a review chose its rows: it picked some by rank, and then drew others one by one.

    Attributes
    ----------
    turns, populations
        For each row: 0 if it was picked, or else its turn from 1; and how many rows had an equal
        chance in that turn.
    n_draws
        How many were drawn, which includes any whose lines have since been lost.
    bet
        How boldly the bound bets that a draw is negative. It is fixed before the draws.
    recall
        What the review was to prove, if anything.
    """

    turns: Ints
    populations: Ints
    n_draws: int
    bet: float
    recall: float | None


class Pile(NamedTuple):
    """The size of the data at some time."""

    n_rows: int
    n_known: int

    @classmethod
    def of(cls, labeled: Mask) -> Self:
        return cls(len(labeled), int(labeled.sum()))

    @property
    def n_unlabeled(self) -> int:
        return self.n_rows - self.n_known


class Round(NamedTuple):
    """Rows that were chosen together, by their positions in the data.

    Attributes
    ----------
    outcomes
        1, 0, or NaN if nobody has given one.
    strata, draws
        How an audit or a review chose the rows. Without either, that is not known.
    number, n_lines, pile
        The round's place among those that were planned, from 1; how many rows it had; and the
        data at that time. The caller's own checks have none of these.
    unsure
        The positions of those rows that someone has looked at, and could not decide.
    sources
        For a round that was read from sheets: the file and line of each outcome.
    """

    rows: Ints
    outcomes: Floats
    strata: Strata | None = None
    draws: Draws | None = None
    number: int = 0
    n_lines: int = 0
    pile: Pile | None = None
    unsure: Ints = np.zeros(0, int)
    sources: Sequence[str] = ()

    def as_picked(self) -> "Round":
        """The same answers, as those of rows that were not drawn at random."""
        return self._replace(strata=None, draws=None, n_lines=0)


@dataclass(frozen=True, eq=False)
class Ledger:
    """The rounds of checks, oldest first. It is false while it is empty."""

    rounds: tuple[Round, ...] = ()

    @classmethod
    def of(cls, outcomes: Floats) -> Self:
        """From an outcome or NaN for every row of the data."""
        rows = np.flatnonzero(~np.isnan(outcomes))
        return cls((Round(rows, outcomes[rows]),) if len(rows) else ())

    def __bool__(self) -> bool:
        return bool(self.rounds)

    def appended(self, *rounds: Round) -> "Ledger":
        return Ledger((*self.rounds, *rounds))

    def with_sheets(self, rounds: Sequence[Round]) -> "Ledger":
        """With rounds that were read from sheets, in place of any earlier reading of them."""
        numbers = {each.number for each in rounds}
        kept = [
            each.as_picked() if each.number in numbers else each
            for each in self.rounds
            if not (each.sources and each.number in numbers)
        ]
        return Ledger((*sorted([*rounds, *kept], key=lambda each: each.number),))

    @property
    def audits(self) -> list[tuple[Round, Strata]]:
        return [(each, each.strata) for each in self.rounds if each.strata]

    @property
    def reviews(self) -> list[tuple[Round, Draws]]:
        return [(each, each.draws) for each in self.rounds if each.draws]

    @property
    def audited_rows(self) -> Ints:
        return np.concatenate([np.zeros(0, int), *(each.rows for each, _ in self.audits)])

    @property
    def drawn_rows(self) -> Ints:
        """Those that audits and reviews drew at random."""
        drawn = (each.rows[draws.turns > 0] for each, draws in self.reviews)
        return np.concatenate([self.audited_rows, *drawn])

    @property
    def next_number(self) -> int:
        return 1 + max((each.number for each in self.rounds), default=0)

    def callers_own(self) -> "Ledger":
        return Ledger(tuple(each for each in self.rounds if not each.number))

    def answered(self, n_rows: int, outcome: int) -> Mask:
        """The rows to which someone has given this outcome."""
        given = np.zeros(n_rows, bool)
        for each in self.rounds:
            given[each.rows[each.outcomes == outcome]] = True
        return given

    def planned(self, n_rows: int) -> Mask:
        """The rows that an audit or a review chose."""
        chosen = np.zeros(n_rows, bool)
        for each in self.rounds:
            chosen[each.rows] |= each.number > 0
        return chosen

    def outcomes(self, n_rows: int) -> Floats:
        """Each row's outcome; NaN if it has none, or if its answers disagree."""
        yes, no = self.answered(n_rows, 1), self.answered(n_rows, 0)
        return np.where(yes == no, np.nan, yes)
