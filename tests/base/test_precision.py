import pytest
import torch

from puprior import PUNetwork
from puprior.base import precision
from tests.samples import gaussians


@pytest.mark.parametrize(
    ("has_it", "width", "dtype"),
    [(True, 300, torch.bfloat16), (True, 30, torch.float32), (False, 300, torch.float32)],
)
def test_only_a_wide_network_on_a_suitable_processor_uses_bfloat16(
    has_it, width, dtype, monkeypatch
):
    monkeypatch.setattr(precision, "_has_bfloat16", lambda: has_it)
    network = torch.nn.Linear(width, width)
    with precision.mixed_precision(network):
        assert network(torch.ones(2, width)).dtype == dtype


def test_a_network_learns_the_same_in_bfloat16(monkeypatch):
    X, s, y = gaussians(n_labeled=100, n_unlabeled=200)
    curves = []
    for has_it in (False, True):
        monkeypatch.setattr(precision, "_has_bfloat16", lambda has_it=has_it: has_it)
        network = PUNetwork(0.3, hidden=(250, 250), epochs=10, device="cpu").fit(X, s)
        assert network.score(X, y) > 0.97
        curves.append([*network.risk_curve_])
    assert curves[0] != curves[1]
    assert curves[0] == pytest.approx(curves[1], abs=0.005)
