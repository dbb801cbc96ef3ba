"""Learning from rows whose class someone has found out.

Scenarios are kept in proportion to how well they predict the outcomes. But rows may have been
picked for their outcome, as known negatives are, and then say nothing about the rest. That cannot
happen where a stretch of the ranking was checked nearly whole. Elsewhere it is one explanation that
the outcomes are weighed against. However the rows were picked, a scenario is penalised if it
predicts fewer positives, or fewer negatives, than were already found.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import expit, kl_div, logit, logsumexp, softmax

from puprior.base.arrays import Floats, Mask
from puprior.base.priors import central_range
from puprior.base.sampling import evenly_spaced
from puprior.data.object import Data
from puprior.prior.share import Share
from puprior.review.forecast import Forecast
from puprior.review.scenarios import COUNT, draw_scenarios
from puprior.scoring.calibration import Calibration, Scenarios, shifted, spread
from puprior.scoring.ranking import Ranking

DRAWN, LEAST_KEPT = 3000, 60
"""Scenarios to choose from, half of them diffuse; and how many must share the weight in the end."""
DIFFUSE_CHANCE = 0.05
BEYOND_BOUND = 0.1
"""A share above the upper bound needs biased labels too, which is so much less likely."""
SUREST = 0.001, 0.995
"""No scenario is so sure of a row that one slip of a checker would rule it out."""
SLACK = 0.05
"""Even where a scenario is sure, this share of the rows may turn out to be of the other class."""
SHARE_SLACK = 2
"""The variance of a curve's own share, over that of the settled one. Set by hand."""
STRETCH, NEARLY_WHOLE = 21, 0.5
PICKING = np.array([0, -16, -4, -2, 2, 4, 16])
"""How picking rows for their outcome may move their log-odds; 0 is not at all."""
IF_MIXED, IF_ALIKE = [54, 1, 1, 1, 1, 1, 1], [2, 100, 1, 1, 1, 1, 100]
"""The odds of each beforehand: if both outcomes occur, and if only one does."""


def learn_from_checks(
    data: Data, ranking: Ranking, first: Share, outcomes: Floats, seed: int
) -> tuple[Share, Scenarios]:
    """The share and the calibration once ``outcomes`` are known, however the rows were picked."""
    vouched = first.if_random or first
    share, calibration = _if_random(data, ranking, vouched, outcomes, seed)
    share = if_random = replace(share, rests_on="checks")
    if first.if_random is None or ranking.ceilings is None:
        return share, calibration
    if first.ends[0] < vouched.ends[0]:
        # The labels gave no lower end, so it must come from the checks alone.
        from_zero = replace(vouched, interval=(first.ends[0], vouched.ends[1]))
        wider, scenarios = _if_random(data, ranking, from_zero, outcomes, seed)
        share = replace(share, interval=(min(share.ends[0], wider.ends[0]), share.ends[1]))
        share = replace(share, scenarios=wider.scenarios)
        calibration = calibration._replace(curves=scenarios.curves)
    # Checks say nothing of a bias against rows that are unlike them, so no ceiling falls.
    ceilings = raised_ceilings(ranking, outcomes)
    assert ceilings is not None
    most = np.where(np.isnan(outcomes), ceilings, outcomes)[~data.labeled]
    high = max(share.ends[1], float(np.average(most, weights=data.relative_weights[~data.labeled])))
    first = replace(
        first, rests_on="checks", if_random=if_random, alpha=share.alpha, scenarios=share.scenarios
    )
    margin, left = first.bound - first.ends[1], np.where(outcomes == 0, 0, 1)[~data.labeled]
    limit = float(np.average(left, weights=data.relative_weights[~data.labeled]))
    interval, bound = (share.ends[0], high), max(min(high + margin, limit), high, share.bound)
    return replace(first, interval=interval, upper_bound=bound), calibration


def raised_ceilings(ranking: Ranking, outcomes: Floats) -> Floats | None:
    """The rows between checked ones may be positive as often as those were.

    That is so if the checks are a fair sample, and may reveal positives of a kind that is never
    known. Checks with only one outcome are no such sample.
    """
    rows = np.flatnonzero(~np.isnan(outcomes))
    if ranking.ceilings is None or len(np.unique(outcomes[rows])) < 2:
        return ranking.ceilings
    knots, at, counts = np.unique(ranking.scores[rows], return_inverse=True, return_counts=True)
    rates = isotonic_regression(np.bincount(at, outcomes[rows]) / counts, weights=counts).x
    return np.maximum(ranking.ceilings, np.interp(ranking.scores, knots, rates, left=0))


