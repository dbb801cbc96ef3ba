import pytest
import torch

from puprior import InputError, estimate_prior
from puprior.base.devices import torch_device
from tests.samples import gaussians


@pytest.mark.skipif(torch.cuda.is_available(), reason="The card here may work.")
def test_a_card_that_is_available_but_cannot_compute_is_passed_over(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    assert torch_device("auto").type == "cpu"
    with pytest.raises(InputError, match="cannot compute on that GPU"):
        torch_device("cuda")
    X, s, _ = gaussians(n_labeled=20, n_unlabeled=40)
    with pytest.raises(InputError, match="cannot compute on that GPU"):
        estimate_prior(X, s, "bbe", device="cuda")


def test_an_unknown_device_is_refused():
    with pytest.raises(InputError, match="device must be"):
        estimate_prior(*gaussians()[:2], device="gpu")
