"""What to expect of the rows that are still to check, with ranges."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from puprior.base.arrays import Floats, Ints, Mask
from puprior.base.priors import central_range
from puprior.base.sampling import effective_size
from puprior.scoring.calibration import Calibration, spread, spread_sets

# Chosen on seed 0 of the benchmark `decisions`.
CAUTION = 0.8
"""A short list must keep its promise in this share of the scenarios."""
_LENGTHS, _SHOWN_LENGTHS = 600, 8


@dataclass(frozen=True, eq=False)
class Forecast:
    """The rows' scores with their best map to probabilities, and with every scenario's.

    Attributes
    ----------
    outcomes
        1 or 0 for the checked rows, and NaN for the others.
    curves : shape (n_scenarios, n_knots)
        Probabilities at the knots of ``best``, for rows that have not been checked.
    ceilings
        Each row's highest probability under biased labels. No range ends below what they give.
    weights
        The caller's, over their mean among the unlabeled rows. Only an audit's width uses them.
    """

    scores: Floats
    labeled: Mask
    outcomes: Floats
    best: Calibration
    curves: Floats
    level: float = 0.9
    groups: Ints | None = None
    ceilings: Floats | None = None
    weights: Floats | None = None

    @cached_property
    def open(self) -> Mask:
        """The rows whose class nobody knows."""
        return ~self.labeled & np.isnan(self.outcomes)

    @cached_property
    def probabilities(self) -> Floats:
        return np.where(np.isnan(self.outcomes), self.best(self.scores), self.outcomes)

    @cached_property
    def to_check(self) -> Ints:
        """The positions of the open rows, likeliest first."""
        rows = np.flatnonzero(self.open)
        return rows[np.argsort(-self.scores[rows], kind="stable")]

    def counts(self, rows: Floats, rng: np.random.Generator) -> Floats:
        """Positives in each scenario among sets of open rows, with the noise of sampling.

        ``rows`` has a line for each set, from :func:`.spread_sets`.
        """
        design_effect = (~self.labeled).sum() / effective_size(~self.labeled, self.groups)
        sizes = rows.sum(axis=1)
        means = self.curves @ rows.T
        variances = design_effect * (self.curves * (1 - self.curves)) @ rows.T
        # A binomial count with that mean and variance stays within the set, as a normal would not.
        shares = np.clip(means / np.maximum(sizes, 1), 1e-12, 1 - 1e-12)
        trials = np.clip(sizes**2 * shares * (1 - shares) / (variances + 1e-12), 1, 1e9).round()
        return sizes * rng.binomial(trials.astype(np.int64), shares) / trials

    def finds(self, lengths: Ints | Sequence[int]) -> tuple[Floats, Floats, Floats]:
        """The positives to expect among the top rows, for rising ``lengths``, and their range."""
        rows = self._tops(np.asarray(lengths, int))
        expected = rows @ self.best.probabilities
        low, high = central_range(self.counts(rows, np.random.default_rng(0)), self.level)
        if self.ceilings is not None:
            high = np.maximum(high, np.r_[0, self.ceilings[self.to_check].cumsum()][[*lengths]])
        low, high = np.minimum(low, expected), np.maximum(high, expected)
        return expected, np.floor(low), np.ceil(high - 1e-9)

    def round_lengths(self) -> list[int]:
        """10, 20, 50, ... up to the first length that holds nearly all positives still hidden."""
        finds, rows = np.r_[0, self.probabilities[self.to_check].cumsum()], len(self.to_check)
        lengths = [*(k for e in range(1, 10) for m in (1, 2, 5) if (k := m * 10**e) < rows), rows]
        last = next(at for at, k in enumerate(lengths) if finds[k] >= 0.95 * finds[-1])
        return [k for k in lengths[: last + 1][-_SHOWN_LENGTHS:] if k]

    def select(self, fdr: float) -> Ints:
        """The longest top of the list in which a share ``fdr`` at most is expected to be false."""
        steps = np.geomspace(1, max(len(self.to_check), 1), _LENGTHS)
        lengths = np.unique(steps.round().astype(int))
        false = 1 - self.curves @ self._tops(lengths).T / lengths
        kept = np.maximum(np.quantile(false, CAUTION, axis=0), false.mean(axis=0)) <= fdr
        return self.to_check[: lengths[kept].max(initial=0)]

    def quality(self) -> Floats:
        """The lower and the upper ends of the scores' AUC and average precision; shape (2, 2)."""
        ends = central_range(self._quality(self.curves), self.level)
        if self.ceilings is None:
            return ends
        scores, knots = self.scores[self.open], self.best.knots
        most = spread(scores, knots, self.ceilings[self.open]) / spread(scores, knots).clip(1e-9)
        ends = np.r_[ends, self._quality(most[None].clip(0, 1))]
        return np.array([ends.min(axis=0), ends.max(axis=0)])

    def _quality(self, curves: Floats) -> Floats:
        knots = self.best.knots
        rows, found, cleared = (
            spread(self.scores[mask], knots)
            for mask in (self.open, self.outcomes == 1, self.outcomes == 0)
        )
        hidden = curves * rows + found
        # Which rows are positive varies by chance too, and that counts where they are few.
        hidden = np.random.default_rng(0).gamma(hidden + 1e-9) + 1e-300
        hidden *= ((curves @ rows + found.sum()) / hidden.sum(axis=1))[:, None]
        others = (1 - curves) * rows + cleared + 1e-12
        recall, alarms = (each / each.sum(axis=1, keepdims=True) for each in (hidden, others))
        auc = (recall * (alarms.cumsum(axis=1) - alarms / 2)).sum(axis=1)
        above, all_above = (
            each[:, ::-1].cumsum(axis=1)[:, ::-1] for each in (hidden, hidden + others)
        )
        return np.column_stack([auc, (recall * above / all_above).sum(axis=1)])

    def _tops(self, lengths: Ints) -> Floats:
        """The top rows of each length, spread over the knots."""
        rows = self.to_check[: lengths.max(initial=0)]
        sets = lengths.searchsorted(np.arange(len(rows)), "right")
        return spread_sets(self.scores[rows], self.best.knots, sets, len(lengths)).cumsum(axis=0)