def _if_random(
    data: Data, ranking: Ranking, first: Share, outcomes: Floats, seed: int
) -> tuple[Share, Scenarios]:
    rng, n_unlabeled = np.random.default_rng(seed), (~data.labeled).sum()
    knots, curves = draw_scenarios(ranking, data.labeled, first, rng, DRAWN, DRAWN // 2)
    checks = _Checks(ranking.scores, data, outcomes, knots)
    chances = np.repeat([1 - DIFFUSE_CHANCE, DIFFUSE_CHANCE], DRAWN // 2)
    chances[curves @ checks.weight_at(~data.labeled) > first.bound * n_unlabeled] *= BEYOND_BOUND
    curves, overlooked = checks.likely(curves, np.log(chances), checks.in_whole_stretch(), rng)
    rows, found = checks.open_rows(), checks.found()
    shares = (found + np.clip(curves @ rows + overlooked, 0, rows.sum())) / n_unlabeled
    alpha, most = float(np.median(shares)), (found + rows.sum()) / n_unlabeled

    # Within one scenario, the number of positives among the open rows still varies by chance.
    best = Calibration(knots, curves[0])
    forecast = Forecast(ranking.scores, data.labeled, outcomes, best, curves, groups=data.groups)
    noise = forecast.counts(rows[None], rng)[:, 0] - curves @ rows
    drawn = np.clip(shares + noise / n_unlabeled, found / n_unlabeled, most)
    low, high = np.clip(central_range(drawn, first.level), [0, alpha], [alpha, 1]).tolist()
    bound = float(min(max(first.bound, high), most))
    share = replace(first, alpha=alpha, interval=(low, high), upper_bound=bound)
    return replace(share, scenarios=np.sort(shares)), checks.at_shares(curves, alpha, shares)


def calibrated_to(
    data: Data,
    ranking: Ranking,
    share: Share,
    outcomes: Floats,
    planned: Mask,
    first: Floats,
    seed: int,
) -> Scenarios:
    """The calibration under a ``share`` that checks have settled, and its scenarios.

    The outcomes only shape the curves. ``planned`` marks the rows that a plan chose, and so
    nobody for their outcome. The caller may have worked down the ``first`` scores.
    """
    assert share.scenarios is not None
    rng = np.random.default_rng(seed)
    # If the labels gave a higher share, the top may be impure. Their scenarios allow for that.
    start = max(share, share.from_labels or share, key=lambda each: each.alpha)
    knots, curves = draw_scenarios(ranking, data.labeled, start, rng, DRAWN, DRAWN // 2)
    checks = _Checks(ranking.scores, data, outcomes, knots)
    before = np.zeros(DRAWN)
    if not planned.any():
        # The caller's checks may cover little of the ranking. So the curves that need no long
        # shift to reach the share get a head start.
        left = curves @ checks.open_rows()
        wanted = share.scenarios * (~data.labeled).sum() - checks.found()
        left, wanted = (np.log1p(each.clip(0)) for each in (left, wanted))
        before -= (left - wanted.mean()) ** 2 / (2 * SHARE_SLACK * wanted.var() + 0.01)
    fair = planned | replace(checks, scores=first).in_whole_stretch() | checks.in_whole_stretch()
    curves, _ = checks.likely(curves, before, fair, rng)
    # Each scenario takes the share of its own rank, which moves it least.
    ranks = (curves @ checks.open_rows()).argsort().argsort()
    return checks.at_shares(curves, share.alpha, share.scenarios[ranks])


@dataclass(frozen=True, eq=False)
class _Checks:
    """The outcomes along the ranking, to hold curves with these ``knots`` against."""

    scores: Floats
    data: Data
    outcomes: Floats
    knots: Floats

    @property
    def labeled(self) -> Mask:
        return self.data.labeled

    def at(self, rows: Mask) -> Floats:
        """How many of these rows lie at each knot."""
        return spread(self.scores[rows], self.knots)

    def weight_at(self, rows: Mask) -> Floats:
        """As :meth:`at`, with the caller's weights, which average 1 over the unlabeled rows."""
        return spread(self.scores[rows], self.knots, self.data.relative_weights[rows])

    def open_rows(self) -> Floats:
        return self.weight_at(~self.labeled & np.isnan(self.outcomes))

    def found(self) -> float:
        return float(self.data.relative_weights[self.outcomes == 1].sum())

    def in_whole_stretch(self) -> Mask:
        """The checked rows whose neighbours in the ranking were mostly checked too."""
        rows = np.flatnonzero(~self.labeled)
        rows = rows[np.argsort(-self.scores[rows], kind="stable")]
        checked, fair = ~np.isnan(self.outcomes[rows]), np.zeros(len(self.outcomes), bool)
        # Where only one outcome is recorded, the gaps between the rows may well be the other one.
        needed = NEARLY_WHOLE if len(np.unique(self.outcomes[rows[checked]])) > 1 else 0.99
        near, room = (np.convolve(v, np.ones(STRETCH)) for v in (checked, np.ones(len(rows))))
        fair[rows] = checked & ((near / room)[STRETCH // 2 :][: len(rows)] > needed)
        return fair

    def likely(
        self, curves: Floats, before: Floats, fair: Mask, rng: np.random.Generator
    ) -> tuple[Floats, Floats]:
        """A draw of the curves, whose log-chances are ``before``, in the light of the outcomes.

        ``fair`` marks the rows that cannot have been picked for their outcome. The second result
        has, for each curve, the positives that such picking left among the open rows.
        """
        outcomes, other = self.outcomes, ~np.isnan(self.outcomes) & ~fair

        def log_likelihood(rows: Mask, shift: float) -> Floats:
            found, cleared = (self.at(rows & (outcomes == y)) for y in (1, 0))
            used = found + cleared > 0
            p = expit(logit(np.clip(curves[:, used], *SUREST)) + shift)
            return np.log(p) @ found[used] + np.log1p(-p) @ cleared[used]

        odds = np.array(IF_MIXED if len(np.unique(outcomes[other])) > 1 else IF_ALIKE)
        by_picking = np.log(odds)[:, None] + [log_likelihood(other, shift) for shift in PICKING]
        fit = log_likelihood(fair, 0) + logsumexp(by_picking, axis=0)
        fit -= self.shortfall(curves, other)
        # Very many checks would leave a single scenario, and no range. They then count for less.
        for power in 0.8 ** np.arange(60):
            weights = softmax(before + power * fit)
            if 1 / (weights @ weights) >= LEAST_KEPT:
                break
        kept = evenly_spaced(np.arange(DRAWN), COUNT, weights)
        was_picked = rng.random(COUNT) > softmax(by_picking, axis=0)[0, kept]
        return curves[kept], was_picked * (curves[kept] @ self.at(other) - outcomes[other].sum())

    def shortfall(self, curves: Floats, rows: Mask) -> Floats:
        """A penalty for each curve that predicts fewer of a class than these rows have shown.

        Negatives are counted from the top of the ranking, and positives from its foot.
        """
        found, cleared = (self.at(rows & (self.outcomes == y)) for y in (1, 0))
        unlabeled, total = self.at(~self.labeled), np.zeros(len(curves))
        positives = curves.clip(SLACK, 1 - SLACK) * unlabeled
        for seen, held in (found, positives), (cleared[::-1], (unlabeled - positives)[:, ::-1]):
            seen, held = seen.cumsum(), held.cumsum(axis=1) + 1e-9
            total += kl_div(np.maximum(seen, held), held).max(axis=1)
        return total

    def at_shares(self, curves: Floats, alpha: float, shares: Floats) -> Scenarios:
        """Shift the curves to their shares of all unlabeled rows, and the best map to ``alpha``."""
        rows, found = self.open_rows(), self.found()
        means = (np.r_[alpha, shares] * (~self.labeled).sum() - found) / max(rows.sum(), 1)
        curves = shifted(curves, rows, means[1:])
        # The mean of all would need a long shift, which spoils its fit to the checks.
        nearest = curves[np.argsort(np.abs(shares - alpha))[: COUNT // 4]].mean(axis=0)
        best = shifted(nearest[None], rows, means[:1])[0]
        return Scenarios(Calibration(self.knots, best), curves)
