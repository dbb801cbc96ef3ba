"""A fitted :class:`.PUNetwork` as plain arrays, which predict without torch."""

from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.special import expit

from puprior.base.arrays import Floats, Matrix, dense
from puprior.base.errors import InputError
from puprior.base.network import Layer, forward

_FARTHEST = 10.0  # in scaled units: a value further out would swamp all the other features
_BLOCK = 4096  # rows predicted at a time


class Perceptron(NamedTuple):
    """How the columns are standardised, and each layer's weights and bias."""

    centre: Floats
    scale: Floats
    layers: list[tuple[Floats, Floats]]

    @classmethod
    def restore(cls, arrays: Mapping[str, np.ndarray], n_features: int) -> Self:
        depths = range(sum(name.startswith("weights") for name in arrays))
        layers = [(arrays[f"weights{depth}"], arrays[f"bias{depth}"]) for depth in depths]
        model = cls(arrays["centre"], arrays["scale"], layers)
        if not layers or not np.isfinite(model.outputs(np.zeros((1, n_features)))).all():
            raise InputError("Its weights are not finite.")
        return model

    def stored(self) -> dict[str, np.ndarray]:
        arrays = {"centre": self.centre, "scale": self.scale}
        for depth, (weights, bias) in enumerate(self.layers):
            arrays |= {f"weights{depth}": weights, f"bias{depth}": bias}
        return arrays

    def probabilities(self, X: Matrix, n_jobs: int | None = 1) -> Floats:
        return expit(self.outputs(X))

    def outputs(self, X: Matrix) -> Floats:
        # In float64, so that rounding hardly depends on which rows are predicted together.
        layers = [Layer(weights.astype(np.float64), 1, bias) for weights, bias in self.layers]
        blocks = (X[start : start + _BLOCK] for start in range(0, X.shape[0], _BLOCK))
        return np.concatenate([forward(layers, self.scaled(block)) for block in blocks])[:, 0]

    def scaled(self, X: Matrix) -> Matrix:
        if sparse.issparse(X) and not self.centre.any():
            data = _bounded(X.data / self.scale[X.indices])
            return sparse.csr_matrix((data, X.indices, X.indptr), X.shape)
        return _bounded((dense(X) - self.centre) / self.scale)


def _bounded(values: Floats) -> Floats:
    np.clip(values, -_FARTHEST, _FARTHEST, out=values)
    values[np.isnan(values)] = 0
    return values.astype(np.float32, copy=False)
