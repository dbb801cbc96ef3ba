"""The ranking: every row's out-of-sample score, and the map from a score to a probability."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from puprior.base.arrays import Floats, Mask
from puprior.data.object import Data

if TYPE_CHECKING:
    from puprior.data.encoder import Encoder
    from puprior.scoring.calibration import Scenarios


class Source(Enum):
    """Who made the scores."""

    DEFAULT = "the default models"
    TRANSFORMS = "the DistCurve paper's transforms"
    CALLER = "the caller, or the caller's model"


@dataclass(frozen=True, eq=False)
class Ranking:
    """Scores from models that never saw the row's own label. Higher is more positive.

    Attributes
    ----------
    scores : shape (n_rows,)
        What the rows are ranked by.
    by_model : shape (n_rows, n_models)
        The scores as they were fitted, with a column for each model if there are several.
    weights : shape (n_rows,), or None
        How much each row counts within its side: as the caller said, or so as to make biased
        labeled rows a random sample of the hidden positives.
    ceilings : shape (n_rows,), or None
        The highest probability that each row can have, unless labels are vouched to be random.
    calibration
        The maps to probabilities that checks have taught. Without checks it is None, since the
        maps then follow from the scores and the share.
    copies, encoder
        The fitted copies of the caller's model, if that made the scores; and what they need
        applied to new rows, if they cannot take those as they are.
    """

    scores: Floats
    by_model: Floats
    source: Source
    weights: Floats | None = None
    ceilings: Floats | None = None
    calibration: "Scenarios | None" = None
    copies: Sequence[Any] = ()
    encoder: "Encoder | None" = None

    @classmethod
    def of(cls, scores: Floats, source: Source = Source.CALLER) -> Self:
        """From one score a row, or from several models' columns, which are averaged."""
        if scores.ndim == 1:
            return cls(scores, scores[:, None], source)
        return cls(scores.mean(axis=1), scores, source)

    def with_scores(self, scores: Floats, labeled: Mask) -> Self:
        """In another order, and not calibrated. The ceilings go to the rows by their new ranks."""
        ceilings = self.ceilings
        if ceilings is not None:
            rows, ceilings = np.flatnonzero(~labeled), ceilings.copy()
            ceilings[rows[np.argsort(scores[rows], kind="stable")]] = np.sort(ceilings[rows])
        return replace(self, scores=scores, ceilings=ceilings, calibration=None)

    def as_fitted(self) -> Self:
        """Without what was learned about bias, or from checks."""
        scores = self.scores if self.weights is None else self.by_model.mean(axis=1)
        return replace(self, scores=scores, weights=None, ceilings=None, calibration=None)


def default_ranking(data: Data, seed: int, n_jobs: int) -> Ranking:
    # Imported here because Numba is slow to import, and most of a workflow's jobs need no model.
    from puprior.scoring.stack import stacked_scores

    scores = stacked_scores(data.X, data.labeled, seed, n_jobs, data.groups, data.levels)
    return Ranking.of(scores, Source.DEFAULT)
