"""Many networks with one hidden tanh layer, as one stack of arrays.

Their first layers are a single matrix product. The code here runs on NumPy's arrays and on
torch's.
"""

from typing import Any, NamedTuple

import numpy as np

from puprior.base.arrays import Floats
from puprior.baselines.transforms.backend import Backend
from puprior.baselines.transforms.network_passes import MEMORY, MOMENTUM

# The learning rates and the initial weights' spread were tuned by hand.
RATE = 0.02
FIRST_LAYER_RATE = 0.25
"""Divided by the root of the number of inputs, so that a step moves a unit alike at any width."""

_INITIAL_SPREAD = 0.7
_LARGEST_LOGIT = 20


class Networks(NamedTuple):
    """Weights of several networks, or anything of the same shapes."""

    first: Any
    """Shape (members, hidden, inputs). The last input is always 1, and gives the units a bias."""
    second: Any
    """Shape (members, 1, hidden)."""
    bias: Any
    """Shape (members, 1, 1)."""

    def take(self, members: Any) -> "Networks":
        return Networks(*(array[members] for array in self))


def initial(log_odds: Floats, hidden: int, inputs: int, rng: np.random.Generator) -> Networks:
    """Small random weights, around each member's answer when it ignores the features."""
    first = rng.normal(0, _INITIAL_SPREAD / np.sqrt(inputs), (len(log_odds), hidden, inputs))
    second = rng.normal(0, _INITIAL_SPREAD / np.sqrt(hidden), (len(log_odds), 1, hidden))
    return Networks(*(a.astype(np.float32) for a in (first, second, log_odds[:, None, None])))


def forward(backend: Backend, networks: Networks, rows: Any) -> tuple[Any, Any]:
    """Hidden activations (members, hidden, rows) and probabilities (members, 1, rows)."""
    members, hidden, inputs = networks.first.shape
    activations = (networks.first.reshape(-1, inputs) @ rows.T).reshape(members, hidden, -1)
    logits = backend.passes.activate(activations, networks.second)
    logits = (logits + networks.bias).clip(-_LARGEST_LOGIT, _LARGEST_LOGIT)
    return activations, 1 / (1 + backend.xp.exp(-logits))


def backward(
    backend: Backend, networks: Networks, rows: Any, activations: Any, errors: Any
) -> Networks:
    """Gradient of the weighted log loss. Overwrites ``activations``.

    ``errors`` has shape (members, 1, rows), and holds weight * (probability - label).
    """
    second = backend.passes.pass_back(activations, networks.second, errors)
    first = (activations.reshape(-1, len(rows)) @ rows).reshape(networks.first.shape)
    return Networks(first, second, errors.sum(-1)[..., None])


class Adam:
    """The optimiser of Kingma and Ba (2015), working in place on ``networks``."""

    def __init__(self, backend: Backend, networks: Networks) -> None:
        self.networks = networks
        self._backend = backend
        self._steps = 0
        self._rates = FIRST_LAYER_RATE / networks.first.shape[-1] ** 0.5, RATE, RATE
        # These are decaying sums. Each step's rate turns them into Adam's means.
        self._sums = Networks(*map(backend.xp.zeros_like, networks))
        self._squares = Networks(*map(backend.xp.zeros_like, networks))

    def step(self, gradients: Networks) -> None:
        self._steps += 1
        momentum, memory = float(MOMENTUM), float(MEMORY)
        sum_weight = (1 - momentum**self._steps) / (1 - momentum)
        square_weight = (1 - memory**self._steps) / (1 - memory)
        layers = zip(self.networks, gradients, self._sums, self._squares, self._rates, strict=True)
        for *arrays, rate in layers:
            self._backend.passes.adam_step(*arrays, rate * square_weight**0.5 / sum_weight)

    def keep(self, members: Any) -> None:
        """Go on with these members only."""
        self.networks = self.networks.take(members)
        self._sums, self._squares = self._sums.take(members), self._squares.take(members)
