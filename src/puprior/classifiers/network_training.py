"""Training ``PUNetwork``: the part that needs torch."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import nn

from puprior.base.arrays import Floats, Ints, Mask, Matrix
from puprior.base.parallel import progress
from puprior.base.precision import mixed_precision
from puprior.base.torch_layers import MEASURED_ROWS, fold_norm, plain_layer

_MIN_LABELED = 16  # a batch, set by hand: with fewer, noise alone keeps triggering nnPU's ascent
_DEAD = 1e-6  # a unit with no greater weight adds less to the next layer than rounding does


@dataclass(frozen=True)
class Plan:
    """``PUNetwork``'s checked settings."""

    non_negative: bool
    hidden: tuple[int, ...]
    epochs: int
    batch_size: int
    learning_rate: float
    weight_decay: float
    device: Any


def train(
    X: Matrix, labeled: Mask, prior: float, plan: Plan, seed: int
) -> tuple[list[tuple[Floats, Floats]], Floats]:
    """Fit on finite float32 data; return the layers' weights and biases, and each epoch's risk."""
    rng = np.random.default_rng(seed)
    network = Perceptron((X.shape[1], *plan.hidden, 1), rng).to(plan.device)
    optimiser = torch.optim.Adam(
        network.parameters(), plan.learning_rate, weight_decay=plan.weight_decay, fused=True
    )

    def step(rows: Ints, n_labeled: int) -> Any:
        # Labeled and unlabeled rows share one pass, and so one batch normalisation.
        with mixed_precision(network):
            outputs = network(X[rows])
        objective, risk = pu_objective(outputs, n_labeled, prior, plan.non_negative)
        objective.backward()
        optimiser.step()
        optimiser.zero_grad(set_to_none=False)
        return risk.detach()

    curve = []
    for _ in progress(range(plan.epochs), "Training the network"):
        risks = [step(*batch) for batch in batches(labeled, plan.batch_size, rng)]
        curve.append(float(torch.stack(risks).mean()))
        network.drop_dead_units(optimiser)
    # The running statistics of batch normalisation lag behind the weights: measure them afresh.
    count = math.ceil(MEASURED_ROWS / plan.batch_size)
    some = islice(batches(labeled, plan.batch_size, rng), count)
    torch.optim.swa_utils.update_bn((X[rows] for rows, _ in some), network)
    return network.folded(), np.array(curve)


def pu_objective(outputs: Any, n_labeled: int, prior: float, non_negative: bool) -> tuple[Any, Any]:
    """What to descend on a batch whose labeled rows come first, and the risk to report."""
    as_negative = torch.sigmoid(outputs)  # the loss if a row is negative; 1 minus it if positive
    on_labeled, on_unlabeled = as_negative[:n_labeled].mean(), as_negative[n_labeled:].mean()
    positive_risk, negative_risk = prior * (1 - on_labeled), on_unlabeled - prior * on_labeled
    risk = positive_risk + negative_risk
    if not non_negative:
        return risk, risk
    # Where the negatives' risk is below 0, nnPU raises it; clipping would give no gradient.
    overfitted = negative_risk < 0
    return torch.where(overfitted, -negative_risk, risk), risk - negative_risk.clamp(max=0)


def batches(labeled: Mask, batch_size: int, rng: np.random.Generator) -> Iterator[tuple[Ints, int]]:
    """One epoch: each batch's rows, labeled ones first, and the number of those."""
    positives = rng.permutation(np.flatnonzero(labeled))
    unlabeled = rng.permutation(np.flatnonzero(~labeled))
    count = min(math.ceil(len(labeled) / batch_size), len(unlabeled))
    each = max(math.ceil(len(positives) / count), min(_MIN_LABELED, len(positives)))
    cycled = np.resize(positives, (count, each))
    for some, others in zip(cycled, np.array_split(unlabeled, count), strict=True):
        yield np.concatenate([some, others]), each


class Perceptron(nn.Module):
    """Layers of the given widths. Initial weights come from ``rng``, not torch's global state."""

    def __init__(self, widths: tuple[int, ...], rng: np.random.Generator) -> None:
        super().__init__()
        self.widths = widths
        self.weights = nn.ParameterList(
            torch.from_numpy(rng.standard_normal((n_in, n_out), np.float32) / math.sqrt(n_in))
            for n_in, n_out in pairwise(widths)
        )
        self.norms = nn.ModuleList(nn.BatchNorm1d(width) for width in widths[1:-1])
        self.bias = nn.Parameter(torch.zeros(1))

    def forward(self, X: Matrix) -> Any:
        first, *others = self.weights
        values = _product(X, first)
        for norm, weights in zip(self.norms, others, strict=True):
            values = norm(values).relu_() @ weights
        return values[:, 0].float() + self.bias

    @torch.no_grad()
    def drop_dead_units(self, optimiser: torch.optim.Adam) -> None:
        """Stop computing the units whose weights have all decayed to nothing.

        With batch normalisation and Adam, weight decay does that to most units of a wide network
        in a few thousand steps (Mehta et al., CVPR 2019). Their gradients vanish, so they almost
        never come back.
        """
        for norm, (before, after) in zip(self.norms, pairwise(self.weights), strict=True):
            sizes = torch.column_stack([norm.weight, norm.bias, after]).abs().amax(dim=1)
            # The largest unit always stays, since a layer cannot be empty.
            alive = (sizes >= sizes.max().clamp(max=_DEAD)).nonzero()[:, 0]
            if len(alive) == len(sizes):
                continue
            for tensor in (before, after, norm.weight, norm.bias, *norm.buffers()):
                tensor.grad = None
                for each in (tensor, *optimiser.state.get(tensor, {}).values()):
                    if each.ndim:  # the others count steps
                        each.set_(each.index_select(int(tensor is before), alive))

    def folded(self) -> list[tuple[Floats, Floats]]:
        """The same function as plain weights and biases, with zeros for the dropped units."""
        *inner, last = self.weights
        layers = [*map(fold_norm, map(plain_layer, inner), self.norms)]
        layers.append(plain_layer(last, self.bias))
        return [
            (_padded(matrix * scale, shape), _padded(shift, shape[1:]))
            for (matrix, scale, shift), shape in zip(layers, pairwise(self.widths), strict=True)
        ]


def _padded(array: Floats, shape: tuple[int, ...]) -> Floats:
    return np.pad(array, [(0, missing) for missing in np.subtract(shape, array.shape)])


def _product(X: Matrix, weights: Any) -> Any:
    """``X @ weights`` for a NumPy array or a CSR matrix."""
    if not sparse.issparse(X):
        return torch.from_numpy(X).to(weights.device) @ weights
    columns, offsets, rows, data = (
        torch.from_numpy(array).to(weights.device)
        for array in (X.indices, X.indptr[:-1], X.tocoo().row, X.data)
    )

    # Autograd would make a new gradient as large as the weights for every batch. With many columns,
    # getting that memory takes longer than all the rest of a step.
    def add_to_gradient(of_values: Any) -> None:
        if weights.grad is None:
            weights.grad = torch.zeros_like(weights)
        places = torch.stack([columns, rows])
        transposed = torch.sparse_coo_tensor(places, data, X.shape[::-1], check_invariants=False)
        weights.grad.addmm_(transposed, of_values)

    values = nn.functional.embedding_bag(
        columns, weights.detach(), offsets, mode="sum", per_sample_weights=data
    )
    values.requires_grad_().register_hook(add_to_gradient)
    return values
