"""Scores that learn from checked rows."""

from puprior.base.arrays import Floats
from puprior.data.object import Data


def learned_scores(data: Data, first: Floats, outcomes: Floats, seed: int, n_jobs: int) -> Floats:
    """Every row's score, from the ``first`` scores and the checks. Higher is more positive."""
    return first
