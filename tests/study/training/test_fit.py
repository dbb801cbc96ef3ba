from dataclasses import replace

import numpy as np
import pytest
import torch

from puprior.base.network import Network, load_network
from puprior.base.torch_layers import export_layers
from puprior.curve.features import RECIPE
from puprior.study.training.blocks import Blocks
from puprior.study.training.distcurve import train_network, validation_mask
from puprior.study.training.fit import Schedule, fit
from puprior.study.training.simulate import Curves

SCHEDULE = Schedule(epochs=5, batch_size=32, learning_rate=0.01, patience=5, anneal=True)


def steps(n=600, seed=0):
    """Ideal curves: a step at alpha."""
    alpha = np.random.default_rng(seed).uniform(0.05, 0.95, n).astype(np.float32)
    features = (np.arange(100) / 100 > alpha[:, None]).astype(np.float32)
    return Curves(features / features.sum(axis=1, keepdims=True), alpha, np.arange(n) // 10)


def train(curves, schedule=SCHEDULE, **settings):
    return train_network(
        curves, schedule, hidden=[32, 16], dropout=0.1, validation_share=0.2, seed=0, **settings
    )


def same_weights(first, second):
    return all(
        np.array_equal(a, b)
        for layers in zip(first.layers, second.layers, strict=True)
        for a, b in zip(*layers, strict=True)
    )


def test_a_saved_network_reads_alpha_off_new_curves(tmp_path):
    train(steps(), replace(SCHEDULE, epochs=20)).save(tmp_path / "weights.npz")
    network, new = load_network(tmp_path / "weights.npz", RECIPE), steps(seed=1)
    error = np.abs(network(new.features)[:, 0] - new.alpha).mean()
    assert error < 0.04
    assert network.record["validation_mae"] == pytest.approx(error, abs=0.01)


def test_exported_arrays_compute_what_torch_does():
    torch.manual_seed(0)
    model, x = Blocks(5, [8, 4], 0.5), torch.randn(64, 5) * 10 + 3
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter)
    torch.optim.swa_utils.update_bn([x], model)
    expected = model.eval()(x).detach().numpy()
    np.testing.assert_allclose(
        Network(export_layers(model), "", {})(x.numpy()), expected, atol=1e-3
    )


@pytest.mark.parametrize(("rate", "kept"), [(0.25, [6, 3]), (0.5, [4, 2])])
def test_dropout_is_the_whole_network_with_some_units_set_to_zero(rate, kept, monkeypatch):
    torch.manual_seed(0)
    model, x = Blocks(5, [8, 4, 6], rate), torch.randn(64, 5)
    for parameter in model.parameters():
        torch.nn.init.uniform_(parameter, 0.1, 1)
    last = torch.rand(64, 6) > rate
    monkeypatch.setattr(torch.nn.functional, "dropout", lambda x, p: x * last / (1 - p))
    found = model(x)
    gradients = torch.autograd.grad(found.square().sum(), [*model.parameters()])
    masks = [gradients[2] != 0, gradients[5] != 0]  # a dropped unit's shift has no gradient
    assert [mask.sum() for mask in masks] == kept
    for at, mask in zip((0, 3, 6), [*masks, last], strict=True):
        x = model[at + 1](model[at](x)).relu() * mask / (1 - rate)
    plain = model[-1](x)
    torch.testing.assert_close(found, plain)
    expected = torch.autograd.grad(plain.square().sum(), [*model.parameters()])
    torch.testing.assert_close(gradients, expected, atol=1e-2, rtol=1e-3)


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    whole, checkpoint, rate = train(steps()), tmp_path / "checkpoint", Schedule.rate
    reached = []

    def dying(self, done):
        if done > 0.5:
            raise KeyboardInterrupt
        return rate(self, done)

    monkeypatch.setattr(Schedule, "rate", dying)
    with pytest.raises(KeyboardInterrupt):
        train(steps(), checkpoint=checkpoint)
    monkeypatch.setattr(
        Schedule, "rate", lambda self, done: reached.append(done) or rate(self, done)
    )
    assert same_weights(train(steps(), checkpoint=checkpoint), whole)
    assert min(reached) == pytest.approx(2 / 5)


def test_a_checkpoint_of_other_data_is_ignored(tmp_path):
    train(steps(seed=1), checkpoint=tmp_path / "checkpoint")
    assert same_weights(train(steps(), checkpoint=tmp_path / "checkpoint"), train(steps()))


def test_training_stops_early_and_keeps_the_best_epoch():
    x, model = np.ones((64, 1), np.float32), torch.nn.Linear(1, 1)
    loss, schedule = torch.nn.functional.l1_loss, replace(SCHEDULE, epochs=50, patience=3)
    # Every step towards the training target is a step away from the validation target.
    history = fit(model, loss, (x, 9 * x), (x, -9 * x), schedule, seed=0, device="cpu")
    assert len(history) == 4
    assert model(torch.ones(1)).item() + 9 == pytest.approx(history[0]["validation_loss"])


def test_no_density_pair_is_on_both_sides_of_the_validation_split():
    pair = steps().pair
    held_out = validation_mask(pair, 0.2, seed=0)
    assert held_out.mean() == pytest.approx(0.2)
    assert not set(pair[held_out]) & set(pair[~held_out])
