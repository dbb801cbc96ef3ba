import numpy as np
import pytest
from scipy import stats

from puprior.study.training.beta_pairs import balanced_pairs, density_distance
from puprior.study.training.simulate import join_curves, simulate_curves

SIZES = {"priors_per_pair": 10, "n_labeled": (200, 400), "n_unlabeled": (800, 1200), "seed": 0}


@pytest.fixture(scope="module")
def pairs():
    return balanced_pairs(3, seed=0)


def test_distance_equals_numerical_integration(pairs):
    x = np.linspace(0, 1, 20_001)
    for a0, b0, a1, b1 in [(2, 6, 4, 7), *pairs[:30]]:
        f0, f1 = stats.beta.pdf(x, a0, b0), stats.beta.pdf(x, a1, b1)
        integral = np.abs(f1 - f0).sum() / np.maximum(f1, f0).sum()
        assert density_distance(*np.array([a0, b0, a1, b1])) == pytest.approx(integral, abs=1e-5)


def test_every_bin_of_overlap_gets_its_share_of_the_papers_sampler(pairs):
    counts, _ = np.histogram(density_distance(*pairs.T), bins=100, range=(0, 1))
    assert (counts == 3).all()
    a0, b0, a1, b1 = pairs.T
    for value, low, high in [(a0, 2, 100), (b0 / a0, 1, 10), (a1 / a0, 1, 2), (b1 / b0, 1, 2)]:
        assert low <= value.min() < value.max() <= high


def test_shards_and_threads_change_no_curve(pairs):
    whole = simulate_curves(pairs, range(4), **SIZES)
    parts = [simulate_curves(pairs, shard, **SIZES, n_jobs=2) for shard in ([0], [1, 2, 3])]
    for left, right in zip(whole, join_curves(parts), strict=True):
        np.testing.assert_array_equal(left, right)


def test_the_curve_of_disjoint_classes_jumps_at_its_target():
    curves = simulate_curves(np.array([[100.0, 900, 900, 100]]), [0], **SIZES)
    jump = (curves.features < curves.features[:, -1:] / 2).mean(axis=1)
    np.testing.assert_allclose(jump, curves.alpha, atol=0.05)
