"""Running a method: give it what its registry entry says that it reads, and add any doubts."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from puprior.base.arrays import Floats, Matrix, fill_missing
from puprior.base.errors import EstimateWarning
from puprior.estimators.doubts import feature_doubts, group_doubts
from puprior.estimators.noisy import correct_noisy, turned_over
from puprior.estimators.registry import Reads, find_method
from puprior.estimators.types import Finding, Sample
from puprior.transforms.scorer import Scorer

_ALIKE = (
    "Every row has the same values (constant scores or features), so nothing separates "
    "positives from negatives. 1 is only the upper limit of the share; any lower value "
    "fits as well. Use a score or features that vary."
)


def run_method(
    name: str,
    scorer: Scorer,
    options: Mapping[str, Any] | None = None,
    level: float = 0.9,
    noisy: bool = False,
) -> Finding:
    """The method's finding, with the scores that it rests on if there are any."""
    data, method = scorer.data, find_method(name)
    reads, estimate = method.reading(options or {}), partial(method.load(), **options or {})
    values, scores = _read(reads, scorer)
    blended = reads is Reads.BLEND and data.scores is None
    if _all_alike(data.X if blended else values):
        return Finding(1.0, (0.0, 1.0), 1.0, None if blended else scores, warnings=(_ALIKE,))

    groups = scorer.groups
    sample = Sample(
        values, data.labeled, scorer.seed, scorer.n_jobs, level, groups, weights=data.weights
    )
    finding = estimate(sample)
    doubts = [*finding.warnings, *group_doubts(scorer, method)]
    if reads is Reads.BLEND and data.X is not None:
        doubts += feature_doubts(data, scorer.seed)
    finding = replace(finding, warnings=tuple(doubts))
    if noisy:
        # The default models treat the two sides differently, so they are fitted again.
        swapped = replace(
            scorer, data=replace(data, labeled=~data.labeled, groups=groups), finds_groups=False
        )
        values = swapped.scores if blended else turned_over(values)
        backward = estimate(replace(sample, values=values, labeled=~data.labeled))
        finding = correct_noisy(finding, backward)
    return finding if scores is None else replace(finding, scores=scores)


def warn_of(finding: Finding, stacklevel: int) -> None:
    """Raise the finding's doubts as Python warnings; ``stacklevel`` counts from the caller."""
    for message in finding.warnings:
        warnings.warn(message, EstimateWarning, stacklevel=stacklevel + 1)


def _read(reads: Reads, scorer: Scorer) -> tuple[Matrix, Floats | None]:
    """A method's input, and the one score a row that goes with it."""
    data = scorer.data
    if reads is Reads.BLEND:
        return scorer.scores, scorer.scores
    if reads in (Reads.SCORE, Reads.ALL_SCORES) or data.scores is not None:
        best, every = scorer.transforms
        return (best if reads is Reads.SCORE else every), best
    return (data.X if reads is Reads.DISTANCES else fill_missing(data.X)), None


def _all_alike(values: Matrix) -> bool:
    differs = values.min(axis=0) != values.max(axis=0)
    return not (differs.nnz if hasattr(differs, "nnz") else np.any(differs))
