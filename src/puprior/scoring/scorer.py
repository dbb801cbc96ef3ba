"""The scorer: it fits its models once, and keeps their out-of-sample scores for all to read.

Each part imports what it needs when it is asked for, since most of a workflow's jobs need none.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from puprior.base.arrays import Floats, Ints, fill_missing
from puprior.base.checks import check_seed
from puprior.base.parallel import thread_count
from puprior.base.stored import in_memory
from puprior.data.object import Data

if TYPE_CHECKING:
    from puprior.data.encoder import Encoder


@dataclass(eq=False)
class Scorer:
    """Scores of ``data``. The built-in models are imported and fitted when first asked for.

    Attributes
    ----------
    copies
        The fitted copies of the caller's classifier, if that made ``data.scores``.
    encoder
        What those copies need applied to new rows; None if they take rows as they are.
    finds_groups
        False ignores repeated rows, as the DistCurve paper's protocol does.
    """

    data: Data
    seed: int = 0
    n_jobs: int = 1
    copies: Sequence[Any] = ()
    encoder: "Encoder | None" = None
    finds_groups: bool = True
    device: str = "auto"

    @cached_property
    def group_columns(self) -> list[int]:
        """Which of the many-valued categories name groups, since labels follow them all or none."""
        levels, labeled = self.data.levels, self.data.labeled
        if levels is None or not self.finds_groups:
            return []
        from puprior.data.groups import labeled_together

        return [j for j, c in enumerate(levels.T) if labeled_together(c[c > 0], labeled[c > 0])]

    @cached_property
    def kinds(self) -> Ints:
        """Equal for rows with equal features."""
        from puprior.data.groups import row_kinds

        return row_kinds(self.data.X)

    @cached_property
    def groups(self) -> Ints | None:
        """The rows to hold out together: the caller's groups, and those that the rows betray."""
        data: Any = self.data
        groups = data.groups
        if data.X is None or not self.finds_groups:
            return groups
        from puprior.data.groups import joined, numbered, with_copies

        for column in self.group_columns:
            groups = joined(groups, numbered(data.levels[:, column] - 1))
        return with_copies(groups, self.kinds, data.labeled)

    @cached_property
    def scores(self) -> Floats:
        """One score a row: the caller's, or else the blend of the default models."""
        if self.data.scores is not None:
            return self.data.scores.mean(axis=1)
        from puprior.scoring.stack import stacked_scores

        data = self.data
        return stacked_scores(
            data.X, data.labeled, self.seed, self.n_jobs, self.groups, data.levels
        )

    @cached_property
    def transforms(self) -> tuple[Floats, Floats]:
        """The score of the paper's selected transform, and a column for each of its transforms."""
        if self.data.scores is not None:
            return self.scores, self.data.scores
        from puprior.baselines.transforms.paper import Sizes, score_all
        from puprior.baselines.transforms.selection import select

        X, labeled = fill_missing(in_memory(self.data.X, "This method")), self.data.labeled
        scores = score_all(
            X,
            labeled,
            sizes=Sizes(device=self.device),
            seed=self.seed,
            n_jobs=self.n_jobs,
            groups=self.groups,
        )
        best = select(scores, labeled, seed=self.seed, groups=self.groups)
        return scores[best], np.column_stack(list(scores.values()))


def fit_scorer(
    data: Data, random_state: Any, n_jobs: int | None, estimator: Any = None, X: Any = None
) -> Scorer:
    """Check the settings, and cross-fit ``estimator`` if there is one.

    It gets ``X``, the rows as the caller gave them, so that a pipeline can do its own encoding.
    If it refuses a table with categories, dates or text, it gets the encoded features.
    """
    scorer = Scorer(data, check_seed(random_state), thread_count(n_jobs))
    if estimator is None:
        return scorer
    from puprior.data.frames import without
    from puprior.scoring.own_model import cross_fit

    fit = partial(
        cross_fit, estimator, labeled=data.labeled, groups=scorer.groups, seed=scorer.seed
    )
    try:
        scorer.copies, scores = fit(without(X, data.group_names))
    except (ValueError, TypeError):
        if data.encoder is None or data.encoder.takes_arrays_:
            raise
        scorer.encoder = data.encoder
        scorer.copies, scores = fit(data.X)
    scorer.data = replace(data, scores=scores[:, None])
    return scorer
