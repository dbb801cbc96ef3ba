"""The kinds of column, each with what it learns from the fitted table and the features it gives.

Their fields are stored in model files, so they hold plain JSON values only.
"""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

import numpy as np
import pandas as pd
from scipy import sparse

from puprior.base.arrays import Floats, Matrix
from puprior.tables.cells import tidy
from puprior.tables.dates import read_dates_or_serials
from puprior.tables.notation import DESCRIPTIONS, Reading
from puprior.tables.numbers import read_numbers

MAX_LEVELS = 100
FEW_LEVELS = 30
MIN_ROWS_PER_LEVEL = 5
MAX_WORDS = 20_000

UNSPACED_SCRIPTS = "[\u3040-\u30ff\u4e00-\u9fff]"
_WORD = rf"{UNSPACED_SCRIPTS}|\w\w+"


@dataclass(frozen=True)
class LeftOut:
    kind: ClassVar[str] = "left out"
    name: str
    note: str


@dataclass(frozen=True)
class Number:
    """One feature. ``convention`` says how the fitted file wrote its numbers, if it showed."""

    kind: ClassVar[str] = "number"
    name: str
    unit: str = ""
    convention: str | None = None

    def learn(self, readings: list[Reading], convention: str | None) -> Self:
        unit = next((reading.unit for reading in readings if reading.unit), "")
        return replace(self, unit=unit, convention=convention)

    @property
    def features(self) -> list[str]:
        return [self.name]

    @property
    def note(self) -> str:
        return _join(DESCRIPTIONS.get(self.convention or ""), self.unit and f"in {self.unit}")

    def read(self, column: pd.Series) -> Reading:
        return read_numbers(column)

    def encode(self, values: Floats) -> Matrix:
        return values[:, None]


@dataclass(frozen=True)
class Date:
    """Days since ``origin`` and the cycles that the fitted dates can show."""

    kind: ClassVar[str] = "date"
    unit: ClassVar[str] = ""
    name: str
    origin: float = 0.0
    parts: list[str] = field(default_factory=list)
    convention: str | None = None

    def learn(self, readings: list[Reading], convention: str | None) -> Self:
        by_file = [reading.under([convention]) for reading in readings]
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

    def read(self, column: pd.Series) -> Reading:
        return read_dates_or_serials(column)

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

    def encode(self, cells: pd.Series) -> Matrix:
        codes = pd.Index(self.levels, dtype=cells.dtype).get_indexer(cells)
        rows = np.flatnonzero(codes >= 0)
        shape = (len(cells), len(self.levels))
        block = sparse.csr_matrix((np.ones(len(rows)), (rows, codes[rows])), shape=shape)
        if not self.counts:
            return block
        common = np.log(cells.map(self.counts).to_numpy(float, na_value=1.0))
        return sparse.hstack([block, sparse.csr_matrix(common[:, None])], format="csr")


@dataclass(frozen=True)
class Text:
    """Tf-idf weights (sublinear, smoothed, unit length) of the words found in two rows or more."""

    kind: ClassVar[str] = "text"
    name: str
    words: list[str]
    idf: list[float]

    @classmethod
    def learn(cls, name: str, column: pd.Series) -> Self:
        rows_with: Counter[str] = Counter()
        for found in tidy(column).dropna().astype(object).str.findall(_WORD):
            rows_with.update(set(found))
        ranked = sorted(rows_with, key=lambda word: (-rows_with[word], word))
        words = sorted(word for word in ranked[:MAX_WORDS] if rows_with[word] > 1)
        idf = [float(np.log((1 + len(column)) / (1 + rows_with[word])) + 1) for word in words]
        return cls(name, words, idf)

    @property
    def features(self) -> list[str]:
        return [f"{self.name}: {word}" for word in self.words]

    @property
    def note(self) -> str:
        return f"tf-idf of {len(self.words):,} words"

    def encode(self, column: pd.Series) -> Matrix:
        # Imported here because it takes a second, and most tables have no text.
        from sklearn.feature_extraction.text import TfidfVectorizer

        vectorizer = TfidfVectorizer(
            vocabulary=self.words, token_pattern=_WORD, lowercase=False, sublinear_tf=True
        )
        vectorizer.idf_ = np.array(self.idf)
        return vectorizer.transform(tidy(column).fillna("").tolist())


Used = Number | Date | Category | Text
Column = Used | LeftOut
KINDS: dict[str, type[Column]] = {c.kind: c for c in (Number, Date, Category, Text, LeftOut)}


def _join(*notes: str | None) -> str:
    return "; ".join(note for note in notes if note)
