"""DistCurve's architecture in torch, and the export of any network to plain arrays."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import nn

from puprior.base.arrays import Floats
from puprior.base.network import Layer


class ByteDropout(nn.Module):
    """Dropout from one random byte a unit, with the rate rounded to a multiple of 1/128.

    On a CPU, torch's own dropout spends a quarter of each step drawing its random numbers.
    """

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.cut = round(128 * rate)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        if not self.training or not self.cut:
            return x
        words = torch.empty(-(-x.numel() // 8), dtype=torch.int64, device=x.device).random_()
        # Seven bits a byte, because random_() leaves each word's sign bit clear.
        draws = words.view(torch.uint8)[: x.numel()].view(x.shape) & 127
        return x * (draws >= self.cut).to(x.dtype).mul_(128 / (128 - self.cut))


def build_model(n_inputs: int, hidden: Sequence[int], dropout: float) -> nn.Sequential:
    """Blocks of linear, batch norm, ReLU and dropout, then one linear unit that starts at 1/2."""
    modules = []
    for fan_in, width in pairwise((n_inputs, *hidden)):
        linear = nn.Linear(fan_in, width, bias=False)
        nn.init.uniform_(linear.weight, -0.05, 0.05)  # the range of Keras's uniform initialiser
        modules += [linear, nn.BatchNorm1d(width), nn.ReLU(inplace=True), ByteDropout(dropout)]
    output = nn.Linear(hidden[-1], 1)
    nn.init.constant_(output.bias, 0.5)
    return nn.Sequential(*modules, output)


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
