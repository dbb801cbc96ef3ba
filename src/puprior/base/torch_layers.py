"""The export of a torch network to plain arrays."""

import numpy as np
import torch
from torch import nn

from puprior.base.arrays import Floats
from puprior.base.network import Layer

MEASURED_ROWS = 16_384
"""Rows on which a trained network measures the statistics of its batch norms. They give a unit's
mean within a hundredth of its spread, and more would cost time and memory."""


def export_layers(model: nn.Sequential) -> tuple[Layer, ...]:
    """The evaluation-mode function of linear layers, each with an optional batch norm, and ReLU."""
    layers = []
    for module in model:
        if isinstance(module, nn.Linear):
            layers.append(plain_layer(module.weight.T, module.bias))
        elif isinstance(module, nn.BatchNorm1d):
            layers.append(fold_norm(layers.pop(), module))
    return tuple(layers)


def plain_layer(matrix: torch.Tensor, bias: torch.Tensor | None = None) -> Layer:
    ones = np.ones(matrix.shape[1], np.float32)
    return Layer(_array(matrix), ones, 0 * ones if bias is None else _array(bias))


def fold_norm(layer: Layer, norm: nn.BatchNorm1d) -> Layer:
    """A plain layer and the batch normalisation after it, as one layer."""
    scale = _array(norm.weight) / np.sqrt(_array(norm.running_var) + norm.eps)
    shift = (layer.shift - _array(norm.running_mean)) * scale + _array(norm.bias)
    return Layer(layer.matrix, scale, shift)


def _array(tensor: torch.Tensor) -> Floats:
    return tensor.detach().cpu().numpy()
