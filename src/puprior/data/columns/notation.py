"""Cells that can be read in two ways, such as 1,234 and 01/02/2024, and what settles the doubt."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from puprior.base.arrays import Floats, Mask
from puprior.base.errors import InputError, advice
from puprior.data.columns.cells import first_cell

POINT, COMMA = "point", "comma"
DAY_FIRST, MONTH_FIRST = "day-first", "month-first"

DESCRIPTIONS = {COMMA: "decimal comma", DAY_FIRST: "day first", MONTH_FIRST: "month first"}


@dataclass(frozen=True, eq=False)
class Reading:
    """A column's values under each of two conventions.

    Attributes
    ----------
    options
        For each convention, one number per cell, or NaN where the cell cannot be read that way.
    filled
        True for the cells that are not missing.
    unit
        What stands beside the numbers, such as "$" or "kg".
    usual
        The convention to use if nothing decides. Set only where a wrong choice does no harm.
    limits
        True for the cells, such as <1.5, that give only a limit.
    needed
        A convention that some cell is known to need, although ``options`` do not show it.
    """

    cells: pd.Series
    options: dict[str, Floats]
    filled: Mask
    unit: str = ""
    usual: str | None = None
    limits: Mask | bool = False
    needed: str | None = None

    @cached_property
    def values(self) -> Floats:
        """Each cell's value under the first convention that can read it."""
        first, second = self.options.values()
        return first if first is second else np.where(np.isnan(first), second, first)

    @property
    def unreadable(self) -> Mask:
        return self.filled & np.isnan(self.values)

    @cached_property
    def shown(self) -> set[str]:
        """The conventions that some cell needs: 13/01/2024 shows that the day comes first."""
        if self.needed:
            return {self.needed}
        if len({*map(id, self.options.values())}) == 1:
            return set()
        read = ~np.isnan(self.values)
        pairs = zip(self.options, reversed(self.options.values()), strict=True)
        return {name for name, other in pairs if np.isnan(other[read]).any()}

    def choose(self, *hints: Collection[str | None]) -> str | None:
        """The convention named by the first of ``hints`` that names exactly one of ours."""
        for hint in (*hints, [self.usual]):
            named = [name for name in self.options if name in hint]
            if len(named) == 1:
                return named[0]
        return None

    @property
    def doubtful(self) -> Mask:
        """The cells that both conventions read, but as different values."""
        first, second = self.options.values()
        return np.zeros(len(first), bool) if first is second else np.abs(first - second) > 0

    def without(self, cells: Mask) -> Self:
        """With these cells unreadable."""
        options = {name: np.where(cells, np.nan, values) for name, values in self.options.items()}
        return replace(self, options=options)

    def under(self, convention: str | None) -> Floats:
        """The values, with doubtful cells read by this convention."""
        if convention is None or self.options[convention] is self.values:
            return self.values
        return np.where(np.isnan(self.options[convention]), self.values, self.options[convention])

    def settle(self, *hints: Collection[str | None]) -> Floats:
        """The values, by the convention that cells or ``hints`` show. Raises if none decides."""
        convention = self.choose(self.shown, *hints)
        if convention is None and self.doubtful.any():
            raise self.question()
        return self.under(convention)

    def question(self) -> InputError:
        flag = "--decimal" if POINT in self.options else "--dates"
        flags = " or ".join(f"{flag} {option}" for option in self.options)
        way_out = advice("Convert the column to numbers or dates first", f"Pass {flags}")
        return InputError(
            f"Column {self.cells.name!r} holds {first_cell(self.cells, self.doubtful)}, which can "
            f"be read in two ways. {way_out}."
        )
