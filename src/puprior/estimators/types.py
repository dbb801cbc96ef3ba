"""What a method receives, and what it returns."""

from dataclasses import dataclass, field

from puprior.base.arrays import Floats, Mask, Matrix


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
    """

    values: Matrix
    labeled: Mask
    seed: int = 0
    n_jobs: int = 1
    level: float = 0.9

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
        Upper confidence bound for ``alpha`` that holds however the classes overlap.
    scores
        Out-of-sample score of every row, labeled ones included; higher is more positive.
    curve
        The distance curve, one mean distance per step.
    warnings
        Reasons to doubt the answer, each with what to do.
    purity
        Share of true positives among the labeled rows.
    """

    alpha: float
    interval: tuple[float, float] | None = None
    upper_bound: float | None = None
    scores: Floats | None = field(default=None, repr=False)
    curve: Floats | None = field(default=None, repr=False)
    warnings: tuple[str, ...] = ()
    purity: float = 1.0
