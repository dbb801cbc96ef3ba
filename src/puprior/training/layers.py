"""DistCurve's architecture in torch, and its export to plain arrays."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import nn

from puprior.estimators.support.network import Layer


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
        nn.init.uniform_(linear.weight, -0.05, 0.05)
        modules += [linear, nn.BatchNorm1d(width), nn.ReLU(inplace=True), ByteDropout(dropout)]
    output = nn.Linear(hidden[-1], 1)
    nn.init.constant_(output.bias, 0.5)
    return nn.Sequential(*modules, output)


def export_layers(model: nn.Sequential) -> tuple[Layer, ...]:
    """The evaluation-mode function of linear layers, each with an optional batch norm, and ReLU."""
    layers = []
    for module in model.cpu():
        state = {name: tensor.numpy() for name, tensor in module.state_dict().items()}
        if isinstance(module, nn.Linear):
            ones = np.ones(module.out_features, np.float32)
            layers.append(Layer(state["weight"].T, ones, state.get("bias", 0 * ones)))
        elif isinstance(module, nn.BatchNorm1d):
            matrix, _, bias = layers.pop()
            scale = state["weight"] / np.sqrt(state["running_var"] + module.eps)
            shift = (bias - state["running_mean"]) * scale + state["bias"]
            layers.append(Layer(matrix, scale, shift))
    return tuple(layers)
