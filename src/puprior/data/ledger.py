"""The ledger: every check of an unlabeled row, and how that row came to be checked."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from puprior.base.arrays import Floats, Ints


class Strata(NamedTuple):
    """How rows were drawn: the ranking was cut into stretches, and each gave one row at random.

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


class Round(NamedTuple):
    """Rows that were picked together, by their positions in the data.

    An outcome is 1, 0, or NaN if nobody has given one. Without ``strata`` the caller picked the
    rows, in a way that is not known.
    """

    rows: Ints
    outcomes: Floats
    strata: Strata | None = None


@dataclass(frozen=True, eq=False)
class Ledger:
    """The rounds of checks, oldest first. It only ever grows, and is false while it is empty."""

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

    @property
    def draws(self) -> list[tuple[Ints, Strata]]:
        """The rows and strata of each round that was drawn at random."""
        return [(each.rows, each.strata) for each in self.rounds if each.strata]

    @property
    def drawn_rows(self) -> Ints:
        return np.concatenate([np.zeros(0, int), *(rows for rows, _ in self.draws)])

    def without_draws(self) -> "Ledger":
        return Ledger(tuple(each for each in self.rounds if not each.strata))

    def outcomes(self, n_rows: int) -> Floats:
        """Each row's latest outcome, or NaN."""
        latest = np.full(n_rows, np.nan)
        for rows, outcomes, _ in self.rounds:
            given = ~np.isnan(outcomes)
            latest[rows[given]] = outcomes[given]
        return latest
