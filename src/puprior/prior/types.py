"""What a method receives, and what it returns."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from puprior.base.arrays import Floats, Ints, Mask, Matrix
from puprior.base.sampling import effective_size, evenly_spaced
from puprior.prior.shared_work import Result, SharedWork


@dataclass(frozen=True)
class Sample:
    """Checked input for one method. It holds no true labels and no data set name.

    Attributes
    ----------
    values
        What the registry says that the method reads: a score per row, a matrix with a column per
        transform, or the features.
    labeled
        True for the labeled positives.
    level
        Coverage wanted of an interval or a bound.
    groups
        The number of each row's group, or None if each row stands alone.
    bias
        Positions of the features on which the caller says that labeling depends.
    weights
        How much each row counts within its side, or None if all count alike. Only the default
        method reads them.
    shared
        What other methods have computed from the same sample, if they run together.
    """

    values: Matrix
    labeled: Mask
    seed: int = 0
    n_jobs: int = 1
    level: float = 0.9
    groups: Ints | None = None
    bias: tuple[int, ...] = ()
    weights: Floats | None = None
    shared: SharedWork | None = None

    def once(self, key: Hashable, work: Callable[[], Result]) -> Result:
        """The result of ``work``, which another method may have done under the same key."""
        return self.shared.once(key, work) if self.shared else work()

    def take(self, rows: Ints | Mask) -> Self:
        arrays = {name: getattr(self, name) for name in ("values", "labeled", "groups", "weights")}
        taken: dict[str, Any] = {k: v[rows] for k, v in arrays.items() if v is not None}
        return replace(self, shared=None, **taken)

    @property
    def positives(self) -> Matrix:
        return self.values[self.labeled]

    @property
    def unlabeled(self) -> Matrix:
        return self.values[~self.labeled]

    @property
    def n_labeled(self) -> int:
        return int(self.labeled.sum())

    @property
    def n_unlabeled(self) -> int:
        return len(self.labeled) - self.n_labeled

    def independent_scores(self) -> tuple[Floats, Floats]:
        """The labeled and the unlabeled scores, each cut down to as many as its groups are worth.

        They are evenly spaced in weighted rank, so they keep the shape of the whole. An interval
        or a bound that is computed from them counts groups, and not rows.
        """

        def thinned(side: Mask) -> Floats:
            size = effective_size(side, self.groups, self.weights)
            weights = None if self.weights is None else self.weights[side]
            return evenly_spaced(self.values[side], size, weights)

        return thinned(self.labeled), thinned(~self.labeled)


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


@dataclass(frozen=True, eq=False)
class Finding:
    """A method's answer.

    Attributes
    ----------
    alpha
        Share of positives among the unlabeled rows.
    interval
        Lower and upper end of an interval for ``alpha``.
    upper_bound
        Upper confidence bound for ``alpha``. It assumes random labels, but nothing about overlap.
    scores
        Out-of-sample score of every row, labeled ones included; higher is more positive.
    curve
        The distance curve, one mean distance per step.
    warnings
        Reasons to doubt the answer, each with what to do.
    purity
        Share of true positives among the labeled rows.
    bias, weights
        The bias that ``alpha`` and ``scores`` allow for, and weights that make the labeled rows a
        random sample of the hidden positives. Unlabeled rows weigh 1.
    bias_check
        What the test of random labeling found, beyond any causes that the caller named.
    """

    alpha: float
    interval: tuple[float, float] | None = None
    upper_bound: float | None = None
    scores: Floats | None = field(default=None, repr=False)
    curve: Floats | None = field(default=None, repr=False)
    warnings: tuple[str, ...] = ()
    purity: float = 1.0
    bias: Bias | None = None
    weights: Floats | None = field(default=None, repr=False)
    bias_check: Bias | None = None
