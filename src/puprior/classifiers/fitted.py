"""All that a classifier needs to score later rows. It imports no code that fits."""

import warnings
from dataclasses import dataclass, replace
from typing import Any, Protocol, Self

import numpy as np

from puprior.base.arrays import Floats, Matrix
from puprior.base.checks import check_choice
from puprior.base.errors import EstimateWarning, InputError, advice
from puprior.base.parallel import thread_stream
from puprior.classifiers.batches import BatchShare, batch_share
from puprior.classifiers.model_file import Stored
from puprior.classifiers.perceptron import Perceptron
from puprior.classifiers.reference import Reference
from puprior.data.encoder import Encoded, Encoder
from puprior.scoring.level_rates import with_rates
from puprior.scoring.student_model import Student


class Model(Protocol):
    def probabilities(self, X: Matrix, n_jobs: int | None = 1) -> Floats: ...


@dataclass(frozen=True, eq=False)
class Fitted:
    """``encoder`` is None for the caller's own model, if that takes rows as they are."""

    kind: str
    prior: float
    encoder: Any
    rates: Floats | None
    model: Model
    reference: Reference | None
    n_jobs: int | None = 1

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        """Raises an error if the arrays are not sound."""
        encoder = Encoder.from_dict(stored.encoder, stored.n_features)
        width, rates = stored.n_features, stored.arrays.get("rates")
        if rates is not None:
            rates = rates.astype(float).reshape(encoder.n_levels)
            width += len(encoder.many_valued)
        model = _layout(stored.kind).restore(stored.arrays, width)
        reference = Reference.restore(stored.arrays, stored.n_features)
        return cls(stored.kind, stored.prior, encoder, rates, model, reference)

    def rows(self, encoded: Encoded) -> Matrix:
        """As the model takes them."""
        return (
            encoded.X if self.rates is None else with_rates(encoded.X, self.rates[encoded.levels])
        )

    def score(self, X: Any, n_rows: int = 0) -> tuple[Floats, list[str]]:
        """The probabilities of being positive, and a warning if columns have drifted.

        ``n_rows`` is the length of a file, which is read in batches.
        """
        if self.encoder is None:
            return self.model.probabilities(X, self.n_jobs), []
        reference = self.reference

        def one(batch: Encoded) -> tuple[Floats, Any]:
            watched = reference and reference.watched(batch.X, n_rows)
            return self.model.probabilities(self.rows(batch), self.n_jobs), watched

        scores, watched = zip(
            *thread_stream(one, self.encoder.batches(X), self.n_jobs), strict=True
        )
        drift = reference.drift([*watched], self.encoder, self.prior) if reference else []
        return np.concatenate(scores), drift

    def share(self, probabilities: Floats, doubts: list[str], level: float) -> BatchShare:
        """From the results of :meth:`score`."""
        if self.kind != "posterior":
            raise InputError(
                "This model's outputs are not calibrated, so they give no share of positives. "
                f"Fit {advice('a PosteriorClassifier', 'a model without --kind')}."
            )
        if self.reference is None:
            doubts = [
                "This model is from an earlier release, so the interval leaves out the doubt about "
                "its prior, and columns are not checked for drift. Fit it again to get both."
            ]
        for message in doubts:
            warnings.warn(message, EstimateWarning, stacklevel=3)
        share = batch_share(probabilities, self.prior, self.reference, level)
        return replace(share, warnings=tuple(doubts))


def _layout(kind: str) -> Any:
    """Only this kind's code is imported, since the forest's needs Numba."""
    if check_choice(kind, "kind of model", ("posterior", "forest", "network")) == "forest":
        from puprior.classifiers.trees.fitted import Trees

        return Trees
    return Student if kind == "posterior" else Perceptron
