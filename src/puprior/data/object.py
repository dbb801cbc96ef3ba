"""The data object. It imports little, so that a workflow's many short jobs start quickly."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from puprior.base.arrays import Floats, Ints, Mask, Matrix
from puprior.base.errors import Doubt
from puprior.base.sampling import numbered

if TYPE_CHECKING:
    import pandas as pd

    from puprior.data.causes import Block, Cause
    from puprior.data.columns.kinds import Used
    from puprior.data.encoder import Encoder


@dataclass(frozen=True, eq=False)
class Data:
    """The rows, ready to learn from. They hold no scores, true labels or data set name.

    Attributes
    ----------
    X : array or CSR matrix of shape (n_rows, n_features), or None
        The features. They may hold NaN. A large file's are a :class:`.StoredMatrix`, so take rows
        of them, or go through them in :func:`.blocks`.
    labeled : shape (n_rows,)
        True for the labeled positives.
    groups : shape (n_rows,), or None
        The rows that belong together, numbered from 0 up.
    kinds
        A number that equal rows share, once :func:`.with_found_groups` has run.
    levels : shape (n_rows, n_categories), or None
        The values of the categories that have many; see :class:`.Encoded`.
    weights : shape (n_rows,), or None
        How much the caller wants each row to count within its side.
    table
        The rows as the caller gave them, in which further columns can be looked up by name.
    causes, seeks_causes
        What the caller says that labeling depends on, and whether to search for that.
    index
        The caller's pandas index, if there was one.
    encoder
        What made ``X``. It knows the names of the features.
    withheld
        The caller's columns that hold the groups or the checks, and which no model may see.
    mends
        What was changed because it would have misled the estimate, in words for the user.
    blocks
        Sets of rows that hold next to no known positives; None until they have been looked for.
    roles
        Name, kind and a note for the columns that are not features, such as the label.
    """

    X: Matrix
    labeled: Mask
    groups: Ints | None = None
    kinds: Ints | None = None
    levels: Ints | None = None
    index: "pd.Index | None" = None
    encoder: "Encoder | None" = None
    withheld: Sequence[Any] = ()
    roles: Sequence[tuple[str, str, str]] = ()
    weights: Floats | None = None
    causes: "Sequence[Cause]" = ()
    seeks_causes: bool = False
    table: Any = None
    mends: tuple[Doubt, ...] = ()
    blocks: "Sequence[Block] | None" = None

    @property
    def names(self) -> tuple[str, ...]:
        """The name of each feature; empty for a plain matrix."""
        return self.encoder.names if self.encoder else ()

    @property
    def sources(self) -> tuple[str, ...]:
        """The caller's column that each feature came from; empty for a plain matrix."""
        return self.encoder.sources if self.encoder else ()

    @cached_property
    def spans(self) -> "list[tuple[Used, range]]":
        """Each of a table's used columns, with the positions of its features."""
        used = self.encoder.used if self.encoder else []
        ends = [0, *accumulate(len(column.features) for column in used)]
        return [*zip(used, map(range, ends, ends[1:]), strict=True)]

    def source_of(self, feature: int) -> "tuple[Used | None, range]":
        """The entry of ``spans`` that holds a feature. In a plain matrix, each stands alone."""
        alone = None, range(feature, feature + 1)
        return next((each for each in self.spans if feature in each[1]), alone)

    @property
    def treatments(self) -> list[tuple[str, str, str]]:
        """Name, kind and a note for each of the caller's columns."""
        return [*self.roles, *(self.encoder.treatments if self.encoder else [])]

    @cached_property
    def relative_weights(self) -> Floats:
        """The rows' weights over their mean among the unlabeled rows; 1 if there are none."""
        weights = np.ones(len(self.labeled)) if self.weights is None else self.weights
        return weights / weights[~self.labeled].mean()

    @cached_property
    def first_copies(self) -> Ints:
        """For each row, the first row that is the same record. See :mod:`.duplicates`."""
        from puprior.data.columns.kinds import Text  # which imports pandas
        from puprior.data.duplicates import first_copies

        if self.X is None:
            return np.arange(len(self.labeled))
        is_word = np.zeros(self.X.shape[1], bool)
        for column, features in self.spans:
            is_word[features] = isinstance(column, Text)
        return first_copies(self.X, self.kinds, is_word)

    def take(self, rows: Ints | Mask) -> Self:
        names = "X", "labeled", "kinds", "levels", "weights", "index"
        fields = {name: getattr(self, name) for name in names}
        taken = {name: value[rows] for name, value in fields.items() if value is not None}
        if self.groups is not None:
            taken["groups"] = numbered(self.groups[rows])
        return replace(
            self,
            table=None,
            blocks=None,
            causes=[cause.take(rows) for cause in self.causes],
            **taken,
        )

    @property
    def is_biased(self) -> bool:
        """Whether the caller wants biased labels allowed for."""
        return bool(self.causes) or self.seeks_causes
