"""Running a method: give it what its registry entry says that it reads, and add any doubts."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from operator import call
from typing import Any

import numpy as np

from puprior.base.arrays import Floats, Matrix, fill_missing
from puprior.base.errors import EstimateWarning, InputError, NotApplicable, advice, use_method
from puprior.base.parallel import thread_map
from puprior.base.stored import in_memory
from puprior.data.object import Data
from puprior.prior.doubts import feature_doubts, group_doubts
from puprior.prior.noisy import correct_noisy, turned_over
from puprior.prior.registry import Method, Reads, find_method
from puprior.prior.shared_work import SharedWork
from puprior.prior.types import Finding, Sample
from puprior.scoring.scorer import Scorer

_ALIKE = (
    "Every row has the same values (constant scores or features), so nothing separates "
    "positives from negatives. 1 is only the upper limit of the share; any lower value "
    "fits as well. Use a score or features that vary."
)


def run_method(
    name: str | Method,
    scorer: Scorer,
    options: Mapping[str, Any] | None = None,
    level: float = 0.9,
    noisy: bool = False,
    shared: SharedWork | None = None,
) -> Finding:
    """The method's finding, with the scores that it rests on if there are any."""
    data, method = scorer.data, find_method(name)
    if data.is_biased and not method.takes_bias:
        raise NotApplicable(
            f"{method.title} cannot allow for a bias that is named or searched for. "
            f"Use {use_method('auto')}, or leave out {advice('bias=', '--bias')}."
        )
    if noisy and data.seeks_causes:
        raise InputError(
            "A search for bias takes wrong labels for a seldom labeled kind of positive. Name what "
            f"labeling depends on, or leave out {advice('noisy=True', '--noisy')}."
        )
    reads, estimate = method.reading(options or {}), partial(method.load(), **options or {})
    values, scores = _read(reads, scorer)
    blended = reads is Reads.BLEND and data.scores is None
    if not scorer.kinds.any() if blended else _all_alike(values):
        return Finding(1.0, (0.0, 1.0), 1.0, None if blended else scores, warnings=(_ALIKE,))

    groups = scorer.groups
    sample = Sample(values, data.labeled, scorer.seed, scorer.n_jobs, level, groups)
    if reads is Reads.BLEND:
        sample = replace(sample, weights=data.weights)
        # The doubts about the rows do not wait for the estimate, so a second thread can take them.
        tasks = (
            lambda: _allowing_for_bias(data, sample, estimate, noisy),
            lambda: (
                group_doubts(scorer, method) + ([] if data.X is None else feature_doubts(scorer))
            ),
        )
        done: list[Any] = thread_map(call, tasks, scorer.n_jobs)
        finding, doubts = done
    else:
        finding = estimate(replace(sample, bias=_features_of_causes(data), shared=shared))
        doubts = group_doubts(scorer, method)
    finding = replace(finding, warnings=(*finding.warnings, *doubts))
    if finding.bias is None and scores is not None:
        finding = replace(finding, scores=scores)
    if noisy:
        backward = replace(sample, labeled=~data.labeled, weights=finding.weights)
        if blended and finding.bias is None:
            # The default models treat the two sides differently, so they are fitted again.
            swapped = replace(data, labeled=~data.labeled, groups=groups)
            values = replace(scorer, data=swapped, finds_groups=False).scores
        else:
            values = turned_over(values if finding.bias is None else finding.scores)
        finding = correct_noisy(finding, estimate(replace(backward, values=values)))
    return finding


def _allowing_for_bias(
    data: Data, sample: Sample, estimate: Callable[[Sample], Finding], noisy: bool
) -> Finding:
    """The estimate, corrected for the named causes of bias and tested for others."""
    # Imported here, because the other methods' jobs in a workflow are shorter than this import.
    from puprior.prior.bias.check import with_check
    from puprior.prior.bias.correction import correct_for

    finding = correct_for(data.causes, sample, estimate) if data.causes else estimate(sample)
    # Wrong labels would look like bias, and weights are the caller's own model of labeling.
    if noisy or data.weights is not None:
        return finding
    return with_check(data, sample, finding, estimate)


def _features_of_causes(data: Data) -> tuple[int, ...]:
    """For a method that reads features: the positions of those that the causes became."""
    named = [key for cause in data.causes for key in cause.columns]
    sources = data.sources or range(0 if data.X is None else data.X.shape[1])
    if not set(named) <= set(sources):
        raise NotApplicable(
            f"This method needs the causes of bias among the features. Use {use_method('auto')}."
        )
    return tuple(at for at, source in enumerate(sources) if source in named)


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
    X = in_memory(data.X, "This method")
    return (X if reads is Reads.DISTANCES else fill_missing(X)), None


def _all_alike(values: Matrix) -> bool:
    differs = values.min(axis=0) != values.max(axis=0)
    return not (differs.nnz if hasattr(differs, "nnz") else np.any(differs))
