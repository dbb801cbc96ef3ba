"""A share that rests on the rows of the ledger that were drawn at random."""

from dataclasses import replace

import numpy as np

from puprior.base.errors import Doubt, InputError
from puprior.data.ledger import Ledger
from puprior.data.object import Data
from puprior.prior.share import Audit, Share
from puprior.review.audit import audited_share
from puprior.review.checked import learn_from_audit
from puprior.review.scenarios import COUNT
from puprior.scoring.calibration import Scenarios
from puprior.scoring.ranking import Ranking


def rest_on_sample(
    data: Data, ledger: Ledger, ranking: Ranking, first: Share, before: Share, seed: int
) -> tuple[Share, Scenarios]:
    """``first`` is the share from labels, and ``before`` the one that the audit replaces."""
    outcomes, n = ledger.outcomes(len(data.labeled)), int((~data.labeled).sum())
    drawn = np.zeros(len(outcomes), bool)
    drawn[ledger.drawn_rows] = True
    blank, drawn = int((drawn & np.isnan(outcomes)).sum()), drawn & ~np.isnan(outcomes)
    if not drawn.any():
        raise InputError("The audit has no outcome yet. Fill in 1 or 0 for each of its rows.")
    weights = data.relative_weights * ~data.labeled
    sample, level = audited_share(ledger, outcomes, n, weights), first.level
    # The share cannot be lower than if no open row is positive, nor higher than if all are.
    limits = weights[outcomes == 1].sum() / n, 1 - weights[outcomes == 0].sum() / n
    figures = np.r_[sample.alpha, sample.interval(level), sample.bound(level)]
    alpha, low, high, bound = np.clip(figures, *limits).tolist()
    shares = np.clip(sample.quantile((np.arange(COUNT) + 0.5) / COUNT), *limits)

    gone = any(strata.sizes.sum() < strata.population for _, strata in ledger.draws)
    contradicted = high < before.ends[0] or before.ends[1] < low
    counts = int(drawn.sum()), int(outcomes[drawn].sum())
    share = replace(
        before,
        alpha=alpha,
        interval=(low, high),
        upper_bound=max(bound, alpha),
        rests_on="sample",
        doubts=(*data.mends, *[_unfinished(blank, counts[0])] * bool(blank or gone)),
        audit=Audit(*counts, before.alpha, before.ends, contradicted, len(ledger.draws)),
    )
    return share, learn_from_audit(data, ranking, first, outcomes, drawn, alpha, shares, seed)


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
