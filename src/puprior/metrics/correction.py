"""From the shares of labeled and unlabeled rows above a threshold to the true error rates.

With the prior a and the purity b, and shares g and h of the labeled and unlabeled rows above it,
the true positive rate is ((1 - a) g - (1 - b) h) / (b - a), and the false one (b h - a g) / (b -
a).

Noise can push these outside [0, 1], so they are clipped. The curves are made monotone by isotonic
regression. The papers take a running maximum, which errs in the model's favour.
"""

import warnings
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
from scipy.optimize import isotonic_regression

from puprior.base.arrays import Floats, Ints, Mask
from puprior.base.errors import EstimateWarning, InputError, advice
from puprior.base.priors import pooled_prior
from puprior.base.ranks import auc_pu
from puprior.base.sampling import effective_size, evenly_spaced
from puprior.data.columns.cells import warn
from puprior.data.ledger import Ledger
from puprior.data.object import Data
from puprior.inputs import read_inputs
from puprior.metrics.confusion import Confusion
from puprior.pipeline import assess
from puprior.prior.bias.blind import blind_ranges, nothing_known
from puprior.prior.settings import Settings
from puprior.prior.share import Share
from puprior.scoring.ranking import Ranking

# Standard errors by which the scores must contradict the prior. Set high by hand, because the
# largest of many tests counts.
CONTRADICTION = 4.0
_DRAWN = 5000  # enough scores to follow the weights of few labeled rows closely


@dataclass(frozen=True)
class Correction:
    """Checked scores, and the shares of positives in the two samples (``alpha < purity``).

    Under biased labels, ``weights`` say how much each row stands for the hidden positives.
    ``doubt`` is the interval of ``alpha`` and its level, if known.
    """

    scores: Floats
    labeled: Mask
    alpha: float
    purity: float = 1.0
    pooled: bool = False
    weights: Floats | None = None
    groups: Ints | None = None
    doubt: tuple[tuple[float, float], float] | None = None

    @cached_property
    def samples(self) -> tuple[Floats, Floats]:
        """The sorted scores of a random sample of the positives, and of the unlabeled rows."""
        positives, unlabeled = (
            np.sort(self.scores[side]) for side in (self.labeled, ~self.labeled)
        )
        if self.weights is not None:
            positives = evenly_spaced(self.scores, max(len(positives), _DRAWN), self.weights)
        return positives, unlabeled

    @cached_property
    def thresholds(self) -> Floats:
        """Infinity, then every distinct score from the highest down."""
        return np.r_[np.inf, np.unique(self.scores)[::-1]]

    @property
    def positive(self) -> float:
        """Share of positives in the population that is measured."""
        if not self.pooled:
            return self.alpha
        n_unlabeled, n_labeled = np.bincount(self.labeled)
        return pooled_prior(self.alpha, n_labeled, n_unlabeled, self.purity)

    def shares_above(self, thresholds: Floats) -> list[Floats]:
        """Shares of the labeled and of the unlabeled rows that reach each threshold."""
        return [(len(v) - np.searchsorted(v, thresholds)) / len(v) for v in self.samples]

    def rates(self, thresholds: Floats) -> tuple[Floats, Floats]:
        """True and false positive rates: unbiased, so noise can take them outside [0, 1]."""
        labeled, unlabeled = self.shares_above(thresholds)
        step = (labeled - unlabeled) / (self.purity - self.alpha)
        tpr = labeled + (1 - self.purity) * step
        if self.pooled and self.weights is not None:
            # The labeled positives score unlike the hidden ones, and count as they are.
            known = replace(self, weights=None).shares_above(thresholds)[0]
            tpr += (known - labeled) * self.labeled.mean() * self.purity / self.positive
        return tpr, unlabeled - self.alpha * step

    def at(self, thresholds: Floats) -> Confusion:
        tpr, fpr = np.clip(self.rates(thresholds), 0, 1)
        return Confusion(tpr, fpr, self.positive)

    def curve(self) -> Confusion:
        """The rates at every threshold, moved as little as possible to make them rise from 0 to 1.

        The papers take a running maximum, which always errs in the model's favour.
        """
        tpr, fpr = (
            np.r_[0, np.clip(isotonic_regression(rate[1:-1]).x, 0, 1), 1]
            for rate in self.rates(self.thresholds)
        )
        return Confusion(tpr, fpr, self.positive)

    def roc_auc(self) -> float:
        both = np.concatenate(self.samples)
        plain = auc_pu(both, np.arange(len(both)) < len(self.samples[0]))
        area = 0.5 + (plain - 0.5) / (self.purity - self.alpha)
        return float(np.clip(area, 0, 1))

    def average_precision(self) -> float:
        curve = self.curve()
        return float(min(np.sum(np.diff(curve.recall) * curve.precision[1:]), 1))

    def best_threshold(self, measure: str) -> float:
        """Midway between the two scores that the best cut separates."""
        cuts = self.thresholds
        best = int(np.argmax(getattr(self.at(cuts), measure)))
        if best == len(cuts) - 1:
            return float(cuts[-1])
        above_the_rest = np.nextafter(cuts[best + 1], np.inf)
        midway = cuts[max(best, 1)] / 2 + cuts[best + 1] / 2
        return float(max(midway, above_the_rest))

    def contradicts_prior(self) -> bool:
        """Do far fewer unlabeled rows score high than the hidden positives alone would?"""
        labeled, unlabeled = self.shares_above(self.thresholds)
        n_labeled = effective_size(self.labeled, self.groups, self.weights)
        n_unlabeled = effective_size(~self.labeled, self.groups)
        ratio = self.alpha / self.purity
        least = ratio * labeled
        share = (least + np.minimum(least, unlabeled)) / 2  # if both estimate the same share
        variance = share * ((ratio - share) / n_labeled + (1 - share) / n_unlabeled)
        return bool((least - unlabeled > CONTRADICTION * np.sqrt(variance)).any())


