"""The architecture of DistCurve's network, in torch."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import nn
from torch.nn import functional


class Blocks(nn.Sequential):
    """Blocks of linear, batch norm, ReLU and dropout, then one linear unit that starts at 1/2.

    All rows of a batch drop the same units (Graham et al., arXiv:1502.02478), which therefore are
    never computed. At a rate of 1/2 that leaves a third of the arithmetic. Only in the last block
    does each row draw its own: no batch norm follows there to take out the noise that rows share.
    """

    def __init__(self, n_inputs: int, hidden: Sequence[int], dropout: float) -> None:
        modules = []
        for fan_in, width in pairwise((n_inputs, *hidden)):
            linear = nn.Linear(fan_in, width, bias=False)
            nn.init.uniform_(linear.weight, -0.05, 0.05)  # the range of Keras's uniform initialiser
            modules += [linear, nn.BatchNorm1d(width), nn.ReLU(inplace=True)]
        output = nn.Linear(hidden[-1], 1)
        nn.init.constant_(output.bias, 0.5)
        super().__init__(*modules, output)
        self.dropout = dropout

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        # Without gradients every unit takes part, also while batch norm measures its statistics.
        if not (self.dropout and self.training and torch.is_grad_enabled()):
            return super().forward(x)
        *blocks, output = self
        inputs = torch.arange(x.shape[1], device=x.device)
        for linear, norm in zip(blocks[::3], blocks[1::3], strict=True):
            width = norm.num_features
            count = width if norm is blocks[-2] else max(1, round(width * (1 - self.dropout)))
            units = torch.randperm(width)[:count].sort().values.to(x.device)
            x = x @ linear.weight.index_select(0, units).index_select(1, inputs).T
            # Scaling the kept units up keeps the next layer's mean input.
            scale, shift = (each[units] * (width / count) for each in (norm.weight, norm.bias))
            x = functional.batch_norm(x, None, None, scale, shift, training=True).relu_()
            inputs = units
        return output(functional.dropout(x, self.dropout))
