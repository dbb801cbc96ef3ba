"""Training of the network that turns a rank profile into quantiles of alpha."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import pairwise

import numpy as np
import torch
from torch import nn

from puprior.base.arrays import Floats
from puprior.base.network import Network
from puprior.base.seeds import derive_seed
from puprior.base.torch_layers import export_layers
from puprior.prior.auto.profile import RECIPE, network_inputs
from puprior.prior.auto.quantiles import NORMAL_SCORES, PROBABILITIES, to_angle
from puprior.study.training.fit import Schedule, fit

VALIDATION_SHARE = 0.05  # set by hand, as are the batch size, learning rate and weights below
_PROBABILITIES = torch.tensor(PROBABILITIES, dtype=torch.float32)
# The pinball loss of an outer quantile is small by nature; these weights partly even that out.
_WEIGHTS = torch.tensor(np.exp(NORMAL_SCORES**2 / 4), dtype=torch.float32)


def train_auto(
    profiles: Floats, alphas: Floats, *, hidden: Sequence[int], epochs: int, seed: int
) -> Network:
    """Fit to independent simulated profiles. The network is small, so a CPU is fastest."""
    inputs, targets = network_inputs(profiles), to_angle(alphas)[:, None].astype(np.float32)
    held_out = max(1, round(VALIDATION_SHARE * len(inputs)))
    torch.manual_seed(derive_seed(seed, "weights"))
    modules = []
    for fan_in, width in pairwise((inputs.shape[1], *hidden)):
        modules += [nn.Linear(fan_in, width), nn.ReLU()]
    model = nn.Sequential(*modules, nn.Linear(hidden[-1], len(PROBABILITIES)))
    schedule = Schedule(epochs, batch_size=256, learning_rate=0.004, patience=epochs, anneal=True)
    training = inputs[held_out:], targets[held_out:]
    validation = inputs[:held_out], targets[:held_out]
    history = fit(model, pinball_loss, training, validation, schedule, seed=seed, device="cpu")
    record = {
        "seed": seed,
        "hidden": list(hidden),
        "schedule": asdict(schedule),
        "training_sets": len(inputs) - held_out,
        "validation_sets": held_out,
        "validation_loss": min(epoch["validation_loss"] for epoch in history),
    }
    return Network(export_layers(model), RECIPE, record)


def pinball_loss(outputs: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    """The loss that is smallest when each output is the targets' quantile at its probability."""
    excess = targets - outputs
    return (_WEIGHTS * excess * (_PROBABILITIES - (excess < 0).float())).mean()
