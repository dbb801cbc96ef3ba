"""The usual measures, from true and false positive rates, for many thresholds at once."""

from dataclasses import dataclass

import numpy as np

from puprior.base.arrays import Floats

MEASURES = ("precision", "recall", "accuracy", "balanced_accuracy", "f1", "mcc")


@dataclass(frozen=True)
class Confusion:
    """Rates in [0, 1], in a population of which a share ``positive`` is positive."""

    tpr: Floats
    fpr: Floats
    positive: float

    @property
    def found(self) -> Floats:
        """Share of the population that is positive and called so."""
        return self.positive * self.tpr

    @property
    def called(self) -> Floats:
        """Share of the population that is called positive."""
        return self.found + (1 - self.positive) * self.fpr

    @property
    def precision(self) -> Floats:
        return _ratio(self.found, self.called)

    @property
    def recall(self) -> Floats:
        return self.tpr

    @property
    def accuracy(self) -> Floats:
        return self.found + (1 - self.positive) * (1 - self.fpr)

    @property
    def balanced_accuracy(self) -> Floats:
        return (1 + self.tpr - self.fpr) / 2

    @property
    def f1(self) -> Floats:
        return _ratio(2 * self.found, self.positive + self.called)

    @property
    def mcc(self) -> Floats:
        classes = np.float64(self.positive * (1 - self.positive))
        scale = np.sqrt(_ratio(classes, self.called * (1 - self.called)))
        return np.clip((self.tpr - self.fpr) * scale, -1, 1)


def _ratio(top: Floats | np.float64, bottom: Floats) -> Floats:
    """0 where the measure is undefined, as in scikit-learn."""
    return np.divide(top, bottom, out=np.zeros_like(bottom), where=bottom > 0)
