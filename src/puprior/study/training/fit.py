"""A training loop with early stopping. A killed job resumes, and ends with the same weights."""

import json
import logging
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import torch
from torch import nn

from puprior.base.arrays import Floats
from puprior.base.devices import torch_device
from puprior.base.files import atomic
from puprior.base.precision import mixed_precision
from puprior.base.seeds import derive_seed
from puprior.base.torch_layers import MEASURED_ROWS

Loss = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]
History = list[dict[str, float]]

_log = logging.getLogger(__name__)
_EVALUATION_BATCH = 2048  # set by hand, to limit memory


@dataclass(frozen=True)
class Schedule:
    """Adam for at most ``epochs``, ending after ``patience`` epochs without a better validation.

    With ``anneal`` the rate falls to 0 along a half cosine, which suits a short, fixed budget.
    """

    epochs: int
    batch_size: int
    learning_rate: float
    patience: int
    anneal: bool

    def rate(self, done: float) -> float:
        return self.learning_rate * ((1 + math.cos(math.pi * done)) / 2 if self.anneal else 1)


def fit(
    model: nn.Module,
    loss: Loss,
    training: tuple[Floats, Floats],
    validation: tuple[Floats, Floats],
    schedule: Schedule,
    *,
    seed: int,
    device: str = "auto",
    checkpoint: Path | None = None,
) -> History:
    """Train ``model`` on float32 (inputs, targets), and leave it with its best epoch's weights.

    The state goes to ``checkpoint`` after every epoch. A checkpoint of other data, settings or
    starting weights is ignored. Returns each epoch's losses and seconds.
    """
    start = [tensor.cpu().numpy() for tensor in model.state_dict().values()]
    key = joblib.hash([training, validation, start, schedule, seed, str(model)])
    where = torch_device(device)
    model.to(where)
    train = [torch.as_tensor(array, device=where) for array in training]
    held_out = [torch.as_tensor(array, device=where) for array in validation]
    optimizer = torch.optim.Adam(model.parameters(), schedule.learning_rate, fused=True)
    history, best = _resume(checkpoint, key, model, optimizer)

    while len(history) < schedule.epochs and _epochs_since_best(history) < schedule.patience:
        epoch, began = len(history), time.perf_counter()
        torch.manual_seed(derive_seed(seed, "epoch", epoch))
        losses = {
            "training_loss": _train_epoch(model, loss, optimizer, train, schedule, epoch),
            "validation_loss": _evaluate(model, loss, held_out),
        }
        history.append({"epoch": epoch + 1, **losses, "seconds": time.perf_counter() - began})
        _log.info("%s", history[-1])
        if _epochs_since_best(history) == 0:
            best = {name: tensor.clone() for name, tensor in model.state_dict().items()}
        if checkpoint:
            _save(checkpoint, key, history, best, model, optimizer)
    model.load_state_dict(best)
    model.eval()
    return history


def _train_epoch(
    model: nn.Module, loss: Loss, optimizer: Any, data: list[Any], schedule: Schedule, epoch: int
) -> float:
    inputs, targets = data
    model.train()
    # Near-equal batches: batch norm cannot use a last batch of one row.
    n_batches = max(1, len(inputs) // schedule.batch_size)
    total = torch.zeros((), device=inputs.device)
    batches = torch.randperm(len(inputs)).to(inputs.device).tensor_split(n_batches)
    for step, rows in enumerate(batches):
        done = (epoch + step / n_batches) / schedule.epochs
        optimizer.param_groups[0]["lr"] = schedule.rate(done)
        optimizer.zero_grad()
        value = loss(_outputs(model, inputs[rows]), targets[rows])
        value.backward()
        optimizer.step()
        total += value.detach()
    # The running statistics of batch norm lag behind the weights, and suit no network with all its
    # units. So they are measured afresh.
    torch.optim.swa_utils.update_bn([inputs[torch.randperm(len(inputs))[:MEASURED_ROWS]]], model)
    return float(total) / n_batches


def _evaluate(model: nn.Module, loss: Loss, data: list[Any]) -> float:
    inputs, targets = data
    model.eval()
    with torch.no_grad():
        outputs = [_outputs(model, batch) for batch in inputs.split(_EVALUATION_BATCH)]
    return float(loss(torch.cat(outputs), targets))


def _outputs(model: nn.Module, inputs: torch.Tensor) -> torch.Tensor:
    with mixed_precision(model):
        return model(inputs).float()


def _epochs_since_best(history: History) -> int:
    losses = [epoch["validation_loss"] for epoch in history]
    return len(losses) - 1 - losses.index(min(losses)) if losses else 0


def _save(
    path: Path, key: str, history: History, best: dict[str, Any], model: nn.Module, optimizer: Any
) -> None:
    groups = {"best": best, "model": model.state_dict(), **optimizer.state_dict()["state"]}
    arrays = {
        f"{group}/{name}": tensor.cpu().numpy()
        for group, tensors in groups.items()
        for name, tensor in tensors.items()
    }
    with atomic(path) as scratch, scratch.open("wb") as file:
        np.savez(file, key=key, history=json.dumps(history), **arrays)


def _resume(
    path: Path | None, key: str, model: nn.Module, optimizer: Any
) -> tuple[History, dict[str, Any]]:
    stored = dict(np.load(path)) if path and path.exists() else {}
    if stored.pop("key", None) != key:
        return [], {}
    history = json.loads(stored.pop("history").item())
    groups: dict[str, dict[str, Any]] = {}
    for entry, array in stored.items():
        group, name = entry.split("/")
        groups.setdefault(group, {})[name] = torch.as_tensor(array)
    best = groups.pop("best")
    model.load_state_dict(groups.pop("model"))
    moments = {int(index): tensors for index, tensors in groups.items()}
    optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
    _log.info("Resuming after epoch %d", len(history))
    return history, best
