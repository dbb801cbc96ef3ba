import numpy as np
import pytest
from scipy import sparse

from puprior import estimate_prior, estimate_prior_from_scores
from puprior.base.errors import InputError
from puprior.base.network import Layer, Network
from puprior.prior import auto
from puprior.prior.sample import Sample
from tests.samples import gaussians


def from_scores(level=0.9, **settings):
    X, s, _ = gaussians(d=1, **settings)
    return auto.estimate(Sample(X[:, 0], s == 1, level=level))


@pytest.mark.parametrize("alpha", [0.02, 0.3, 0.9])
def test_recovers_alpha_from_features_without_a_warning(alpha):
    X, s, _ = gaussians(alpha)
    found = estimate_prior(X, s)
    assert found.alpha == pytest.approx(alpha, abs=0.02)
    assert found.interval[0] <= alpha <= found.interval[1] <= found.upper_bound < alpha + 0.05
    assert found.warnings == ()
    assert found.scores.shape == s.shape
    assert found.curve.shape == ((s == 0).sum(),)


def test_samples_larger_than_any_simulated_one_still_work():
    X, s, _ = gaussians(0.2, n_labeled=50_000, n_unlabeled=200_000, d=1, shift=5)
    found = auto.estimate(Sample(X[:, 0], s == 1))
    assert found.alpha == pytest.approx(0.2, abs=0.01)
    assert found.interval[0] <= 0.2 <= found.interval[1]


def test_only_the_ranking_matters():
    X, s, _ = gaussians(d=1, shift=2)
    scores, order = X[:, 0].round(1), np.random.default_rng(0).permutation(len(s))
    plain = auto.estimate(Sample(scores, s == 1))
    warped = auto.estimate(Sample(np.exp(3 * scores)[order] - 7, s[order] == 1))
    assert (warped.alpha, warped.interval) == (plain.alpha, plain.interval)
    assert warped.upper_bound == plain.upper_bound


def test_intervals_nest_and_reach_the_whole_range():
    levels = [1e-9, 0.5, 0.9, 0.99, 0.9999, 1 - 1e-12]
    found = [from_scores(level, shift=3) for level in levels]
    lows, highs = np.transpose([each.interval for each in found])
    assert len({each.alpha for each in found}) == 1
    assert (np.diff(lows) <= 0).all()
    assert (np.diff(highs) > 0).all()
    assert (lows[0], highs[0]) == pytest.approx((found[0].alpha,) * 2)
    assert (lows[-1], highs[-1]) == pytest.approx((0, 1), abs=1e-6)


def test_interval_widens_with_overlap_and_with_fewer_positives():
    def width(**settings):
        return np.ptp(from_scores(**settings).interval)

    assert width(shift=8) < width(shift=3) < width(shift=1)
    assert width(shift=3, n_labeled=3000) < width(shift=3, n_labeled=20)


def test_interval_covers_on_a_family_that_the_simulator_lacks():
    rng = np.random.default_rng(0)
    covered = []
    for _ in range(200):
        hidden, shape = rng.integers(20, 900), rng.uniform(2, 8)
        scores = np.r_[rng.beta(shape, 1.5, 200 + hidden), rng.beta(1.5, shape, 1000 - hidden)]
        low, high = auto.estimate(Sample(scores, np.arange(1200) < 200)).interval
        covered.append(low <= hidden / 1000 <= high)
    assert np.mean(covered) >= 0.85


@pytest.mark.parametrize(("n_labeled", "n_unlabeled"), [(1, 1), (1, 50), (2, 2), (3, 1)])
def test_tiny_samples_get_a_wide_interval_and_a_warning(n_labeled, n_unlabeled):
    X, s, _ = gaussians(0.5, n_labeled, n_unlabeled)
    found = estimate_prior(X, s)
    assert np.ptp(found.interval) > 0.5
    assert any("few labeled" in warning for warning in found.warnings)


def test_reads_wide_sparse_words_beside_an_unscaled_column_with_gaps():
    rng = np.random.default_rng(0)
    _, s, y = gaussians(0.4, 200, 600)
    words = rng.integers(3000, size=(len(y), 20))
    words[y == 1, :6] = rng.integers(40, size=(y.sum(), 6))
    cells = np.full(words.size, 0.2), (np.repeat(np.arange(len(y)), 20), words.ravel())
    amounts = np.where(rng.random(len(y)) < 0.1, np.nan, 1e6 * rng.random(len(y)))
    X = sparse.hstack([sparse.csr_matrix(cells), amounts[:, None]], "csr")
    before = X.data.copy()
    found = estimate_prior(X, s)
    assert found.alpha == pytest.approx(0.4, abs=0.04)
    assert found.warnings == ()
    np.testing.assert_array_equal(X.data, before)


def test_weights_of_another_recipe_are_refused(tmp_path):
    layer = Layer(np.ones((1, 1)), np.ones(1), np.ones(1))
    Network((layer,), "something else", {}).save(tmp_path / "other.npz")
    with pytest.raises(InputError, match="expect the features"):
        auto.estimate(Sample(np.arange(4.0), np.arange(4) > 1), weights=tmp_path / "other.npz")


def test_more_labels_than_were_simulated_do_not_widen_the_interval():
    def width(n, seed):
        rng = np.random.default_rng(seed)
        scores = rng.random(6 * n) + (np.arange(6 * n) < 4 * n)
        return np.ptp(
            estimate_prior_from_scores(scores, np.arange(6 * n) < n, random_state=seed).interval
        )

    many, few = (np.mean([width(n, seed) for seed in range(6)]) for n in (100_000, 1000))
    assert many < few


@pytest.mark.parametrize("seed", range(3))
def test_a_fifth_of_the_positives_standing_out_is_enough(seed):
    rng, rows = np.random.default_rng(seed), np.arange(33_000)
    means = (rows < 6000) * np.where(rng.random(len(rows)) < 0.2, 6, 0.7)
    est = estimate_prior_from_scores(means + rng.normal(size=len(rows)), rows < 3000)
    assert est.alpha == pytest.approx(0.1, abs=0.025)
    assert est.interval[0] <= 0.1 <= est.interval[1]
