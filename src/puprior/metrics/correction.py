"""From the shares of labeled and unlabeled rows above a threshold to the true error rates."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
from scipy.optimize import isotonic_regression

from puprior.base.arrays import Floats, Ints, Mask
from puprior.base.errors import EstimateWarning, InputError, advice
from puprior.base.priors import pooled_prior
from puprior.base.ranks import auc_pu
from puprior.base.sampling import effective_size
from puprior.data.rows import read_scores
from puprior.estimators.run import run_method, warn_of
from puprior.metrics.confusion import Confusion
from puprior.transforms.scorer import Scorer

# Standard errors by which the scores must contradict the prior. It is the largest of many tests.
CONTRADICTION = 4.0


@dataclass(frozen=True)
class Correction:
    """Checked scores, and the shares of positives in the two samples (``alpha < purity``)."""

    scores: Floats
    labeled: Mask
    alpha: float
    purity: float = 1.0
    pooled: bool = False

    @cached_property
    def samples(self) -> tuple[Floats, Floats]:
        return np.sort(self.scores[self.labeled]), np.sort(self.scores[~self.labeled])

    @cached_property
    def thresholds(self) -> Floats:
        """Infinity, then every distinct score from the highest down."""
        return np.r_[np.inf, np.unique(self.scores)[::-1]]

    @property
    def positive(self) -> float:
        """Share of positives in the population that is measured."""
        if not self.pooled:
            return self.alpha
        n_labeled, n_unlabeled = map(len, self.samples)
        return pooled_prior(self.alpha, n_labeled, n_unlabeled, self.purity)

    def shares_above(self, thresholds: Floats) -> list[Floats]:
        """Shares of the labeled and of the unlabeled rows that reach each threshold."""
        return [(len(v) - np.searchsorted(v, thresholds)) / len(v) for v in self.samples]

    def rates(self, thresholds: Floats) -> tuple[Floats, Floats]:
        """True and false positive rates: unbiased, so noise can take them outside [0, 1]."""
        labeled, unlabeled = self.shares_above(thresholds)
        step = (labeled - unlabeled) / (self.purity - self.alpha)
        return labeled + (1 - self.purity) * step, unlabeled - self.alpha * step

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
        area = 0.5 + (auc_pu(self.scores, self.labeled) - 0.5) / (self.purity - self.alpha)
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

    def contradicts_prior(self, groups: Ints | None) -> bool:
        """Do far fewer unlabeled rows score high than the hidden positives alone would?"""
        labeled, unlabeled = self.shares_above(self.thresholds)
        n_labeled, n_unlabeled = (effective_size(s, groups) for s in (self.labeled, ~self.labeled))
        ratio = self.alpha / self.purity
        least = ratio * labeled
        share = (least + np.minimum(least, unlabeled)) / 2  # if both estimate the same share
        variance = share * ((ratio - share) / n_labeled + (1 - share) / n_unlabeled)
        return bool((least - unlabeled > CONTRADICTION * np.sqrt(variance)).any())


def correct(
    s: Any, scores: Any, prior: Any, purity: Any, pooled: bool = False, groups: Any = None
) -> Correction:
    """Check a public metric's arguments, and estimate the prior if it is "auto"."""
    scorer = Scorer(read_scores(scores, s, groups, lenient=True))
    values, labeled = scorer.scores, scorer.data.labeled
    if not isinstance(purity, Real) or not 0 < float(purity) <= 1:
        raise InputError(
            "purity, the share of true positives among the labeled rows, "
            f"must be above 0 and at most 1, not {purity!r}."
        )
    purity = float(purity)
    if isinstance(prior, str) and prior == "auto":
        alpha = _estimate(scorer) * purity
        return Correction(values, labeled, alpha, purity, pooled)
    correction = Correction(values, labeled, check_prior(prior, purity), purity, pooled)
    if correction.contradicts_prior(scorer.groups):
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


def _estimate(scorer: Scorer) -> float:
    finding = run_method("auto", scorer)
    warn_of(finding, stacklevel=4)
    if finding.alpha >= 1:
        raise InputError(
            "These scores do not tell labeled from unlabeled rows, so they give no prior. "
            "Pass the prior as a number, from estimate_prior(X, s) or from an audited sample."
        )
    return finding.alpha