def correct(
    s: Any,
    scores: Any,
    prior: Any,
    purity: Any,
    pooled: bool = False,
    groups: Any = None,
    bias: Any = None,
) -> Correction:
    """Check a public metric's arguments, and estimate the prior if it is "auto"."""
    data, _, ranking = read_inputs(scores, s, "score", groups=groups, bias=bias, lenient=True)
    assert ranking
    if not isinstance(purity, Real) or not 0 < float(purity) <= 1:
        raise InputError(
            "purity, the share of true positives among the labeled rows, "
            f"must be above 0 and at most 1, not {purity!r}."
        )
    if data.seeks_causes:
        raise InputError(
            "A score has no columns to search for a bias. Name what labeling depends on: "
            f"{advice('est.bias_check.columns', 'the warning of puprior estimate')} has suspects."
        )
    if isinstance(prior, str) and prior == "auto":
        return _estimated(data, ranking.scores, float(purity), pooled)
    alpha = check_prior(prior, float(purity))
    scores, purity = ranking.scores, float(purity)
    weights = _weights_under_bias(data, scores, alpha, purity) if data.causes else None
    correction = Correction(scores, data.labeled, alpha, purity, pooled, weights, data.groups)
    if correction.contradicts_prior():
        warnings.warn(
            f"{advice('prior=', '--prior ')}{prior:g} is too high for these scores: fewer "
            "unlabeled rows score high than "
            "it implies, so the corrected metrics flatter the model. The prior is the share of "
            "positives among the unlabeled rows only, and the scores must be out of sample.",
            EstimateWarning,
            stacklevel=3,
        )
    return correction


def check_prior(prior: Any, purity: float) -> float:
    if isinstance(prior, bool) or not isinstance(prior, Real) or not 0 <= float(prior) < purity:
        raise InputError(
            "prior, the share of positives among the unlabeled rows, must be at least 0 and "
            f"below {purity:g}, their share among the labeled rows, not {prior!r}."
        )
    return float(prior)


def _estimated(data: Data, scores: Floats, purity: float, pooled: bool) -> Correction:
    """With the prior that the scores give, on the rows of which the labels say something."""
    phrases, known = blind_ranges(data.causes, data.labeled)
    if phrases and not data.labeled[known].all():
        unknown = nothing_known(phrases, float(np.mean(~known[~data.labeled])))
        warn(f"{unknown} The metrics leave them out. With a known prior, they cover all rows.")
        data, scores = data.take(known), scores[known]
    found, weights = _share_and_weights(data, scores)
    found.warn(stacklevel=4)
    if found.alpha >= 1:
        raise InputError(
            "These scores do not tell labeled from unlabeled rows, so they give no prior. "
            f"Pass {advice('the prior as a number', '--prior')}, from an estimate on the features "
            "or from an audited sample."
        )
    doubt = (found.ends[0] * purity, found.ends[1] * purity), found.level
    alpha = found.alpha * purity
    return Correction(scores, data.labeled, alpha, purity, pooled, weights, data.groups, doubt)


def _share_and_weights(data: Data, scores: Floats) -> tuple[Share, Floats | None]:
    """What the scores give. Under a bias, only the labeled rows have a weight."""
    result = assess(data, Ledger(), Ranking.of(scores), Settings())
    weights = result.row_ranking.weights
    return result.share, None if weights is None else weights * data.labeled


def _weights_under_bias(data: Data, scores: Floats, alpha: float, purity: float) -> Floats:
    """How much each row stands for the hidden positives, if their share is known."""
    found, weights = _share_and_weights(data, scores)
    weights = data.labeled * 1.0 if weights is None else weights
    phrases, known = blind_ranges(data.causes, data.labeled)
    if phrases:
        blind = float(np.mean(~known[~data.labeled]))
        warn(
            f"{nothing_known(phrases, blind)} The metrics put there the positives that the prior "
            "leaves over, and take the score to be unable to find them."
        )
        left_over = np.clip(alpha - found.alpha * purity, 0, blind)
        weights[~known] = left_over / max(alpha - left_over, 1e-9) * weights.sum() / (~known).sum()
    return weights
