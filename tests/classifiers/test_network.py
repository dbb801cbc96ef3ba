import numpy as np
import pytest
import torch
from scipy import sparse
from scipy.special import expit

from puprior import PUNetwork, load
from puprior.base.errors import InputError
from puprior.classifiers.network_training import Perceptron, Plan, batches, pu_objective, train
from tests.samples import gaussians


def test_the_upu_training_risk_goes_negative_and_nnpus_does_not():
    X, s, _ = gaussians(0.5, 100, 500, d=50, shift=0.5)
    new, _, y = gaussians(0.5, 0, 2000, d=50, shift=0.5, seed=1)
    upu, nnpu = (PUNetwork(0.5, risk=risk, epochs=200).fit(X, s) for risk in ("upu", "nnpu"))

    def unclipped_risk(model):
        """Measured apart, since nnPU's own curve is never negative by definition."""
        z = model.decision_function(X)
        return 0.5 * np.mean(expit(-z[s == 1]) - expit(z[s == 1])) + expit(z[s == 0]).mean()

    assert unclipped_risk(upu) < -0.1
    assert unclipped_risk(nnpu) > 0
    assert upu.risk_curve_[-1] == pytest.approx(unclipped_risk(upu), abs=0.02)
    assert nnpu.risk_curve_[-1] < nnpu.risk_curve_[0] / 2
    assert nnpu.score(new, y) > upu.score(new, y) + 0.1


@pytest.mark.parametrize("non_negative", [False, True])
@pytest.mark.parametrize("z", [[1.0, 2.0, 1.5, -1.0, 0.5], [3.0, 2.0, -2.0, -1.0, -3.0]])
def test_the_gradient_descends_the_risk_or_climbs_a_negative_part(z, non_negative):
    prior, p = 0.4, expit(z)
    positive, negative = prior * (1 - p[:2].mean()), p[2:].mean() - prior * p[:2].mean()
    of_positive = p * (1 - p) * [-prior / 2, -prior / 2, 0, 0, 0]
    of_negative = p * (1 - p) * [-prior / 2, -prior / 2, 1 / 3, 1 / 3, 1 / 3]
    assert (negative < 0) == (z[0] == 3)
    climbs = non_negative and negative < 0

    outputs = torch.tensor(z, dtype=torch.float64, requires_grad=True)
    objective, risk = pu_objective(outputs, 2, prior, non_negative)
    objective.backward()
    np.testing.assert_allclose(outputs.grad, -of_negative if climbs else of_positive + of_negative)
    assert risk.item() == pytest.approx(positive if climbs else positive + negative)


@pytest.mark.parametrize(("n_p", "n_u", "size"), [(1, 500, 10), (300, 1000, 128), (500, 2, 16)])
def test_every_batch_has_both_kinds_and_an_epoch_has_every_row(n_p, n_u, size):
    labeled = np.arange(n_p + n_u) >= n_u
    epoch = list(batches(labeled, size, np.random.default_rng(0)))
    for rows, count in epoch:
        assert 0 < count < len(rows)
        np.testing.assert_array_equal(labeled[rows], np.arange(len(rows)) < count)
    seen = np.bincount(np.concatenate([rows for rows, _ in epoch]), minlength=len(labeled))
    assert (seen[~labeled] == 1).all()
    assert (seen[labeled] >= 1).all()


@pytest.mark.parametrize("hidden", [(), (6, 4)])
def test_the_folded_arrays_and_sparse_input_give_torchs_dense_output(hidden):
    rng = np.random.default_rng(0)
    X = np.maximum(rng.normal(size=(50, 3)), 0).astype(np.float32)
    network = Perceptron((3, *hidden, 1), rng)
    for parameter in network.parameters():
        parameter.data += torch.from_numpy(rng.normal(0, 0.3, parameter.shape).astype(np.float32))
    network(X)
    expected = network.eval()(X).detach().numpy()
    np.testing.assert_allclose(network(sparse.csr_matrix(X)).detach(), expected, atol=1e-5)
    values = X
    for weights, bias in network.folded():
        output = values @ weights + bias
        values = np.maximum(output, 0)
    np.testing.assert_allclose(output[:, 0], expected, atol=1e-5)


