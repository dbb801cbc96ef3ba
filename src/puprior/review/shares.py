"""A share that rests on the rows that audits and reviews chose."""

from dataclasses import replace

import numpy as np
from scipy.special import ndtri

from puprior.base.arrays import Floats
from puprior.base.errors import Doubt
from puprior.prior.share import Audit, Share
from puprior.review.audit import audited_share
from puprior.review.rounds import Review
from puprior.review.scenarios import COUNT
from puprior.scoring.calibration import calibrate
from puprior.scoring.ranking import Ranking

GUESS_SPREAD = 0.5
"""The log spread of the scenarios around what the labels leave to find. Set by hand."""
_LEVELS = (np.arange(COUNT) + 0.5) / COUNT


def rest_on_sample(review: Review, before: Share) -> Share | None:
    """The narrower of the audits' share and the review's.

    ``before`` is the share that they replace. It is None if no drawn row has an outcome.
    """
    if not (found := [*filter(None, (_of_audits(review, before), _of_review(review, before)))]):
        return None
    return min(found, key=lambda each: np.ptp(each.ends))


def with_finds(review: Review, ranking: Ranking, first: Share) -> Share:
    """The share from labels, made to agree with what a review's picks have found and suggest."""
    data, outcomes, checked = review.data, review.outcomes, ~np.isnan(review.outcomes)

    def share_if(others: Floats | float) -> float:
        rows = np.where(checked, outcomes, others)[~data.labeled]
        return float(np.average(rows, weights=data.relative_weights[~data.labeled]))

    def by_labels(alpha: float) -> float:
        """If the checks found fewer positives than this share promised, so will the other rows."""
        chances = calibrate(ranking.scores, data.labeled, alpha, first.purity, ranking.weights)(
            ranking.scores
        )
        return share_if(chances * min(1, (review.found + 1) / (chances[checked].sum() + 1)))

    found, most, guesses = share_if(0), share_if(1), _forecast_shares(review)
    low, middle = by_labels(first.ends[0]), by_labels(first.alpha)
    high = max(middle, first.ends[1] if ranking.ceilings is None else share_if(ranking.ceilings))
    # Vouched labels say more than the review's own guess does, until that contradicts them.
    if ranking.ceilings is not None or guesses[0] > high:
        high = max(high, float(guesses[-1]))
    else:
        guesses = 0 * guesses
    low, high = min(low, middle), min(high, most)
    around = found + (middle - found) * np.exp(GUESS_SPREAD * ndtri(_LEVELS))
    scenarios = np.maximum(guesses, around).clip(low, high)
    return replace(
        first,
        alpha=float(np.median(scenarios)),
        interval=(low, high),
        upper_bound=float(np.clip(high + first.bound - first.ends[1], high, most)),
        rests_on="checks",
        if_random=None,
        scenarios=scenarios,
    )


def _of_audits(review: Review, before: Share) -> Share | None:
    data, ledger, outcomes, level = review.data, review.ledger, review.outcomes, review.level
    drawn = np.unique(ledger.audited_rows)
    given = np.where(data.labeled, ledger.outcomes(len(outcomes)), outcomes)[drawn]
    if not (filled := int((~np.isnan(given)).sum())):
        return None
    weights, n = data.relative_weights * ~data.labeled, int((~data.labeled).sum())
    sample = audited_share(ledger, outcomes, n, weights)
    # The share cannot be lower than if no open row is positive, nor higher than if all are.
    limits = weights[outcomes == 1].sum() / n, 1 - weights[outcomes == 0].sum() / n
    figures = np.r_[sample.alpha + sample.moves[1], sample.interval(level), sample.bound(level)]
    counts = filled, int(np.nansum(given)), len(ledger.audits)
    share = _replacing(before, review, np.clip(figures, *limits), *counts)
    blank = len(drawn) - filled
    if blank or any(strata.sizes.sum() < strata.population for _, strata in ledger.audits):
        share = share.doubted(_unfinished(blank, filled))
    return replace(share, scenarios=np.clip(sample.quantile(_LEVELS), *limits))


def _of_review(review: Review, before: Share) -> Share | None:
    """From what was found up to the bound. A review that has checked every row needs no draw."""
    data, outcomes, rounds = review.data, review.outcomes, review.ledger.reviews
    drawn = np.concatenate([[], *(outcomes[each.rows[draws.turns > 0]] for each, draws in rounds)])
    drawn = drawn[~np.isnan(drawn)]
    if review.left is None or not (len(drawn) or not review.fresh.any()):
        return None
    weights, n = data.relative_weights, int((~data.labeled).sum())
    found, others = weights[outcomes == 1].sum() / n, np.sort(weights[review.open])[::-1] / n
    shares = _forecast_shares(review)
    most = min(found + others[: review.at_most_left].sum(), 1)
    figures = np.array([np.median(shares), found, most, most]).clip(0, most)
    share = _replacing(before, review, figures, len(drawn), int(drawn.sum()), len(rounds))
    return replace(share, rests_on="review", scenarios=shares)


def _forecast_shares(review: Review) -> Floats:
    """What was found, and the review's guess at the rest in each scenario."""
    weights, n = review.data.relative_weights, (~review.data.labeled).sum()
    usual = weights[review.open].sum() / max(review.open.sum(), 1)
    left = 0 * _LEVELS if review.left is None else np.quantile(review.left, _LEVELS)
    return (weights[review.outcomes == 1].sum() + usual * left) / n


def _replacing(
    before: Share, review: Review, figures: Floats, checked: int, positive: int, rounds: int
) -> Share:
    """``figures`` are alpha, the interval's ends and the bound."""
    alpha, low, high, bound = figures.tolist()
    contradicted = high < before.ends[0] or before.ends[1] < low
    return replace(
        before,
        alpha=alpha,
        interval=(low, high),
        upper_bound=max(bound, alpha),
        rests_on="sample",
        doubts=review.data.mends,
        audit=Audit(checked, positive, before.alpha, before.ends, contradicted, rounds),
        if_random=None,
    )


def _unfinished(blank: int, filled: int) -> Doubt:
    missing = (
        f"{blank:,} rows of the audit have no outcome" if blank else "Rows of the audit are gone"
    )
    message = (
        f"{missing}, so it rests on {filled:,}. That is fair only if they were left out by chance, "
        "as when the list is worked from the top in its given order. If hard or dull cases were "
        "skipped, the estimate is biased: check them too."
    )
    return Doubt("unfinished_audit", message, {"blank": blank, "filled": filled})
