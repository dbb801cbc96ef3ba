"""The one way from data to a share. The functions, classifiers, metrics and studies all take it.

``assess`` mends the data, ranks the rows, runs a method on the labels, widens its answer for labels
that may not be random, and applies the ledger.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from puprior.base import priors
from puprior.base.arrays import Floats, Ints, Mask
from puprior.base.errors import InputError
from puprior.base.sampling import group_counts
from puprior.data.ledger import Ledger
from puprior.data.object import Data
from puprior.prior.allowance import with_allowance
from puprior.prior.doubts import FEW_ROWS
from puprior.prior.registry import DEFAULT, Reads
from puprior.prior.run import check_applicable, run_method
from puprior.prior.sample import Sample
from puprior.prior.settings import Settings
from puprior.prior.share import Share
from puprior.review.answers import ledger_doubts, settled_outcomes
from puprior.review.checked import calibrated_to, learn_from_checks, raised_ceilings
from puprior.review.forecast import Forecast
from puprior.review.rounds import Review
from puprior.review.scenarios import draw_scenarios
from puprior.review.shares import rest_on_sample, with_finds
from puprior.scoring.calibration import Calibration, calibrate
from puprior.scoring.ranking import Ranking, Source, default_ranking


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """The four values, and the settings that led to them. All else is worked out from those.

    ``ranked`` is None if neither the method nor a check needed scores.
    """

    data: Data
    ledger: Ledger
    ranked: Ranking | None
    share: Share
    settings: Settings

    @property
    def labeled(self) -> Mask:
        """True for the labeled rows."""
        return self.data.labeled

    @property
    def n_labeled(self) -> int:
        return int(self.labeled.sum())

    @property
    def n_unlabeled(self) -> int:
        return len(self.labeled) - self.n_labeled

    @property
    def n_groups(self) -> tuple[int, int] | None:
        """The labeled and the unlabeled groups, named or found; None if every row stands alone."""
        return None if self.data.groups is None else group_counts(self.labeled, self.data.groups)

    @property
    def n_checked(self) -> int:
        """The unlabeled rows whose class is known from checks."""
        return int((~np.isnan(self.outcomes)).sum())

    @property
    def n_found(self) -> int:
        """The positives among the checked rows."""
        return int(np.nansum(self.outcomes))

    @property
    def totals(self) -> tuple[float, float]:
        """The numbers of labeled and of unlabeled rows; or, if they have weights, their sums."""
        unlabeled, labeled = np.bincount(self.labeled, self.data.weights).tolist()
        return labeled, unlabeled

    @property
    def pooled_prior(self) -> float:
        """Share of positives among all rows, labeled and unlabeled."""
        return priors.pooled_prior(self.share.alpha, *self.totals, self.share.purity)

    @property
    def label_frequency(self) -> float:
        """Share of all positives that are labeled."""
        return priors.label_frequency(self.share.alpha, *self.totals, self.share.purity)

    @cached_property
    def outcomes(self) -> Floats:
        return settled_outcomes(self.data, self.ledger)

    @cached_property
    def review(self) -> Review:
        return Review(self.data, self.ledger, self.outcomes, self.share.level)

    @cached_property
    def first_ranking(self) -> Ranking:
        """``ranked``; or for a method that reads no scores, that of the default models."""
        if self.settings.reads is Reads.DISTANCES:
            raise InputError(
                "This estimate holds no features or scores to tell the rows apart by. "
                "Pass those to estimate_prior, in place of distances."
            )
        return self.ranked or default_ranking(self.data, self.settings.seed, self.settings.n_jobs)

    @cached_property
    def learned_scores(self) -> Floats:
        """What a review picks by. Before any check it may already improve on the default models."""
        first, how = self.first_ranking, (self.settings.seed, self.settings.n_jobs)
        if self.data.X is None or not (self.n_checked or first.source is Source.DEFAULT):
            return first.scores
        from puprior.scoring.learning import learned_scores

        return learned_scores(self.data, first.scores, self.outcomes, *how)

    @cached_property
    def row_ranking(self) -> Ranking:
        """What orders the rows. Shares that rest on labels never read it."""
        return _calibrated(self, _in_order(self, self.first_ranking))

    @cached_property
    def calibration(self) -> Calibration:
        return calibration_of(self, self.row_ranking)

    @cached_property
    def row_probabilities(self) -> Floats:
        unchecked = np.isnan(self.outcomes)
        return np.where(unchecked, self.calibration(self.row_ranking.scores), self.outcomes)

    @cached_property
    def order(self) -> Ints:
        """All rows' positions, likeliest first, but with the checked rows last."""
        keys = -self.row_ranking.scores, -self.row_probabilities, ~np.isnan(self.outcomes)
        return np.lexsort(keys)

    @cached_property
    def forecast(self) -> Forecast:
        share, ranking = _with_interval(self)
        if self.n_checked and not self.review.tail:
            ranking = replace(ranking, ceilings=raised_ceilings(ranking, self.outcomes))
        ranking = _in_order(self, ranking)
        if taught := self.row_ranking.calibration:
            curves = taught.curves
        else:
            rng = np.random.default_rng(self.settings.seed)
            curves = draw_scenarios(ranking, self.labeled, share, rng)[1]
        # An audit's scenarios allow for any bias already.
        ceilings = None if self.share.audit else ranking.ceilings
        rows = ranking.scores, self.labeled, self.outcomes
        more = self.data.groups, ceilings, self.data.relative_weights
        return Forecast(*rows, self.calibration, curves, share.level, *more)


