import numpy as np
import pytest

from puprior.estimators.methods import auto, bbe
from puprior.estimators.noisy import estimate_noisy
from puprior.estimators.types import Finding, Sample
from tests.samples import gaussians


def impure(alpha, purity, d):
    y = np.r_[np.arange(1000) < 1000 * purity, np.arange(2000) < 2000 * alpha]
    X = np.random.default_rng(0).normal(size=(3000, d)) + 5 * y[:, None]
    return Sample(X if d > 1 else X[:, 0], np.arange(3000) < 1000)


def answering(forward, backward):
    """A method that gives one answer, and another once the sides are swapped."""
    return lambda sample: forward if sample.labeled[0] else backward


@pytest.mark.parametrize(("alpha", "purity"), [(0.2, 0.8), (0.5, 0.7), (0.3, 1), (0, 0.6)])
def test_exact_proportions_give_back_alpha_and_purity(alpha, purity):
    run = answering(Finding(alpha / purity), Finding((1 - purity) / (1 - alpha)))
    found, found_purity = estimate_noisy(run, impure(alpha, purity, 1))
    assert (found.alpha, found_purity) == pytest.approx((alpha, purity))
    assert found.interval is None


@pytest.mark.parametrize(("run", "d"), [(auto.estimate, 2), (auto.estimate, 1), (bbe.estimate, 1)])
def test_corrects_the_bias_of_wrong_labels(run, d):
    sample = impure(0.3, 0.75, d)
    found, purity = estimate_noisy(run, sample)
    assert found.alpha == pytest.approx(0.3, abs=0.03)
    assert purity == pytest.approx(0.75, abs=0.03)
    assert found.upper_bound > 0.3
    assert found.warnings == ()


def test_clean_labels_are_found_clean():
    X, s, _ = gaussians(d=1, shift=6)
    found, purity = estimate_noisy(auto.estimate, Sample(X[:, 0], s == 1))
    assert purity > 0.99
    assert found.interval[0] <= 0.3 <= found.interval[1]
    assert found.warnings == ()


def test_interval_matches_simulated_propagation():
    run = answering(Finding(0.4, (0.38, 0.42)), Finding(0.3, (0.26, 0.34)))
    a, b = np.random.default_rng(0).normal([0.4, 0.3], [0.02, 0.04], (100_000, 2)).T
    expected = np.quantile(a * (1 - b) / (1 - a * b), [0.1587, 0.8413])
    found, _ = estimate_noisy(run, impure(0.3, 0.8, 1))
    assert found.interval == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    ("a", "b", "words"), [(0.8, 0.8, "unstable"), (1, 1, "too alike"), (0.4, 1, "too alike")]
)
def test_much_alike_samples_warn(a, b, words):
    found, purity = estimate_noisy(answering(Finding(a), Finding(b)), impure(0.3, 0.8, 1))
    assert words in found.warnings[0]
    assert 0 < found.alpha <= purity <= 1
