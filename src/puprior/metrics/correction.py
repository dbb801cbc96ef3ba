"""From the shares of labeled and unlabeled rows above a threshold to the true error rates.

With the prior a and the purity b, and shares g and h of the labeled and unlabeled rows above it,
the true positive rate is ((1 - a) g - (1 - b) h) / (b - a), and the false one (b h - a g) / (b -
a).

Noise can push these outside [0, 1], so they are clipped. The curves are made monotone by isotonic
regression. The papers take a running maximum, which errs in the model's favour.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real

import numpy as np
from scipy.optimize import isotonic_regression

from puprior.base.arrays import Floats, Ints, Mask
from puprior.base.association import auc_pu
from puprior.base.errors import InputError
from puprior.base.priors import pooled_prior
from puprior.base.sampling import effective_size, evenly_spaced
from puprior.metrics.confusion import MEASURES, Confusion

# Standard errors by which the scores must contradict the prior. Set high by hand, because the
# largest of many tests counts.
CONTRADICTION = 4.0
_DRAWN = 5000  # enough scores to follow the weights of few labeled rows closely


@dataclass(frozen=True)
class Correction:
    """Checked scores, and the shares of positives in the two samples (``alpha < purity``).

    Under biased labels, ``weights`` say how much each row stands for the hidden positives.
    ``doubt`` is the interval of ``alpha`` and its level, if known; and ``if_random`` the narrower
    interval that random labels would give. ``sample_weight`` says how many rows each stands for.
    """

    scores: Floats
    labeled: Mask
    alpha: float
    purity: float = 1.0
    pooled: bool = False
    weights: Floats | None = None
    groups: Ints | None = None
    doubt: tuple[tuple[float, float], float] | None = None
    if_random: tuple[float, float] | None = None
    sample_weight: Floats | None = None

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
        scores = self.scores if self.sample_weight is None else self.scores[self.sample_weight > 0]
        return np.r_[np.inf, np.unique(scores)[::-1]]

    @property
    def positive(self) -> float:
        """Share of positives in the population that is measured."""
        if not self.pooled:
            return self.alpha
        n_unlabeled, n_labeled = np.bincount(self.labeled, self.sample_weight)
        return pooled_prior(self.alpha, n_labeled, n_unlabeled, self.purity)

    def shares_above(self, thresholds: Floats) -> list[Floats]:
        """Shares of the labeled and of the unlabeled rows that reach each threshold."""
        if self.sample_weight is None:
            return [(len(v) - np.searchsorted(v, thresholds)) / len(v) for v in self.samples]
        order = np.argsort(self.scores)
        places = np.searchsorted(self.scores[order], thresholds)
        sides = (self.sample_weight[order] * side[order] for side in (self.labeled, ~self.labeled))
        below = [np.r_[0, side.cumsum()] for side in sides]
        return [1 - weight[places] / weight[-1] for weight in below]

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

    def measure(self, name: str, threshold: float) -> float:
        """One of ``MEASURES``, for calling the rows from ``threshold`` up positive."""
        if not isinstance(threshold, Real) or np.isnan(float(threshold)):
            raise InputError(f"threshold must be a number on the scores' scale, not {threshold!r}.")
        return float(getattr(self.at(np.array([float(threshold)])), name)[0])

    def summary(self, threshold: float | None) -> dict[str, float]:
        """Every metric. Without a threshold, the best one for F1 is used."""
        threshold = self.best_threshold("f1") if threshold is None else threshold
        decisions = {name: self.measure(name, threshold) for name in MEASURES}
        figures = {"prior": self.alpha, "auc_pu": auc_pu(self.scores, self.labeled)}
        figures |= {"roc_auc": self.roc_auc(), "average_precision": self.average_precision()}
        return figures | {"threshold": float(threshold)} | decisions

    def curve(self) -> Confusion:
        """The rates at every threshold, moved as little as possible so that they rise."""
        tpr, fpr = (
            np.r_[0, np.clip(isotonic_regression(rate[1:-1]).x, 0, 1), 1]
            for rate in self.rates(self.thresholds)
        )
        return Confusion(tpr, fpr, self.positive)

    def roc_auc(self) -> float:
        labeled, unlabeled = self.shares_above(self.thresholds)
        plain = np.trapezoid(labeled, unlabeled)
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
        known = self.sample_weight if self.weights is None else self.weights
        n_labeled = effective_size(self.labeled, self.groups, known)
        n_unlabeled = effective_size(~self.labeled, self.groups, self.sample_weight)
        ratio = self.alpha / self.purity
        least = ratio * labeled
        share = (least + np.minimum(least, unlabeled)) / 2  # if both estimate the same share
        variance = share * ((ratio - share) / n_labeled + (1 - share) / n_unlabeled)
        return bool((least - unlabeled > CONTRADICTION * np.sqrt(variance)).any())
