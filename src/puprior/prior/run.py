"""Running a method: give it what its registry entry says that it reads, and add any doubts."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from puprior.base.arrays import Matrix, fill_missing
from puprior.base.errors import InputError, NotApplicable, advice, use_method
from puprior.base.stored import in_memory
from puprior.data.object import Data
from puprior.prior.allowance import separates
from puprior.prior.doubts import ALIKE, row_doubts
from puprior.prior.noisy import correct_noisy, turned_over
from puprior.prior.registry import DEFAULT, Corrects, Reads
from puprior.prior.sample import Sample
from puprior.prior.settings import Settings
from puprior.prior.share import Bias, Share
from puprior.scoring.ranking import Ranking, Source, default_ranking

if TYPE_CHECKING:
    from puprior.data.causes import Block


def check_applicable(data: Data, settings: Settings) -> None:
    """Refuse what cannot work, before any model is fitted."""
    if data.is_biased and not settings.method.corrects:
        raise NotApplicable(
            f"{settings.method.title} cannot allow for a bias that is named or searched for. "
            f"Use {use_method(DEFAULT.name)}, or leave out {advice('bias=', '--bias')}."
        )
    if data.weights is not None and settings.method.corrects is not Corrects.BY_WEIGHTS:
        raise NotApplicable(
            f"{settings.method.title} cannot weight rows. Use {use_method(DEFAULT.name)}."
        )
    if settings.noisy and data.seeks_causes:
        raise InputError(
            "A search for bias takes wrong labels for a seldom labeled kind of positive. Name what "
            f"labeling depends on, or leave out {advice('noisy=True', '--noisy')}."
        )


def run_method(
    data: Data, ranking: Ranking | None, settings: Settings
) -> tuple[Share, Ranking | None]:
    """The method's share; and the ranking, which allows for any bias that the share does."""
    values, level = _values(data, ranking, settings.reads), settings.level
    by_default_models = ranking is not None and ranking.source is Source.DEFAULT
    # The default models' scores differ between folds even if the rows do not.
    if _all_alike(data.kinds if by_default_models and data.kinds is not None else values):
        return Share(1.0, (0.0, 1.0), 1.0, level, doubts=(ALIKE,)), ranking

    estimate = partial(settings.method.load(), **settings.options)
    sample = Sample(values, data.labeled, settings.seed, settings.n_jobs, level, data.groups)
    if ranking and settings.method.corrects is Corrects.BY_WEIGHTS:
        sample = replace(sample, weights=data.weights)
        share, corrected = _allowing_for_bias(data, sample, estimate, settings)
        ranking = replace(ranking, scores=corrected.values, weights=corrected.weights)
    else:
        share = estimate(replace(sample, bias=_features_of_causes(data), shared=settings.shared))
    share = replace(share, level=level).doubted(*row_doubts(data, settings))
    if named := [block for block in data.blocks or () if not len(block.features)]:
        share = _with_named_blocks(share, named)

    if settings.noisy:
        swapped = replace(sample, labeled=~data.labeled)
        if ranking and data.causes:
            swapped, values = replace(swapped, weights=ranking.weights), turned_over(ranking.scores)
        elif by_default_models:
            # The default models treat the two sides differently, so they are fitted again.
            other_way = replace(data, labeled=~data.labeled)
            values = default_ranking(other_way, settings.seed, settings.n_jobs).scores
        else:
            values = turned_over(values)
        share = correct_noisy(share, estimate(replace(swapped, values=values)))
    return share, ranking


def _allowing_for_bias(
    data: Data, sample: Sample, estimate: Callable[[Sample], Share], settings: Settings
) -> tuple[Share, Sample]:
    """The share and the sample, corrected for the named causes of bias and tested for others."""
    # Imported here, because the other methods' jobs in a workflow are shorter than this import.
    from puprior.prior.bias.check import with_check
    from puprior.prior.bias.correction import Corrected, correct_for

    if data.causes:
        found = correct_for(data.causes, sample, estimate)
    else:
        found = Corrected(estimate(sample), sample)
    # Wrong labels would look like bias, and weights are the caller's own model of labeling.
    if settings.noisy or data.weights is not None:
        return found
    # So would overlap. The default range allows for bias anyway, and needs no doubtful test.
    is_pure = found.share.ends[0] > 0 and separates(found.sample.values, data.labeled, found.share)
    if is_pure or settings.random_labels or data.seeks_causes:
        return with_check(data, sample, found, estimate)
    return found


def _with_named_blocks(share: Share, blocks: "list[Block]") -> Share:
    """Say that the columns which decide the labeling, as the caller said, were left out."""
    columns = *(block.column for block in blocks), *(share.bias.columns if share.bias else ())
    where = ", or ".join(block.phrase for block in blocks)
    clauses = [f"next to no positive with {where} is known, so that column was left out"]
    description = "; ".join(clauses + ([share.bias.description] if share.bias else []))
    trends = share.bias.trends if share.bias else ()
    bias = Bias((*dict.fromkeys(columns),), share.alpha, share.ends, description, trends)
    return replace(share, bias=bias)


def _features_of_causes(data: Data) -> tuple[int, ...]:
    """For a method that reads features: the positions of those that the causes became."""
    named = [key for cause in data.causes for key in cause.columns]
    sources = data.sources or range(0 if data.X is None else data.X.shape[1])
    if not set(named) <= set(sources):
        raise NotApplicable(
            "This method needs the causes of bias among the features. "
            f"Use {use_method(DEFAULT.name)}."
        )
    return tuple(at for at, source in enumerate(sources) if source in named)


def _values(data: Data, ranking: Ranking | None, reads: Reads) -> Matrix:
    if ranking:
        return ranking.scores if reads in (Reads.BLEND, Reads.SCORE) else ranking.by_model
    X = in_memory(data.X, "This method")
    return X if reads is Reads.DISTANCES else fill_missing(X)


def _all_alike(values: Matrix) -> bool:
    differs = values.min(axis=0) != values.max(axis=0)
    return not (differs.nnz if hasattr(differs, "nnz") else np.any(differs))
