import numpy as np
import pytest
from numpy.testing import assert_allclose

from puprior.base.errors import InputError
from puprior.baselines.transforms import backend, batched_networks
from puprior.baselines.transforms.backend import Backend, find_backend
from puprior.baselines.transforms.bagged_networks import network_scores
from puprior.baselines.transforms.holdout import draw_pool
from tests.samples import gaussians


@pytest.fixture(scope="module")
def torch():
    return pytest.importorskip("torch")


def test_the_fast_tanh_is_close_and_stays_within_one():
    x = np.r_[np.linspace(-12, 12, 100_001), -1e30, 1e30].astype(np.float32)
    fast = x.copy()
    Backend().passes.activate(fast[None, None], np.ones((1, 1, 1), np.float32))
    assert_allclose(fast, np.tanh(x), atol=1e-5, rtol=0)
    assert np.abs(fast).max() <= 1 + 1e-6


@pytest.mark.parametrize("hidden", [1, 4])
def test_training_steps_match_autograd_and_torch_adam(torch, hidden):
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(30, 5)).astype(np.float32)
    labels = (rng.random(30) < 0.4).astype(np.float32)
    weights = rng.integers(3, size=(3, 1, 30)).astype(np.float32)
    ours = batched_networks.initial(np.zeros(3), hidden, 5, rng)
    first, second, bias = theirs = [torch.tensor(array, requires_grad=True) for array in ours]
    groups = [
        {"params": [first], "lr": batched_networks.FIRST_LAYER_RATE / 5**0.5},
        {"params": [second, bias]},
    ]
    reference = torch.optim.Adam(groups, lr=batched_networks.RATE, betas=(0.9, 0.99))
    optimiser = batched_networks.Adam(Backend(), ours)
    for _ in range(5):
        logits = second @ torch.tanh(first @ torch.tensor(rows).T) + bias
        losses = torch.nn.functional.softplus(logits) - torch.tensor(labels) * logits
        reference.zero_grad()
        (losses * torch.tensor(weights)).sum().backward()
        activations, outputs = batched_networks.forward(Backend(), ours, rows)
        errors = (outputs - labels) * weights
        gradients = batched_networks.backward(Backend(), ours, rows, activations, errors)
        for found, expected in zip(gradients, theirs, strict=True):
            assert_allclose(found, expected.grad, atol=1e-3)
        optimiser.step(gradients)
        reference.step()
    for found, expected in zip(ours, theirs, strict=True):
        assert_allclose(found, expected.detach(), atol=1e-3)


def test_torch_and_numpy_give_the_same_scores(torch):
    X, s, _ = gaussians(n_labeled=60, n_unlabeled=140, shift=1)

    def scores(arrays):
        rng = np.random.default_rng(0)
        pool = draw_pool(s == 1, len(s), rng)
        return network_scores(X.astype(np.float32), pool, 5, 6, arrays, rng, n_jobs=1)

    assert_allclose(scores(Backend(torch, torch.device("cpu"))), scores(Backend()), atol=1e-3)


def test_torch_is_not_asked_without_a_gpu_driver(monkeypatch):
    monkeypatch.setattr(backend, "has_gpu_driver", lambda: False)
    monkeypatch.setattr(backend, "torch_device", lambda _: pytest.fail("torch was imported"))
    assert find_backend("auto").xp is np
    assert find_backend("cpu").xp is np


@pytest.mark.parametrize("available", [True, False])
def test_auto_uses_a_gpu_only_if_torch_sees_one(torch, monkeypatch, available):
    monkeypatch.setattr(backend, "has_gpu_driver", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: available)
    monkeypatch.setattr(torch, "ones", lambda shape, device: torch.zeros(shape))  # the card works
    found = find_backend("auto")
    assert (found.xp, found.on_cpu) == ((torch, False) if available else (np, True))


def test_asking_for_a_missing_gpu_is_an_error(torch, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(InputError, match="no GPU"):
        find_backend("cuda")
