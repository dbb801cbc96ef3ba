import numpy as np
import pytest

from puprior import estimate_prior, estimate_prior_from_scores
from puprior.prior.noisy import correct_noisy
from puprior.prior.share import Share
from tests.samples import gaussians


@pytest.mark.parametrize(("alpha", "purity"), [(0.2, 0.8), (0.5, 0.7), (0.3, 1), (0, 0.6)])
def test_exact_proportions_give_back_alpha_and_purity(alpha, purity):
    found = correct_noisy(Share(alpha / purity), Share((1 - purity) / (1 - alpha)))
    assert (found.alpha, found.purity) == pytest.approx((alpha, purity))
    assert found.interval is None


@pytest.mark.parametrize(("method", "d"), [("auto", 2), ("auto", 1), ("bbe", 1)])
def test_corrects_the_bias_of_wrong_labels(method, d):
    y = np.r_[np.arange(1000) < 750, np.arange(2000) < 600]
    X = np.random.default_rng(0).normal(size=(3000, d)) + 5 * y[:, None]
    estimate = estimate_prior if d > 1 else estimate_prior_from_scores
    found = estimate(X, np.arange(3000) < 1000, method, noisy=True)
    assert found.alpha == pytest.approx(0.3, abs=0.03)
    assert found.purity == pytest.approx(0.75, abs=0.03)
    assert found.upper_bound > 0.3
    assert found.warnings == ()


def test_clean_labels_are_found_clean():
    X, s, _ = gaussians(d=1, shift=6)
    found = estimate_prior_from_scores(X, s, noisy=True)
    assert found.purity > 0.99
    assert found.interval[0] <= 0.3 <= found.interval[1]
    assert found.warnings == ()


def test_interval_matches_simulated_propagation():
    found = correct_noisy(Share(0.4, (0.38, 0.42)), Share(0.3, (0.26, 0.34)))
    a, b = np.random.default_rng(0).normal([0.4, 0.3], [0.02, 0.04], (100_000, 2)).T
    expected = np.quantile(a * (1 - b) / (1 - a * b), [0.1587, 0.8413])
    assert found.interval == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    ("a", "b", "words"), [(0.8, 0.8, "unstable"), (1, 1, "too alike"), (0.4, 1, "too alike")]
)
def test_much_alike_samples_warn(a, b, words):
    found = correct_noisy(Share(a), Share(b))
    assert words in found.warnings[0]
    assert 0 < found.alpha <= found.purity <= 1
