"""Training of the network that turns a distance curve into alpha.

Departures from the paper:

- The batch size is 1,024 and not 32, and its rows share most dropout masks, both for speed.
- Batch norm comes before ReLU, and the input is interpolated percentiles that sum to 1, as in the
  authors' programs.
- The output is clipped to [0, 1] only when estimating, because clipping would stop the gradient.
- Whole pairs of densities are held out for validation, because ten curves share each pair.
"""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch

from puprior.base.arrays import Ints, Mask
from puprior.base.devices import torch_device
from puprior.base.network import Network
from puprior.base.seeds import derive_seed
from puprior.base.torch_layers import export_layers
from puprior.curve.features import N_FEATURES, RECIPE, SPACE_RECIPE
from puprior.study.training.blocks import Blocks
from puprior.study.training.fit import Schedule, fit
from puprior.study.training.simulate import Curves


def train_network(
    curves: Curves,
    schedule: Schedule,
    *,
    hidden: Sequence[int],
    dropout: float,
    validation_share: float,
    seed: int,
    device: str = "auto",
    checkpoint: Path | None = None,
) -> Network:
    """Minimise the mean absolute error of alpha."""
    held_out = validation_mask(curves.pair, validation_share, derive_seed(seed, "validation"))
    training, validation = (
        (curves.features[rows], curves.alpha[rows, None]) for rows in (~held_out, held_out)
    )
    torch.manual_seed(derive_seed(seed, "weights"))
    model = Blocks(curves.features.shape[1], hidden, dropout)
    loss = torch.nn.functional.l1_loss
    history = fit(
        model, loss, training, validation, schedule, seed=seed, device=device, checkpoint=checkpoint
    )
    record = {
        "seed": seed,
        "hidden": list(hidden),
        "dropout": dropout,
        "schedule": asdict(schedule),
        "training_curves": int((~held_out).sum()),
        "validation_curves": int(held_out.sum()),
        "epochs_run": len(history),
        "validation_mae": min(epoch["validation_loss"] for epoch in history),
        "device": torch_device(device).type,
        "threads": torch.get_num_threads(),
        "history": history,
    }
    recipe = RECIPE if curves.features.shape[1] == N_FEATURES else SPACE_RECIPE
    return Network(export_layers(model), recipe, record)


def validation_mask(pair: Ints, share: float, seed: int) -> Mask:
    """Hold out whole density pairs: curves of one pair on both sides would flatter the error."""
    pairs = np.random.default_rng(seed).permutation(np.unique(pair))
    return np.isin(pair, pairs[: min(max(1, round(share * len(pairs))), len(pairs) - 1)])