@pytest.mark.parametrize("hidden", [(), (6, 4)])
def test_sparse_input_trains_as_dense_input_does(hidden):
    X = np.maximum(np.random.default_rng(0).normal(size=(90, 5)) - 0.5, 0).astype(np.float32)
    plan = Plan(True, hidden, 4, 32, 0.01, 0.005, torch.device("cpu"))
    (expected, risks), (found, sparse_risks) = (
        train(rows, np.arange(90) < 30, 0.3, plan, seed=0) for rows in (X, sparse.csr_matrix(X))
    )
    np.testing.assert_allclose(sparse_risks, risks, atol=1e-5)
    for (weights, _), (sparse_weights, _) in zip(expected, found, strict=True):
        np.testing.assert_allclose(sparse_weights, weights, atol=1e-4)


def test_units_of_the_columns_do_not_matter():
    X, s, _ = gaussians(shift=1)
    rescaled = X * [1e6, 1e-6] + [1e9, 0]
    first, second = (PUNetwork(0.3, epochs=3).fit(A, s).predict_proba(A) for A in (X, rescaled))
    np.testing.assert_allclose(first, second, atol=1e-3)


def test_the_seed_decides_and_torchs_own_generator_is_left_alone():
    X, s, _ = gaussians()
    state = torch.get_rng_state()
    a, b, c = (PUNetwork(0.3, epochs=2, random_state=i).fit(X, s).risk_curve_ for i in (0, 0, 1))
    assert a.tolist() == b.tolist() != c.tolist()
    assert torch.equal(state, torch.get_rng_state())


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"risk": "pn"}, "Unknown risk"),
        ({"hidden": (10, 0)}, "width in hidden"),
        ({"epochs": 0}, "epochs must be"),
        ({"batch_size": 1}, "batch_size must be"),
        ({"learning_rate": 0}, "learning_rate must be a positive"),
        ({"weight_decay": -1}, "weight_decay must be 0 or"),
        ({"device": "abacus"}, "device must be"),
    ],
)
def test_bad_settings_are_named(settings, message):
    X, s, _ = gaussians()
    with pytest.raises(InputError, match=message):
        PUNetwork(**settings).fit(X, s)


def test_training_goes_on_alike_without_the_dead_units():
    X = np.random.default_rng(0).normal(size=(60, 3)).astype(np.float32)
    found = []
    for drops in (False, True):
        network = Perceptron((3, 6, 5, 1), np.random.default_rng(1))
        optimiser = torch.optim.Adam(network.parameters(), 0.01, fused=True)
        for norm, after, dead in zip(
            network.norms, network.weights[1:], [[0, 4], [2]], strict=True
        ):
            norm.weight.data[dead] = after.data[dead] = 0
        for step in range(10):
            pu_objective(network(X), 20, 0.3, True)[0].backward()
            optimiser.step()
            optimiser.zero_grad()
            if drops and step == 4:
                network.drop_dead_units(optimiser)
        found.append(network.eval()(X).detach())
    assert [len(norm.weight) for norm in network.norms] == [4, 4]
    np.testing.assert_allclose(*found, atol=1e-5)


def test_a_network_whose_units_all_die_keeps_its_widths_and_can_be_saved(tmp_path):
    X, s = np.zeros((40, 2)), np.arange(40) < 10
    settings = {"hidden": (6, 5), "epochs": 400, "learning_rate": 0.1, "weight_decay": 1.0}
    network = PUNetwork(0.3, **settings).fit(X, s)
    assert [weights.shape for weights, _ in network.layers_] == [(2, 6), (6, 5), (5, 1)]
    assert np.count_nonzero(network.layers_[1][0]) <= 1
    network.save(tmp_path / "model")
    np.testing.assert_array_equal(
        load(tmp_path / "model").predict_proba(X), network.predict_proba(X)
    )
