from pathlib import Path

import numpy as np
import pytest
import torch
import yaml

from puprior.base.network import SHIPPED, load_network
from puprior.prior.auto.profile import RECIPE
from puprior.prior.auto.quantiles import (
    PROBABILITIES,
    median,
    predict_angles,
    shortest_interval,
    to_angle,
)
from puprior.study.training.auto import pinball_loss, train_auto
from puprior.study.training.score_sets import simulate_profiles


@pytest.fixture(scope="module")
def simulated():
    return simulate_profiles(3000, seed=123)


def test_simulation_is_seeded_and_spans_all_priors(simulated):
    profiles, alphas = simulated
    np.testing.assert_array_equal(simulate_profiles(20, seed=123)[0], profiles[:20])
    assert np.histogram(alphas, 10, (0, 1))[0].min() > 100


def test_simulated_profiles_lie_at_or_above_their_alpha(simulated):
    profiles, alphas = simulated
    large = (profiles[:, -2] > 1000) & (profiles[:, -1] > 3000)
    excess = profiles[large, 11] - alphas[large]
    assert excess.min() > -0.1
    assert abs(np.quantile(excess, 0.25)) < 0.01


def test_pinball_loss_is_level_at_the_true_quantiles():
    outputs = torch.tensor(PROBABILITIES, dtype=torch.float32, requires_grad=True)
    pinball_loss(outputs, torch.linspace(0, 1, 10_001)[:, None]).backward()
    assert outputs.grad.abs().max() < 1e-4


def test_training_beats_a_constant_and_survives_its_file(simulated, tmp_path):
    profiles, alphas = simulated
    train_auto(profiles[500:], alphas[500:], hidden=[32], epochs=20, seed=0).save(tmp_path / "w")
    network = load_network(tmp_path / "w", RECIPE)
    answers = [median(predict_angles(network, profile)) for profile in profiles[:500]]
    assert np.abs(answers - alphas[:500]).mean() < 0.5 * np.abs(alphas - np.median(alphas)).mean()


@pytest.mark.parametrize("level", [0.5, 0.9, 0.99])
def test_shipped_intervals_hold_their_level_on_fresh_simulations(simulated, level):
    profiles, alphas = (array[simulated[0][:, -1] > 100][:1000] for array in simulated)
    network = load_network(SHIPPED / "auto.npz", RECIPE)
    lows, highs = np.transpose(
        [shortest_interval(predict_angles(network, profile), level) for profile in profiles]
    )
    noise = 3 * np.sqrt(level * (1 - level) / len(alphas))
    assert level - noise < ((lows <= alphas) & (alphas <= highs)).mean() < level + 0.05 + noise


def test_shortest_interval_of_a_falling_density_starts_at_zero():
    low, high = shortest_interval(to_angle(PROBABILITIES**2), 0.8)
    assert (low, high) == pytest.approx((0, 0.64), abs=0.01)


def test_shipped_weights_have_the_settings_of_the_config():
    config = yaml.safe_load((Path(__file__).parents[2] / "config.yaml").read_text())
    settings, record = config["auto"], load_network(SHIPPED / "auto.npz", RECIPE).record
    sets = record["training_sets"] + record["validation_sets"]
    assert sets == settings["shards"] * settings["sets_per_shard"]
    assert (record["seed"], record["hidden"]) == (config["seed"], settings["hidden"])
    assert record["schedule"]["epochs"] == settings["epochs"]
