"""DistCurve's architecture in torch, and the export of any network to plain arrays."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import nn

from puprior.base.arrays import Floats
from puprior.base.network import Layer


class Activation(nn.BatchNorm1d):
    """Batch norm, ReLU and dropout, whose rate is rounded to a multiple of 1/128.

    On a CPU, torch's own dropout takes a quarter of each step. This one draws one byte a unit, and
    needs no backward pass: it zeroes units before ReLU, which then stops their gradients too.
    """

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__(width)
        self.kept = 128 - round(128 * dropout)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        if not self.training or self.kept == 128:
            return super().forward(x).relu_()
        weight, bias = self.weight * (128 / self.kept), self.bias * (128 / self.kept)
        x = nn.functional.batch_norm(x, self.running_mean, self.running_var, weight, bias, True)
        words = torch.empty(-(-x.numel() // 8), dtype=torch.int64, device=x.device).random_()
        # Seven bits a byte, because random_() leaves each word's sign bit clear.
        draws = words.view(torch.uint8)[: x.numel()].view(x.shape).bitwise_and_(127)
        x.detach().mul_(draws.add_(self.kept).bitwise_right_shift_(7))
        return x.relu_()


def build_model(n_inputs: int, hidden: Sequence[int], dropout: float) -> nn.Sequential:
    """Blocks of linear, batch norm, ReLU and dropout, then one linear unit that starts at 1/2."""
    modules = []
    for fan_in, width in pairwise((n_inputs, *hidden)):
        linear = nn.Linear(fan_in, width, bias=False)
        nn.init.uniform_(linear.weight, -0.05, 0.05)  # the range of Keras's uniform initialiser
        modules += [linear, Activation(width, dropout)]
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
