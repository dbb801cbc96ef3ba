"""The scorer: it fits its models once, and keeps their out-of-sample scores for all to read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from puprior.base.arrays import Floats, fill_missing
from puprior.base.checks import check_seed
from puprior.base.parallel import thread_count
from puprior.data.encoder import Encoder
from puprior.data.rows import Data
from puprior.transforms.own_model import cross_fit


@dataclass(eq=False)
class Scorer:
    """Scores of ``data``. The built-in models are imported and fitted when first asked for.

    Attributes
    ----------
    copies
        The fitted copies of the caller's classifier, if that made ``data.scores``.
    encoder
        What those copies need applied to new rows; None if they take rows as they are.
    """

    data: Data
    seed: int = 0
    n_jobs: int = 1
    copies: Sequence[Any] = ()
    encoder: Encoder | None = None

    @cached_property
    def scores(self) -> Floats:
        """One score a row: the caller's, or else the blend of the default models."""
        if self.data.scores is not None:
            return self.data.scores.mean(axis=1)
        from puprior.transforms.stack import stacked_scores

        data = self.data
        return stacked_scores(data.X, data.labeled, self.seed, self.n_jobs, data.groups)

    @cached_property
    def transforms(self) -> tuple[Floats, Floats]:
        """The score of the paper's selected transform, and a column for each of its transforms."""
        if self.data.scores is not None:
            return self.scores, self.data.scores
        from puprior.transforms.paper import score_all
        from puprior.transforms.selection import select

        X, labeled = fill_missing(self.data.X), self.data.labeled
        scores = score_all(X, labeled, seed=self.seed, n_jobs=self.n_jobs)
        best = select(scores, labeled, seed=self.seed)
        return scores[best], np.column_stack(list(scores.values()))


def fit_scorer(
    data: Data, random_state: Any, n_jobs: int | None, estimator: Any = None, X: Any = None
) -> Scorer:
    """Check the settings, and cross-fit ``estimator`` if there is one.

    It gets ``X``, the rows as the caller gave them, so that a pipeline can do its own encoding.
    If it refuses a table with categories, dates or text, it gets the encoded features.
    """
    seed, threads, encoder = check_seed(random_state), thread_count(n_jobs), None
    if estimator is None:
        return Scorer(data, seed, threads)
    try:
        copies, scores = cross_fit(estimator, X, data, seed)
    except (ValueError, TypeError):
        if data.encoder is None or data.encoder.takes_arrays_:
            raise
        encoder = data.encoder
        copies, scores = cross_fit(estimator, data.X, data, seed)
    return Scorer(replace(data, scores=scores[:, None]), seed, threads, copies, encoder)
