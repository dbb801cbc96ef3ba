"""Training of the workflow's two wide networks, against the same layers in plain torch."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np
import torch
from torch import nn

from benchmarks.harness import Row, cpu_seconds, speedup
from puprior.classifiers.network_training import Plan, pu_objective, train
from puprior.study.training.blocks import Blocks
from puprior.study.training.fit import Schedule, fit

BATCH, STEPS = 1024, 100


def run() -> Iterator[Row]:
    torch.set_num_threads(1)
    rng = np.random.default_rng(0)
    X, y = rng.random((BATCH * STEPS, 100), np.float32), rng.random((BATCH * STEPS, 1), np.float32)
    hidden, schedule = (2048, 1024, 512), Schedule(1, BATCH, 0.001, patience=1, anneal=False)
    model, loss = Blocks(100, hidden, 0.5), nn.functional.l1_loss
    ours = cpu_seconds(
        lambda: fit(model, loss, (X, y), (X[:2], y[:2]), schedule, seed=0, device="cpu"), 2
    )
    theirs = _plain(X, hidden, 0.5, lambda outputs: (outputs - 0.5).abs().mean())
    yield speedup("DistCurve's network, 100 steps", ours, theirs, "plain torch", 1.8)

    X = rng.standard_normal((BATCH * STEPS, 784), np.float32)
    plan = Plan(True, (300, 300, 300, 300), 1, BATCH, 0.001, 0.005, torch.device("cpu"))
    ours = cpu_seconds(lambda: train(X, np.arange(len(X)) < 1000, 0.5, plan, seed=0), 2)
    theirs = _plain(
        X, plan.hidden, 0, lambda outputs: pu_objective(outputs[:, 0], 16, 0.5, True)[0]
    )
    yield speedup("A PU network of MNIST's shape, 100 steps", ours, theirs, "plain torch", 1)


def _plain(
    X: np.ndarray, hidden: tuple[int, ...], dropout: float, loss: Callable[..., torch.Tensor]
) -> float:
    """The CPU seconds of one epoch."""
    layers = []
    for fan_in, width in pairwise((X.shape[1], *hidden)):
        layers += [nn.Linear(fan_in, width), nn.BatchNorm1d(width), nn.ReLU(), nn.Dropout(dropout)]
    model = nn.Sequential(*layers, nn.Linear(hidden[-1], 1))
    optimiser = torch.optim.Adam(model.parameters())

    def epoch() -> None:
        for rows in torch.randperm(len(X)).split(BATCH):
            optimiser.zero_grad()
            loss(model(torch.from_numpy(X)[rows])).backward()
            optimiser.step()

    return cpu_seconds(epoch)
