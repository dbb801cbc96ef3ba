"""The kinds of column, each with what it learns from the fitted table and the features it gives.

Their fields are stored in model files, so they hold plain JSON values only.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from scipy import sparse

from puprior.base.arrays import Floats, Ints, Matrix, side_by_side
from puprior.data.columns.codes import count_codes
from puprior.data.columns.dates import read_dates_or_serials
from puprior.data.columns.notation import DESCRIPTIONS, Reading
from puprior.data.columns.numbers import read_numbers
from puprior.data.columns.vectors import read_vectors
from puprior.data.columns.words import count_words

# Set by hand. A category with more than FEW_LEVELS values gets features for its common ones only.
MAX_LEVELS = 100
FEW_LEVELS = 30
MIN_ROWS_PER_LEVEL = 5
MAX_WORDS = 20_000

# The models compute in single precision, which ends a little beyond these sizes.
_TINY, _HUGE, _LARGEST = 1e-30, 1e30, float(np.finfo(np.float32).max)


@dataclass(frozen=True)
class LeftOut:
    kind: ClassVar[str] = "left out"
    name: str
    note: str


@dataclass(frozen=True)
class Number:
    """One feature. ``convention`` says how the fitted file wrote its numbers, if it showed.

    The values are divided by ten to the ``power``, and with ``logarithmic`` then compressed.
    ``limits`` is False only in older models, which took cells such as <1.5 for missing.
    """

    kind: ClassVar[str] = "number"
    name: str
    unit: str = ""
    convention: str | None = None
    power: int = 0
    logarithmic: bool = False
    limits: bool = False

    def learn(self, readings: list[Reading], convention: str | None) -> Self:
        unit = next((reading.unit for reading in readings if reading.unit), "")
        learnt = replace(self, unit=unit, convention=convention, limits=True)
        sizes = np.abs(np.concatenate([reading.values for reading in readings]))
        sizes = sizes[sizes > 0]
        # Up to 2 % (set by hand) of extreme values are taken for mistakes or codes for "unknown".
        if ((sizes < _TINY) | (sizes > _HUGE)).sum() <= len(sizes) / 50:
            return learnt
        low, middle, high = np.log10(np.quantile(sizes, [0, 0.5, 1], method="lower")).astype(int)
        wide = bool(high - low > 15)  # more powers of ten than a double has digits
        return replace(learnt, power=int(max(low if wide else middle, -307)), logarithmic=wide)

    @property
    def features(self) -> list[str]:
        return [self.name]

    @property
    def note(self) -> str:
        scale = "on a log scale" if self.logarithmic else self.power and f"over 1e{self.power}"
        unit = self.unit and f"in {self.unit}"
        return _join(DESCRIPTIONS.get(self.convention or ""), unit, scale or None)

    def read(self, column: pd.Series, known: Reading | None = None) -> Reading:
        # More cells may be readable now that the column is known to hold numbers.
        reading = (
            known if known and not known.unreadable.any() else read_numbers(column, fitted=True)
        )
        beyond = np.abs(self.encode(reading.values)[:, 0]) > _LARGEST
        beyond |= reading.limits & (not self.limits)
        return reading.without(beyond) if beyond.any() else reading

    def encode(self, values: Floats) -> Matrix:
        if not (self.power or self.logarithmic):
            return values[:, None]
        with np.errstate(divide="ignore", over="ignore", invalid="ignore"):
            sizes = np.logaddexp(0, np.log(np.abs(values)) - self.power * np.log(10))
            scaled = np.sign(values) * sizes if self.logarithmic else values / 10.0**self.power
        return scaled[:, None]

    def decode(self, values: Any) -> Any:
        """The numbers that a feature's values stand for."""
        if not self.logarithmic:
            return values * 10.0**self.power
        with np.errstate(divide="ignore"):
            sizes = np.abs(values) + np.log(-np.expm1(-np.abs(values))) + self.power * np.log(10)
        return np.sign(values) * np.exp(sizes)


@dataclass(frozen=True)
class Date:
    """Days since ``origin`` and the weekday; also month and hour, if the fitted dates allow."""

    kind: ClassVar[str] = "date"
    unit: ClassVar[str] = ""
    name: str
    origin: float = 0.0
    parts: list[str] = field(default_factory=list)
    convention: str | None = None

    def learn(self, readings: list[Reading], convention: str | None) -> Self:
        by_file = [each.under(each.choose(each.shown, [convention])) for each in readings]
        days = np.concatenate(by_file)
        parts = ["day", "weekday"]
        if np.nanmax(days) - np.nanmin(days) > 365:
            parts.append("month")
        # If only one of two files has times of day, they would tell the files apart.
        if all((part % 1 > 0).any() for part in by_file):
            parts.append("hour")
        origin = float(np.floor(np.nanmin(days)))
        return replace(self, origin=origin, parts=parts, convention=convention)

    @property
    def features(self) -> list[str]:
        return [f"{self.name}: {part}" for part in self.parts]

    @property
    def note(self) -> str:
        return _join(DESCRIPTIONS.get(self.convention or ""), "as " + ", ".join(self.parts))

    def read(self, column: pd.Series, known: Reading | None = None) -> Reading:
        return known or read_dates_or_serials(column)

    def encode(self, days: Floats) -> Matrix:
        whole = np.floor(days)
        months = np.nan_to_num(whole).astype("datetime64[D]").astype("datetime64[M]").astype(int)
        parts = {
            "day": whole - self.origin,
            "weekday": (whole + 3) % 7,  # 1970 began on a Thursday; Monday is 0
            "month": np.where(np.isnan(days), np.nan, months % 12 + 1),
            "hour": np.round((days - whole) * 86_400) / 3600,
        }
        return np.column_stack([parts[part] for part in self.parts])


