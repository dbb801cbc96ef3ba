"""Learning from rows whose class someone has found out.

Scenarios are kept in proportion to how well they predict the outcomes. But rows may have been
picked for their outcome, as known negatives are, and then say nothing about the rest. That cannot
happen where a stretch of the ranking was checked nearly whole. Elsewhere it is one explanation that
the outcomes are weighed against. But no way of picking finds more rows of a class than there are.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit, kl_div, logit, logsumexp, softmax

from puprior.base.arrays import Floats, Ints, Mask
from puprior.base.priors import central_range
from puprior.base.sampling import evenly_spaced
from puprior.prior.types import Finding
from puprior.review.outlook import Outlook
from puprior.review.scenarios import COUNT, Basis
from puprior.scoring.calibration import Calibration, shifted, spread

DRAWN, LEAST_KEPT = 3000, 60
"""Scenarios to choose from, half of them wild; and how many must share the weight in the end."""
WILD_CHANCE = 0.05
BEYOND_BOUND = 0.1
"""A share above the upper bound needs biased labels too, which is so much less likely."""
SUREST = 0.001, 0.995
"""No scenario is so sure of a row that one slip of a checker would rule it out."""
SLACK = 0.05
"""Even where a scenario is sure, this share of the rows may turn out to be of the other class."""
STRETCH, NEARLY_WHOLE = 21, 0.5
PICKING = np.array([0, -16, -4, -2, 2, 4, 16])
"""How picking rows for their outcome may move their log-odds; 0 is not at all."""
IF_MIXED, IF_ALIKE = [54, 1, 1, 1, 1, 1, 1], [2, 100, 1, 1, 1, 1, 100]
"""The odds of each beforehand: if both outcomes occur, and if only one does."""


def learn_from_checks(
    basis: Basis, outcomes: Floats, groups: Ints | None, seed: int
) -> tuple[Finding, Outlook]:
    """The finding and the outlook once ``outcomes`` are known, however the rows were picked."""
    rng, n_unlabeled = np.random.default_rng(seed), (~basis.labeled).sum()
    fair = _in_checked_stretch(basis, outcomes)
    knots, curves = basis.draw(DRAWN, rng, DRAWN // 2)
    counts = curves @ spread(basis.scores[~basis.labeled], knots)
    chances = np.repeat([1 - WILD_CHANCE, WILD_CHANCE], DRAWN // 2)
    chances[counts > (basis.finding.upper_bound or 1) * n_unlabeled] *= BEYOND_BOUND
    curves, overlooked = _likely(basis, outcomes, fair, knots, curves, np.log(chances), rng)
    outlook = Outlook(
        basis.scores,
        basis.labeled,
        outcomes,
        Calibration(knots, curves[0]),
        curves,
        basis.level,
        groups,
    )
    rows, found = spread(basis.scores[outlook.open], knots), np.nansum(outcomes)
    shares = (found + np.clip(curves @ rows + overlooked, 0, rows.sum())) / n_unlabeled
    alpha = float(np.median(shares))
    # Which of the open rows are positive is a matter of luck too.
    luck = outlook.counts(rows[None], rng)[:, 0] - curves @ rows
    drawn = np.clip(
        shares + luck / n_unlabeled, found / n_unlabeled, (found + rows.sum()) / n_unlabeled
    )
    low, high = np.clip(central_range(drawn, basis.level), [0, alpha], [alpha, 1]).tolist()
    bound = min(max(basis.finding.upper_bound or 1, high), (found + rows.sum()) / n_unlabeled)
    finding = replace(basis.finding, alpha=alpha, interval=(low, high), upper_bound=float(bound))
    return finding, _at_shares(outlook, alpha, shares)


def learn_from_audit(
    basis: Basis, outcomes: Floats, drawn: Mask, audited: Finding, shares: Floats, seed: int
) -> Outlook:
    """The outlook under an audit's ``shares``. Its rows, ``drawn``, only shape the curves."""
    rng, fair = np.random.default_rng(seed), drawn | _in_checked_stretch(basis, outcomes)
    knots, curves = basis.draw(DRAWN, rng, DRAWN // 2)
    curves, _ = _likely(basis, outcomes, fair, knots, curves, np.zeros(DRAWN), rng)
    outlook = Outlook(
        basis.scores, basis.labeled, outcomes, Calibration(knots, curves[0]), curves, basis.level
    )
    # Each scenario takes the share of its own rank, which moves it least.
    own = curves @ spread(basis.scores[outlook.open], knots)
    return _at_shares(outlook, audited.alpha, np.sort(shares)[own.argsort().argsort()])


def _at_shares(outlook: Outlook, alpha: float, shares: Floats) -> Outlook:
    """Shift the scenarios to their shares of all unlabeled rows, and the best map to ``alpha``."""
    knots, found = outlook.best.knots, np.nansum(outlook.outcomes)
    rows, n_unlabeled = spread(outlook.scores[outlook.open], knots), (~outlook.labeled).sum()
    means = (np.r_[alpha, shares] * n_unlabeled - found) / max(rows.sum(), 1)
    curves = shifted(outlook.curves, rows, means[1:])
    # The mean of all would need a long shift, which spoils its fit to the checks.
    nearest = curves[np.argsort(np.abs(shares - alpha))[: COUNT // 4]].mean(axis=0)
    best = shifted(nearest[None], rows, means[:1])[0]
    return replace(outlook, best=Calibration(knots, best), curves=curves)


def _in_checked_stretch(basis: Basis, outcomes: Floats) -> Mask:
    rows = np.flatnonzero(~basis.labeled)
    rows = rows[np.argsort(-basis.scores[rows], kind="stable")]
    checked, fair = ~np.isnan(outcomes[rows]), np.zeros(len(outcomes), bool)
    # Where only one outcome is recorded, the gaps between the rows may well be the other one.
    needed = NEARLY_WHOLE if len(np.unique(outcomes[rows[checked]])) > 1 else 0.99
    around = pd.Series(checked).rolling(STRETCH, min_periods=1, center=True).mean()
    fair[rows] = checked & (around.to_numpy() > needed)
    return fair


def _likely(
    basis: Basis,
    outcomes: Floats,
    fair: Mask,
    knots: Floats,
    curves: Floats,
    before: Floats,
    rng: np.random.Generator,
) -> tuple[Floats, Floats]:
    """A draw of the curves, whose log-chances are ``before``, in the light of the outcomes.

    Also the positives that picking for the outcome left among the open rows, for each.
    """
    other = ~np.isnan(outcomes) & ~fair

    def log_likelihood(rows: Mask, shift: float) -> Floats:
        found, cleared = (spread(basis.scores[rows & (outcomes == y)], knots) for y in (1, 0))
        used = found + cleared > 0
        p = expit(logit(np.clip(curves[:, used], *SUREST)) + shift)
        return np.log(p) @ found[used] + np.log1p(-p) @ cleared[used]

    odds = np.array(IF_MIXED if len(np.unique(outcomes[other])) > 1 else IF_ALIKE)
    by_picking = np.log(odds)[:, None] + [log_likelihood(other, shift) for shift in PICKING]
    fit = log_likelihood(fair, 0) + logsumexp(by_picking, axis=0)
    fit -= _shortfall(basis, outcomes * np.where(other, 1, np.nan), knots, curves)
    # Very many checks would leave a single scenario, and no range. They then count for less.
    for power in 0.8 ** np.arange(60):
        weights = softmax(before + power * fit)
        if 1 / (weights @ weights) >= LEAST_KEPT:
            break
    kept = evenly_spaced(np.arange(DRAWN), COUNT, weights)
    was_picked = rng.random(COUNT) > softmax(by_picking, axis=0)[0, kept]
    expected = curves[kept] @ spread(basis.scores[other], knots)
    return curves[kept], was_picked * (expected - outcomes[other].sum())


def _shortfall(basis: Basis, outcomes: Floats, knots: Floats, curves: Floats) -> Floats:
    """How unlikely it is, as a log, that a scenario holds the rows that were found and cleared.

    Negatives are counted from the top of the ranking, and positives from its foot.
    """
    rows, found, cleared = (
        spread(basis.scores[mask], knots) for mask in (~basis.labeled, outcomes == 1, outcomes == 0)
    )
    positives = curves.clip(SLACK, 1 - SLACK) * rows
    total = np.zeros(len(curves))
    for seen, held in (found, positives), (cleared[::-1], (rows - positives)[:, ::-1]):
        seen, held = seen.cumsum(), held.cumsum(axis=1) + 1e-9
        total += kl_div(np.maximum(seen, held), held).max(axis=1)
    return total
