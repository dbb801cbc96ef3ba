"""The rows that the models learn from, and how much each counts."""

from typing import NamedTuple, Self

import numpy as np

from puprior.base.arrays import Floats, Ints, Mask
from puprior.base.sampling import draw_folds, numbered, subsample
from puprior.data.object import Data

MAX_ANSWERED, MAX_UNCHECKED = 2_000, 6_000
"""Set by hand, to bound the time. The first holds for known, found and cleared rows each."""
# Chosen on the everyday tables and the screening sets.
UNCHECKED_WORTH = 300
"""The unchecked rows together count as so many checked negatives."""
NEGATIVE_SHARE = 2.0
"""All negatives together weigh so many times the positives."""


class Lessons(NamedTuple):
    """Some ``rows`` of the data's ``n_rows``, in order, and what is known of them.

    ``strata`` has a number that the rows share which lie in the same ones of the data's blocks.
    """

    rows: Ints
    n_rows: int
    positive: Mask
    checked: Mask
    strata: Ints
    groups: Ints | None

    @classmethod
    def draw(cls, data: Data, outcomes: Floats, blocks: Mask, rng: np.random.Generator) -> Self:
        """All rows, or a sample of each kind that has too many."""
        checked = ~np.isnan(outcomes)
        kinds = data.labeled, outcomes == 1, outcomes == 0, ~(data.labeled | checked)
        caps = zip(kinds, (*[MAX_ANSWERED] * 3, MAX_UNCHECKED), strict=True)
        rows = np.concatenate([subsample(np.flatnonzero(kind), cap, rng) for kind, cap in caps])
        rows.sort()
        strata = np.unique(blocks[rows], axis=0, return_inverse=True)[1].ravel()
        groups = None if data.groups is None else numbered(data.groups[rows])
        positive = data.labeled[rows] | (outcomes[rows] == 1)
        return cls(rows, len(checked), positive, checked[rows], strata, groups)

    @property
    def unchecked(self) -> Mask:
        return ~(self.positive | self.checked)

    def folds(self, count: int, rng: np.random.Generator) -> Ints:
        """Each row's fold. Groups stay whole, and the positives are spread evenly."""
        return draw_folds(self.positive, count, rng, self.groups)

    def weights(self, among: Ints) -> Floats:
        """How much each of these rows counts, if all but the positives are taken for negatives.

        A positive counts 1. The unchecked rows stand in for negatives until checks outweigh them.
        Within each stratum the negatives are scaled to the positives. So no model learns that a
        block holds few positives, which may only be the work of the rule that labeled them.
        """
        positive, unchecked = self.positive[among], self.unchecked[among]
        strata, weak = self.strata[among], min(UNCHECKED_WORTH / max(unchecked.sum(), 1), 1)
        against = np.where(unchecked, weak, ~positive)
        scales = (np.bincount(strata, positive) + 1) / (np.bincount(strata, against) + 1)
        return positive + NEGATIVE_SHARE * against * scales[strata]
