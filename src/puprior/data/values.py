"""Reading the fitted columns of one file, batch after batch, and checking them on the way."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from typing import Any

import pandas as pd

from puprior.base.arrays import Floats, Mask
from puprior.base.errors import InputError
from puprior.data.columns.cells import first_cell, leave_out, level_codes, warn
from puprior.data.columns.kinds import Category, Date, Number, Used
from puprior.data.columns.notation import Reading

Cells = Mapping[str, pd.Series]


class Values:
    """Reads the batches of one file. The first cells that it gets decide the file's notation.

    Unreadable cells are counted over all batches, and :meth:`finish` warns once for each column.
    """

    def __init__(self, columns: list[Used], assume: Collection[str]) -> None:
        self.columns, self.assume = columns, assume
        self.conventions: dict[str, str | None] = {}
        self.rows, self.faults, self.firsts = 0, Counter[str](), dict[str, str]()
        self.shown: dict[str, set[str]] = defaultdict(set)
        self.questions: dict[str, InputError] = {}

    def settle(
        self, cells: Cells, known: Mapping[str, Reading] | None = None
    ) -> dict[str, Reading]:
        """The readings of numbers and dates. Those of the first call choose the conventions.

        ``known`` has what was read in the same cells when the columns' kinds were guessed.
        """
        parsed = [column for column in self.columns if isinstance(column, Number | Date)]
        readings = {c.name: c.read(cells[c.name], (known or {}).get(c.name)) for c in parsed}
        if not self.conventions:
            # The fitted conventions hold, unless this file shows that it was written otherwise.
            changed = {name for c in parsed for name in readings[c.name].shown - {c.convention}}
            for column, reading in zip(parsed, readings.values(), strict=True):
                hints = reading.shown, self.assume, changed, [column.convention]
                self.conventions[column.name] = reading.choose(*hints)
        return readings

    def read(self, cells: Cells, known: Mapping[str, Reading] | None = None) -> dict[str, Any]:
        """What each column's ``encode`` takes."""
        readings, values = self.settle(cells, known), dict[str, Any](cells)
        self.rows += len(next(iter(cells.values())))
        for column in self.columns:
            if isinstance(column, Number | Date):
                values[column.name] = self._checked(column, readings[column.name])
            elif isinstance(column, Category):
                codes, names = values[column.name] = level_codes(cells[column.name])
                if not column.counts:
                    unseen = ~names.isin([*column.levels, ""]).to_numpy(bool)
                    self._note(column, cells[column.name], unseen[codes])
        return values

    def finish(self, is_fitted_file: bool) -> None:
        """Report the faults. In the fitted file, a category that the sample missed is not one."""
        for column in self.columns:
            name, count = column.name, self.faults[column.name]
            # Ask if the sample did not show the notation, and a later row contradicts the guess.
            trusted = {*self.shown[name], *self.assume}
            if (
                name in self.questions
                and self.shown[name]
                and self.conventions[name] not in trusted
            ):
                raise self.questions[name]
            if count and not (isinstance(column, Category) and is_fitted_file):
                effect = "none of its values" if isinstance(column, Category) else "missing"
                warn(f"{self._problem(column)} They count as {effect}.")

    def _checked(self, column: Number | Date, reading: Reading) -> Floats:
        name, cells = column.name, reading.cells
        if column.unit and reading.unit and reading.unit != column.unit:
            raise InputError(
                f"Column {name!r} is in {reading.unit!r} here and in {column.unit!r} in the "
                "other file. Convert both to one unit."
            )
        self._note(column, cells, unreadable := reading.unreadable)
        if (
            unreadable.any()
            and unreadable[reading.filled].all()
            and cells[unreadable].nunique() > 1
        ):
            raise InputError(f"{self._problem(column)} Correct the column, or {leave_out()}.")
        self.shown[name] |= reading.shown
        if name not in self.questions and reading.doubtful.any():
            self.questions[name] = reading.question()
            if self.conventions[name] is None:
                raise self.questions[name]
        return reading.under(self.conventions[name])

    def _note(self, column: Used, cells: pd.Series, faulty: Mask) -> None:
        if faulty.any():
            self.faults[column.name] += int(faulty.sum())
            self.firsts.setdefault(column.name, first_cell(cells, faulty))

    def _problem(self, column: Used) -> str:
        fault = f"cannot be read as a {column.kind}"
        fault = "hold a value that the fitted file lacks" if column.kind == "category" else fault
        return (
            f"Column {column.name!r}: {self.faults[column.name]:,} of {self.rows:,} cells {fault}, "
            f"first {self.firsts[column.name]}."
        )
