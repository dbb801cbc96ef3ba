"""What a method receives, and what it returns."""

from dataclasses import dataclass, field

import numpy as np

from puprior.base.arrays import Floats, Ints, Mask, Matrix
from puprior.base.sampling import effective_size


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
    """

    values: Matrix
    labeled: Mask
    seed: int = 0
    n_jobs: int = 1
    level: float = 0.9
    groups: Ints | None = None
    bias: tuple[int, ...] = ()
    weights: Floats | None = None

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
        weights = np.ones(len(self.labeled)) if self.weights is None else self.weights

        def thinned(side: Mask) -> Floats:
            scores, size = self.values[side], effective_size(side, self.groups, weights)
            order = np.argsort(scores)
            passed = np.cumsum(weights[side][order])
            steps = np.arange(1, size + 1) * passed[-1] / (size + 1)
            return scores[order[passed.searchsorted(steps, "right")]]

        return thinned(self.labeled), thinned(~self.labeled)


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
    """

    alpha: float
    interval: tuple[float, float] | None = None
    upper_bound: float | None = None
    scores: Floats | None = field(default=None, repr=False)
    curve: Floats | None = field(default=None, repr=False)
    warnings: tuple[str, ...] = ()
    purity: float = 1.0
