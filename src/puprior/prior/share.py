"""The share of positives among the unlabeled rows, and all that goes with that answer."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self

from puprior.base.arrays import Floats
from puprior.base.errors import Doubt, EstimateWarning

# Set by hand.
TIGHT, WIDEST_TIGHT = 1.5, 0.2
"""A tight interval's ends are within this factor of ``alpha``, and at most this far apart."""


class Trend(NamedTuple):
    """The share of the positives that are labeled, in each of some ranges of one cause."""

    title: str
    ranges: tuple[str, ...]
    rates: tuple[float, ...]


@dataclass(frozen=True)
class Bias:
    """A way in which the labeled rows differ from the other positives, and what follows from it.

    Attributes
    ----------
    columns
        The columns that labeling follows, by name or by position. Empty if it follows no column
        in particular, but how plainly positive a row is.
    alpha, interval
        The share of positives among the unlabeled rows, if this bias is allowed for.
    description
        The bias in plain words.
    trends
        The rate of labeling along each cause.
    unknown_share
        Share of the unlabeled rows that lie in a range without any labeled row. ``alpha`` counts
        no positive among them.
    """

    columns: tuple[str | int, ...]
    alpha: float
    interval: tuple[float, float]
    description: str
    trends: tuple[Trend, ...] = field(default=(), repr=False)
    unknown_share: float = 0.0

    def to_dict(self) -> dict[str, Any]:
        """Every field, as plain values ready for JSON."""
        rates = [dict(zip(trend.ranges, trend.rates, strict=True)) for trend in self.trends]
        lists = {"columns": [*self.columns], "interval": [*self.interval], "trends": rates}
        return vars(self) | lists


@dataclass(frozen=True)
class Audit:
    """What an audit found, beside the estimate that was made without it.

    ``contradicted`` is True if the two intervals have no share in common. For a review, the
    counts are of the rows that it drew at random.
    """

    n_checked: int
    n_positive: int
    first_alpha: float
    first_interval: tuple[float, float]
    contradicted: bool
    rounds: int

    def to_dict(self) -> dict[str, Any]:
        """Every field, as plain values ready for JSON."""
        return vars(self) | {"first_interval": [*self.first_interval]}


@dataclass(frozen=True, eq=False)
class Share:
    """An answer. A method sets ``alpha`` and whatever else it has, and the pipeline the rest.

    Attributes
    ----------
    rests_on
        The known positives alone; a prior that the caller gave; either of those, corrected by
        checked rows; an audit's random sample; or a review's finds, and its bound on the rest.
    make_curve
        Gives the distance curve. The default method does not read that, so it is made on demand.
    if_random
        If the range was widened for labels that may not be random: the answer without that.
    scenarios
        If checks have changed the answer: equally likely shares, rising.
    from_labels
        If checks have changed the answer: what it was without any.

    The other fields are described in :class:`puprior.Estimate`.
    """

    alpha: float
    interval: tuple[float, float] | None = None
    upper_bound: float | None = None
    level: float = 0.9
    purity: float = 1.0
    rests_on: Literal["labels", "given", "checks", "sample", "review"] = "labels"
    doubts: tuple[Doubt, ...] = ()
    make_curve: Callable[[], Floats] | None = field(default=None, repr=False)
    bias: Bias | None = None
    bias_check: Bias | None = None
    audit: Audit | None = None
    if_random: "Share | None" = field(default=None, repr=False)
    scenarios: Floats | None = field(default=None, repr=False)
    from_labels: "Share | None" = field(default=None, repr=False)

    @cached_property
    def curve(self) -> Floats | None:
        return self.make_curve() if self.make_curve else None

    @property
    def ends(self) -> tuple[float, float]:
        """The interval, or ``alpha`` twice if there is none."""
        return self.interval or (self.alpha, self.alpha)

    @property
    def bound(self) -> float:
        """The upper bound, or 1 if there is none."""
        return 1.0 if self.upper_bound is None else self.upper_bound

    @property
    def is_tight(self) -> bool:
        """Whether ``alpha`` can be quoted without its interval."""
        low, high = self.interval or (0, 1)
        return self.alpha / TIGHT <= low and high <= min(self.alpha * TIGHT, low + WIDEST_TIGHT)

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(doubt.message for doubt in self.doubts)

    def doubted(self, *doubts: Doubt) -> Self:
        return replace(self, doubts=(*self.doubts, *doubts))

    def warn(self, stacklevel: int) -> None:
        """Raise the doubts as Python warnings; ``stacklevel`` counts from the caller."""
        for message in self.warnings:
            warnings.warn(message, EstimateWarning, stacklevel=stacklevel + 1)