AnyResult = TypeVar("AnyResult", bound=Result)


def assess(data: Data, ledger: Ledger, ranking: Ranking | None, settings: Settings) -> Result:
    """``ranking`` is the caller's own, or one of the same rows that need not be fitted again."""
    check_applicable(data, settings)
    data, ranking = prepared(data, settings), ranking and ranking.as_fitted()
    if settings.scorer is not None and ranking is None:
        from puprior.scoring.own_model import own_ranking

        ranking = own_ranking(settings.scorer, data, settings.seed)

    share = Share(0, level=settings.level, doubts=data.mends)
    if settings.prior is None or data.is_biased or ledger:
        share, ranking = run_method(data, _ranking_to_read(data, ranking, settings), settings)
    if (prior := settings.prior) is not None:
        share = replace(share, alpha=prior, interval=(prior, prior), rests_on="given")
    if ranking and share.upper_bound is not None and prior is None and not settings.random_labels:
        share, ranking = with_allowance(data, ranking, share, settings)
    return with_ledger(Result(data, Ledger(), ranking, share, settings), ledger)


def prepared(data: Data, settings: Settings) -> Data:
    """With its groups found, and without what would pass for the class. It is done only once."""
    if not settings.finds_groups or settings.reads is Reads.DISTANCES or data.blocks is not None:
        return data
    # Imported here, as are the models below, so that a workflow's short jobs start quickly.
    from puprior.data.groups import with_found_groups
    from puprior.prior.mending import is_a_rules_work, with_blocks, without_leaks

    if data.X is None:
        return replace(with_found_groups(data), blocks=())
    data = with_found_groups(without_leaks(data, settings.seed), is_a_rules_work)
    return with_blocks(data, settings)


def with_ledger(result: AnyResult, ledger: Ledger) -> AnyResult:
    """``result`` under this ledger in place of its own. The method does not run again."""
    if not ledger:
        return result
    data, seed, first = result.data, result.settings.seed, result.share.from_labels or result.share
    review = Review(data, ledger, settled_outcomes(data, ledger), first.level)
    picked = review.outcomes.copy()
    picked[ledger.audited_rows] = np.nan
    share, calibration, (start, ranking) = first, None, _with_interval(result)
    if review.tail:
        share = with_finds(review, ranking, start)
    elif not np.isnan(picked).all():
        share, calibration = learn_from_checks(data, ranking, start, picked, seed)
    if sampled := rest_on_sample(review, share):
        share, calibration = sampled, None
    elif ledger.audits and not ledger.reviews:
        raise InputError("The audit has no outcome yet. Fill in 1 or 0 for each of its rows.")
    share = replace(share.doubted(*ledger_doubts(data, ledger)), from_labels=first)
    return replace(
        result, ledger=ledger, ranked=replace(ranking, calibration=calibration), share=share
    )


def _in_order(result: Result, first: Ranking) -> Ranking:
    """With the learned scores, once there are checks or if few positives are known."""
    if (
        result.n_checked or result.n_labeled < FEW_ROWS
    ) and result.learned_scores is not first.scores:
        return first.with_scores(result.learned_scores, result.labeled)
    return first


def _calibrated(result: Result, ranking: Ranking) -> Ranking:
    """With the maps to probabilities that the checks teach, if there are any."""
    if ranking.calibration or result.share.scenarios is None:
        return ranking
    checks = (
        result.outcomes,
        result.ledger.planned(len(result.labeled)),
        result.first_ranking.scores,
    )
    return replace(
        ranking,
        calibration=calibrated_to(
            result.data, ranking, result.share, *checks, result.settings.seed
        ),
    )


def calibration_of(result: Result, ranking: Ranking) -> Calibration:
    if found := _calibrated(result, ranking).calibration:
        return found.best
    share = result.share
    return calibrate(ranking.scores, result.labeled, share.alpha, share.purity, ranking.weights)


def _ranking_to_read(data: Data, known: Ranking | None, settings: Settings) -> Ranking | None:
    wanted = {
        Reads.BLEND: Source.DEFAULT,
        Reads.SCORE: Source.TRANSFORMS,
        Reads.ALL_SCORES: Source.TRANSFORMS,
    }.get(settings.reads)
    if known and known.source in (wanted, Source.CALLER):
        return known
    if wanted is Source.TRANSFORMS:
        from puprior.baselines.transforms.selection import selected_ranking

        return selected_ranking(data, settings.seed, settings.n_jobs, settings.device)
    return default_ranking(data, settings.seed, settings.n_jobs) if wanted else None


def _with_interval(result: Result) -> tuple[Share, Ranking]:
    """The share from labels. Without an interval, it gets the default method's, stretched to it."""
    data, ranking = result.data, result.first_ranking
    share = result.share.from_labels or result.share
    if share.interval:
        return share, ranking
    sample = Sample(ranking.scores, data.labeled, level=share.level, groups=data.groups)
    low, high = DEFAULT.load()(sample).ends
    interval = min(share.alpha, low), max(share.alpha, high)
    share = replace(share.if_random or share, interval=interval)
    if result.settings.random_labels:
        return share, ranking
    return with_allowance(data, ranking, share, result.settings)
