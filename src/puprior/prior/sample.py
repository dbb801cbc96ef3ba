"""What a method receives."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any, Self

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
        """The labeled and the unlabeled scores, each thinned to its effective sample size.

        They are evenly spaced in weighted rank, so they keep the shape of the whole. An interval
        or a bound that is computed from them counts groups, and not rows.
        """

        def thinned(side: Mask) -> Floats:
            size = effective_size(side, self.groups, self.weights)
            weights = None if self.weights is None else self.weights[side]
            return evenly_spaced(self.values[side], size, weights)

        return thinned(self.labeled), thinned(~self.labeled)