@dataclass(frozen=True)
class Category:
    """A 0/1 feature for each of ``levels``; other levels are 0 in all of them.

    A column with many levels also gives how common each one is, from ``counts``.
    """

    kind: ClassVar[str] = "category"
    name: str
    levels: list[str]
    counts: dict[str, int]

    @classmethod
    def learn(cls, name: str, cells: pd.Series) -> Self:
        counts = cells.value_counts().sort_index().sort_values(ascending=False, kind="stable")
        if len(counts) <= FEW_LEVELS:
            return cls(name, sorted(counts.index), {})
        common = counts[counts >= MIN_ROWS_PER_LEVEL].index[:MAX_LEVELS]
        return cls(name, sorted(common), {level: int(n) for level, n in counts[counts > 1].items()})

    @property
    def features(self) -> list[str]:
        names = [f"{self.name} = {level or '(missing)'}" for level in self.levels]
        return [*names, f"{self.name}: how common"] if self.counts else names

    @property
    def note(self) -> str:
        if self.counts:
            return f"the {len(self.levels)} most common values, and how common each value is"
        return f"{len(self.levels)} values"

    def encode(self, found: tuple[Ints, pd.Series]) -> Matrix:
        """The features of the cells that :func:`.level_codes` has ``found``."""
        codes, names = found
        places = pd.Index(self.levels, dtype=object).get_indexer(names.astype(object))
        rows = np.flatnonzero(places >= 0)
        shape = len(names), len(self.levels)
        marks = sparse.csr_matrix((np.ones(len(rows)), (rows, places[rows])), shape)
        if self.counts:
            common = np.log([self.counts.get(name, 1) for name in names.tolist()])
            marks = side_by_side([marks, common[:, None]])
        return marks[codes]

    def numbers(self, found: tuple[Ints, pd.Series]) -> Ints:
        """Each cell's position among ``counts``, or -1."""
        codes, names = found
        return self._counted.get_indexer(names.astype(object))[codes]

    @cached_property
    def _counted(self) -> pd.Index:
        return pd.Index(list(self.counts), dtype=object)


@dataclass(frozen=True)
class Text:
    """Tf-idf weights (sublinear, smoothed, unit length) of the words found in two rows or more."""

    kind: ClassVar[str] = "text"
    name: str
    words: list[str]
    idf: list[float]

    def learn(self, column: pd.Series) -> Self:
        counts, found = self.count(column)
        rows_with = pd.Series(counts.getnnz(axis=0), found).sort_index()
        rows_with = rows_with[rows_with > 1].sort_values(ascending=False, kind="stable")
        rows_with = rows_with[:MAX_WORDS].sort_index()
        idf = np.log((1 + len(column)) / (1 + rows_with)) + 1
        return replace(self, words=idf.index.tolist(), idf=idf.tolist())

    def count(self, column: pd.Series) -> tuple[Matrix, pd.Index]:
        return count_words(column, self.words)

    @property
    def features(self) -> list[str]:
        return [f"{self.name}: {word}" for word in self.words]

    @property
    def note(self) -> str:
        return f"tf-idf of {len(self.words):,} words"

    def encode(self, column: pd.Series) -> Matrix:
        X = self.count(column)[0]
        X.data = (1 + np.log(X.data)) * np.take(self.idf, X.indices)
        X.data /= np.sqrt(X.power(2) @ np.ones(len(self.words))).repeat(np.diff(X.indptr))
        return X


@dataclass(frozen=True)
class Codes(Text):
    """Lists such as E11.9|I10. They are weighed as text is, with each whole code for a word."""

    kind: ClassVar[str] = "codes"
    separators: str

    def count(self, column: pd.Series) -> tuple[Matrix, pd.Index]:
        return count_codes(column, self.separators, self.words)

    @property
    def note(self) -> str:
        return f"tf-idf of {len(self.words):,} codes"


@dataclass(frozen=True)
class Vector:
    """A feature for each of the ``size`` numbers in a cell, as of an embedding."""

    kind: ClassVar[str] = "vector"
    name: str
    size: int

    @property
    def features(self) -> list[str]:
        return [f"{self.name}: {at + 1}" for at in range(self.size)]

    @property
    def note(self) -> str:
        return f"{self.size:,} numbers"

    def encode(self, column: pd.Series) -> Matrix:
        return read_vectors(column, self.size)


Used = Number | Date | Category | Text | Codes | Vector
Column = Used | LeftOut
KINDS: dict[str, type[Column]] = {kind.kind: kind for kind in Column.__args__}


def _join(*notes: str | None) -> str:
    return "; ".join(note for note in notes if note)
