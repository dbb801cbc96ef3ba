"""The rate of labeling along a cause, as figures and in words."""

from collections.abc import Sequence

import numpy as np

from puprior.base.arrays import Floats, Mask
from puprior.base.sampling import evenly_spaced
from puprior.data.causes import Cause
from puprior.prior.share import Trend

# Set by hand.
RANGES, MOST_LEVELS = 5, 8
LEAST_RATIO = 1.5
"""Rates that differ less are called alike."""


def trend(cause: Cause, labeled: Mask, weights: Floats, alpha: float) -> Trend:
    """The rates in fifths of the positives along a number, or in a category's largest levels."""
    values, weights = cause.values[labeled], weights[labeled]
    positives = 1 + weights * alpha * (~labeled).sum() / weights.sum()
    present = ~np.isnan(values)
    if cause.levels or len(np.unique(values[present])) <= RANGES:
        ranges = np.unique(values, return_inverse=True)[1]
    else:
        ends = evenly_spaced(values[present], RANGES - 1, positives[present])
        ranges = np.where(present, ends.searchsorted(values), RANGES)
    sizes = np.bincount(ranges, positives)
    largest = np.sort(np.argsort(-sizes, kind="stable")[:MOST_LEVELS])
    shown = [ranges == number for number in largest if sizes[number]]
    return Trend(
        cause.title,
        tuple(cause.phrase(values[inside].min(), values[inside].max()) for inside in shown),
        tuple(float(inside.sum() / positives[inside].sum()) for inside in shown),
    )


def describe(trends: Sequence[Trend], blind: Sequence[str] = ()) -> str:
    """A clause for each cause, which compares its best and its worst labeled positives.

    ``blind`` has a phrase for each range without any labeled row.
    """
    clauses = [f"no positive with {', or '.join(blind[:3])} is known"] if blind else []
    among = "elsewhere the labeled rows" if blind else "the labeled rows"
    for title, ranges, rates in trends:
        most, least = np.argmax(rates), np.argmin(rates)
        ratio = rates[most] / rates[least]
        clauses.append(
            f"positives with {ranges[most]} are labeled about {ratio:,.0f} times as often as those "
            f"with {ranges[least]}"
            if ratio >= LEAST_RATIO
            else f"{among} show little dependence on {title}"
        )
    return "; ".join(clauses)
