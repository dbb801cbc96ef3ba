"""A share that rests on the rows of the ledger that were drawn at random."""

from dataclasses import replace

import numpy as np

from puprior.base.arrays import Floats
from puprior.base.errors import Doubt
from puprior.prior.share import Audit, Share
from puprior.review.audit import audited_share
from puprior.review.rounds import Review
from puprior.review.scenarios import COUNT

_LEVELS = (np.arange(COUNT) + 0.5) / COUNT


def rest_on_sample(review: Review, before: Share) -> tuple[Share, Floats] | None:
    """The narrower of the audits' share and the review's, and a rising share for each scenario.

    ``before`` is the share that they replace. It is None if no drawn row has an outcome.
    """
    if not (found := [*filter(None, (_of_audits(review, before), _of_review(review, before)))]):
        return None
    return min(found, key=lambda each: np.ptp(each[0].ends))


def _of_audits(review: Review, before: Share) -> tuple[Share, Floats] | None:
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
    return share, np.clip(sample.quantile(_LEVELS), *limits)


def _of_review(review: Review, before: Share) -> tuple[Share, Floats] | None:
    """From what was found up to the bound. A review that has checked every row needs no draw."""
    data, outcomes, rounds = review.data, review.outcomes, review.ledger.reviews
    drawn = np.concatenate([[], *(outcomes[each.rows[draws.turns > 0]] for each, draws in rounds)])
    drawn = drawn[~np.isnan(drawn)]
    if review.left is None or not (len(drawn) or not review.fresh.any()):
        return None
    weights, n = data.relative_weights, int((~data.labeled).sum())
    found, others = weights[outcomes == 1].sum() / n, np.sort(weights[review.open])[::-1] / n
    shares = found + np.quantile(review.left, _LEVELS) * others.sum() / max(len(others), 1)
    most = min(found + others[: review.at_most_left].sum(), 1)
    figures = np.array([np.median(shares), found, most, most]).clip(0, most)
    share = _replacing(before, review, figures, len(drawn), int(drawn.sum()), len(rounds))
    return replace(share, rests_on="review"), shares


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
