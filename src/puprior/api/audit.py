"""The plan of an audit, and the estimate that its outcomes give."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from puprior.base.arrays import Floats, Ints
from puprior.base.checks import check_count, check_fraction, check_seed
from puprior.base.errors import InputError
from puprior.base.seeds import derive_seed
from puprior.data.columns.labels import read_outcomes
from puprior.prior.run import warn_of
from puprior.prior.types import Finding
from puprior.review.audit import Round, Share, audited_share, draw_round, expected_share
from puprior.review.checked import learn_from_audit
from puprior.review.scenarios import COUNT

if TYPE_CHECKING:
    from puprior.api.estimate import Estimate


@dataclass(frozen=True)
class Audit:
    """What an audit found, beside the estimate that was made without it.

    ``contradicted`` is True if the two intervals have no share in common.
    """

    n_checked: int
    n_positive: int
    first_alpha: float
    first_interval: tuple[float, float]
    contradicted: bool
    rounds: tuple[Round, ...] = field(default=(), repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"first_interval": [*self.first_interval], "rounds": len(self.rounds)}


@dataclass(frozen=True, eq=False)
class AuditPlan:
    """Rows to check, drawn at random so that their outcomes give the share of positives.

    Attributes
    ----------
    rows
        Their positions, in random order. Check them in that order, without seeing their scores.
    width
        How wide the interval will be if the estimate's probabilities are right.
    """

    rows: Ints
    width: float
    _round: Round = field(repr=False)
    _estimate: "Estimate" = field(repr=False)

    def estimate(self, outcomes: Any) -> "Estimate":
        """The audited estimate. Its ``plan_audit`` draws a further round, which extends this one.

        Parameters
        ----------
        outcomes : array of shape (len(rows),)
            In the order of ``rows``: 1 for a positive, 0 for a negative, NaN if not checked.

        Examples
        --------
        >>> plan = puprior.estimate_prior(X, s).plan_audit(100)
        >>> round(plan.estimate(y[plan.rows]).alpha, 1)
        0.3
        """
        if np.shape(outcomes) != self.rows.shape:
            raise InputError(
                f"outcomes has shape {np.shape(outcomes)}. Pass one for each of the plan's "
                f"{len(self.rows):,} rows, in their order, with NaN for those not checked."
            )
        known = self._estimate._outlook.outcomes.copy()
        known[self.rows] = read_outcomes(pd.Series(np.asarray(outcomes), name="outcomes"))
        return audited(self._estimate, [*_rounds(self._estimate), self._round], known)


def plan(estimate: "Estimate", size: int, width: float | None, random_state: Any) -> AuditPlan:
    outlook, rounds = estimate._outlook, _rounds(estimate)
    if not len(outlook.to_check):
        raise InputError("Every unlabeled row has been checked, so there is nothing to audit.")
    size = check_count(size, "size", least=2) if width is None else checks_for(estimate, width)
    size, found = min(size, len(outlook.to_check)), int(np.nansum(outlook.outcomes))
    rng = np.random.default_rng(derive_seed(check_seed(random_state), "audit", len(rounds)))
    drawn = draw_round(outlook.to_check, outlook.probabilities[outlook.to_check], size, found, rng)
    return AuditPlan(drawn.rows, expected_width(estimate, size), drawn, estimate)


def expected_width(estimate: "Estimate", size: int) -> float:
    """Of the interval after ``size`` more checks."""
    outlook, rounds, n = estimate._outlook, _rounds(estimate), estimate.n_unlabeled
    probabilities, found = outlook.probabilities[outlook.to_check], int(np.nansum(outlook.outcomes))
    share = expected_share(probabilities, min(size, len(probabilities)), found, n)
    if estimate.audit:
        before = estimate.audit.n_checked / (estimate.audit.n_checked + size)
        worth = audited_share(rounds, outlook.outcomes, n).worth
        share = Share(share.alpha, 1 / (before**2 / worth + (1 - before) ** 2 / share.worth))
    return float(np.ptp(share.interval(estimate.level)))


def checks_for(estimate: "Estimate", width: float) -> int:
    """The fewest further checks that should make the interval this narrow."""
    width, too_few, enough = check_fraction(width, "width"), 1, len(estimate._outlook.to_check)
    while enough - too_few > 1:
        size = (too_few + enough) // 2
        too_few, enough = (
            (size, enough) if expected_width(estimate, size) > width else (too_few, size)
        )
    return enough


def audited(estimate: "Estimate", rounds: Sequence[Round], outcomes: Floats) -> "Estimate":
    """``estimate``, replaced by what the rounds found. ``outcomes`` has every known outcome."""
    first, n, level = estimate._first or estimate, estimate.n_unlabeled, estimate.level
    drawn = np.zeros(len(outcomes), bool)
    drawn[np.concatenate([each.rows for each in rounds])] = True
    blank, drawn = int((drawn & np.isnan(outcomes)).sum()), drawn & ~np.isnan(outcomes)
    if not drawn.any():
        raise InputError("The audit has no outcome yet. Fill in 1 or 0 for each of its rows.")
    share, limits = audited_share(rounds, outcomes, n), _limits(outcomes, n)
    alpha, low, high, bound = np.clip(
        [share.alpha, *share.interval(level), share.quantile(level)], *limits
    ).tolist()
    gone = any(each.sizes.sum() < each.population for each in rounds)
    doubts = (_unfinished(blank, int(drawn.sum())),) if blank or gone else ()
    finding = Finding(alpha, (low, high), max(bound, alpha), warnings=doubts)
    warn_of(finding, stacklevel=3)

    shares = np.clip(share.quantile((np.arange(COUNT) + 0.5) / COUNT), *limits)
    outlook = learn_from_audit(first._basis, outcomes, drawn, finding, shares, first._fitted.seed)
    before = estimate.audit.first_alpha if estimate.audit else estimate.alpha
    ends = (
        estimate.audit.first_interval if estimate.audit else estimate.interval or (before, before)
    )
    contradicted = high < ends[0] or ends[1] < low
    counts = int(drawn.sum()), int(outcomes[drawn].sum())
    return replace(
        estimate,
        alpha=alpha,
        interval=finding.interval,
        upper_bound=finding.upper_bound,
        warnings=doubts,
        audit=Audit(*counts, before, ends, contradicted, tuple(rounds)),
        _first=first,
        _learned=replace(outlook, groups=first._fitted.groups),
    )


def _rounds(estimate: "Estimate") -> tuple[Round, ...]:
    return estimate.audit.rounds if estimate.audit else ()


def _limits(outcomes: Floats, n_unlabeled: int) -> tuple[float, float]:
    """The shares if no open row, or every one, is positive."""
    return (outcomes == 1).sum() / n_unlabeled, 1 - (outcomes == 0).sum() / n_unlabeled


def _unfinished(blank: int, filled: int) -> str:
    missing = (
        f"{blank:,} rows of the audit have no outcome" if blank else "Rows of the audit are gone"
    )
    return (
        f"{missing}, so it rests on {filled:,}. That is fair only if they were left out by chance, "
        "as when the list is worked from the top in its given order. If hard or dull cases were "
        "skipped, the estimate is biased: check them too."
    )
