"""Ranges of a cause that hold no labeled row. The labels say nothing about positives there."""

from collections.abc import Sequence

import numpy as np

from puprior.base.arrays import Mask
from puprior.data.causes import Cause

# Set by hand.
LEAST_SHARE = 0.02
"""A range with fewer of the unlabeled rows is not reported."""
_SHOWN = 3


def blind_ranges(causes: Sequence[Cause], labeled: Mask) -> tuple[list[str], Mask]:
    """A phrase for each range that chance would not have left empty, and the rows in none."""
    phrases, known = [], np.ones(len(labeled), bool)
    for cause in causes:
        values = cause.values
        if cause.levels:
            ranges = values.astype(int)
        else:
            # Even numbers are the gaps between the labeled rows' values, and odd ones those values.
            seen = np.unique(values[labeled & ~np.isnan(values)])
            ranges = seen.searchsorted(values) + seen.searchsorted(values, "right")
            ranges[np.isnan(values)] = 2 * len(seen) + 1
        rows, labels = np.bincount(ranges), np.bincount(ranges, labeled)
        shares = rows / (~labeled).sum()
        # Evenly spread labels leave some range this empty in under one data set in 20.
        unlikely = shares * labeled.sum() > 2 * np.log(len(rows)) + 3
        for number in np.flatnonzero((labels == 0) & unlikely & (shares >= LEAST_SHARE)):
            inside = ranges == number
            phrases.append(cause.phrase(values[inside].min(), values[inside].max()))
            known &= ~inside
    return phrases, known


def nothing_known(phrases: list[str], share: float) -> str:
    others = len(phrases) - _SHOWN
    where = ", or ".join(phrases[:_SHOWN]) + (f" (or {others} more)" if others > 0 else "")
    return (
        f"No labeled row has {where}, so nothing is known about {share:.0%} of the unlabeled rows."
    )
