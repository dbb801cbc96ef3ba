"""What a model remembers of its training rows, to judge later batches by."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from puprior.base.arrays import Floats, Ints, Mask, Matrix, by_columns, dense
from puprior.base.association import promising_columns
from puprior.base.sampling import capped_rows, effective_size
from puprior.data.columns.cells import quote_all
from puprior.data.columns.kinds import Date
from puprior.data.encoder import Encoder

if TYPE_CHECKING:
    from puprior.pipeline import Result

# Set by hand.
MAX_FEATURES, MAX_ROWS = 300, 5000
DECILES = np.linspace(0.1, 0.9, 9)
LEAST_DRIFT = 0.25
"""A column has drifted if this share of its values, beyond chance, lies where it did not before."""
_PREFIX = "reference_"


class Reference(NamedTuple):
    """Plain arrays, so that they can be stored.

    Attributes
    ----------
    interval, sizes
        The prior's 90 % interval, and the effective sizes of the labeled and the unlabeled sample.
    spreads
        The variance of the probabilities on each side, over the squared gap between their means.
    features, cuts, shares
        For some features: a cut for missing values and nine deciles, and the share of each side's
        rows that do not pass each cut.
    """

    interval: Floats
    sizes: Floats
    spreads: Floats
    features: Ints
    cuts: Floats
    shares: Floats

    @classmethod
    def learn(cls, result: "Result") -> Self:
        data, weights = result.data, result.ranked.weights if result.ranked else None
        sides = data.labeled, ~data.labeled
        sizes = np.array([effective_size(side, data.groups, weights) for side in sides], float)
        rows = capped_rows(data.labeled, np.random.default_rng(0), (MAX_ROWS, MAX_ROWS))
        X = np.empty((len(rows), 0)) if data.X is None else data.X[rows]
        labeled = data.labeled[rows]
        features = promising_columns(X, labeled, MAX_FEATURES)
        # A matrix's column that was left out is 0 throughout, and may be anything in later rows.
        X = dense(X[:, features])
        features, X = features[X.any(axis=0)], X[:, X.any(axis=0)]

        def summary(part: Floats) -> Floats:
            values = _filled(part)
            deciles = np.quantile(values[~labeled], DECILES, axis=0, method="nearest")
            cuts = np.vstack([np.full(part.shape[1], -np.inf), deciles])
            return np.array([cuts, *(_below(values[side], cuts) for side in (labeled, ~labeled))])

        found = by_columns(summary, X)
        return cls(np.array(result.share.ends), sizes, np.zeros(2), features, found[0], found[1:])

    def with_spreads(self, probabilities: Floats, labeled: Mask) -> Self:
        sides = probabilities[labeled], probabilities[~labeled]
        gap = max(sides[0].mean() - sides[1].mean(), 0.01)
        return self._replace(spreads=np.array([side.var() for side in sides]) / gap**2)

    @property
    def ends(self) -> tuple[float, float]:
        return float(self.interval[0]), float(self.interval[1])

    def variance(self, weight: float) -> float:
        """The variance that the two fitted samples add to a batch with this weight of positives."""
        return float(np.array([weight, 1 - weight]) ** 2 @ (self.spreads / self.sizes))

    def watched(self, X: Matrix, n_rows: int) -> Floats:
        """A sample of the values to judge by, from a part of ``n_rows`` new rows."""
        return _filled(X[:: 1 + max(n_rows, X.shape[0]) // MAX_ROWS][:, self.features])

    def drift(self, watched: list[Floats], encoder: Encoder, prior: float) -> list[str]:
        """A warning if columns are unlike every mixture of the fitted classes."""
        values = np.vstack(watched)
        known, unlabeled = self.shares
        weights = np.linspace(-min(prior / (1 - prior), 3), 1, 21)[:, None, None]
        mixtures = unlabeled + weights * (known - unlabeled)
        gaps = np.abs(_below(values, self.cuts) - mixtures).max(axis=1).min(axis=0)
        by_chance = 2 * np.sqrt(1 / len(values) + 1 / self.sizes[1])
        drifted = self.features[np.argsort(-gaps)][: (gaps > LEAST_DRIFT + by_chance).sum()]
        # Later rows have later dates, which is no news.
        dates = {column.name for column in encoder.used if isinstance(column, Date)}
        sources = encoder.sources
        names = dict.fromkeys(sources[at] if sources else f"column {at}" for at in drifted)
        if not (names := {name: None for name in names if name not in dates}):
            return []
        return [
            f"The values of {quote_all(names)} are unlike those that the model was fitted on, "
            "whatever the share of positives. Check for a change of unit, coding or source. If the "
            "change is real, the probabilities and the share may be far off: fit the model again."
        ]

    def stored(self) -> dict[str, np.ndarray]:
        return {_PREFIX + name: array for name, array in self._asdict().items()}

    @classmethod
    def restore(cls, arrays: Mapping[str, np.ndarray], n_features: int) -> Self | None:
        """None for a file of format 1, which has no reference."""
        if _PREFIX + "interval" not in arrays:
            return None
        found = cls(*(arrays[_PREFIX + name] for name in cls._fields))
        count, cuts = len(found.features), len(DECILES) + 1
        shapes = [(2,), (2,), (2,), (count,), (cuts, count), (2, cuts, count)]
        known = (
            np.isin(found.features, np.arange(n_features)).all()
            and found.features.dtype.kind == "i"
        )
        if [array.shape for array in found] != shapes or not known or not (found.sizes > 0).all():
            raise ValueError("its summary of the training rows is not sound")
        return found


def _filled(X: Matrix) -> Floats:
    """Dense, with a missing value below all others."""
    values = dense(X).astype(float)
    return np.where(np.isnan(values), -np.inf, values)


def _below(values: Floats, cuts: Floats) -> Floats:
    return np.array([(values <= cut).mean(axis=0) for cut in cuts])
