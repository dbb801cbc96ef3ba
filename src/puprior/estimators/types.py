"""What a method receives, what it returns, and what the caller gets."""

from dataclasses import dataclass, field
from typing import Any

from puprior.base import priors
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
    names
        The features' names, if the caller gave any.
    """

    values: Matrix
    labeled: Mask
    seed: int = 0
    n_jobs: int = 1
    level: float = 0.9
    names: tuple[str, ...] | None = None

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
    """

    alpha: float
    interval: tuple[float, float] | None = None
    upper_bound: float | None = None
    scores: Floats | None = field(default=None, repr=False)
    curve: Floats | None = field(default=None, repr=False)
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, kw_only=True)
class Estimate(Finding):
    """The result of ``estimate_prior``: a :class:`Finding` and what it was found from.

    Attributes
    ----------
    labeled
        True for the labeled rows of ``scores``.
    auc_pu
        AUC of ``scores`` for labeled against unlabeled rows.
    level
        Coverage of ``interval`` and ``upper_bound``.
    purity
        Share of true positives among the labeled rows: 1 unless estimated with ``noisy=True``.
    """

    method: str
    n_labeled: int
    n_unlabeled: int
    labeled: Mask | None = field(default=None, repr=False)
    auc_pu: float | None = None
    level: float = 0.9
    purity: float = 1.0

    @property
    def pooled_prior(self) -> float:
        """Share of positives among all rows, labeled and unlabeled."""
        return priors.pooled_prior(self.alpha, self.n_labeled, self.n_unlabeled, self.purity)

    @property
    def label_frequency(self) -> float:
        """Share of all positives that are labeled."""
        return priors.label_frequency(self.alpha, self.n_labeled, self.n_unlabeled, self.purity)

    def to_dict(self) -> dict[str, Any]:
        """Every field but the arrays, as plain values ready for JSON."""
        return {
            "method": self.method,
            "alpha": self.alpha,
            "interval": self.interval and list(self.interval),
            "upper_bound": self.upper_bound,
            "level": self.level,
            "pooled_prior": self.pooled_prior,
            "label_frequency": self.label_frequency,
            "purity": self.purity,
            "auc_pu": self.auc_pu,
            "n_labeled": self.n_labeled,
            "n_unlabeled": self.n_unlabeled,
            "warnings": list(self.warnings),
        }
