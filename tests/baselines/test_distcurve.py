from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from puprior import distance_curve, estimate_prior, estimate_prior_from_scores
from puprior.base.errors import EstimateWarning
from puprior.base.network import SHIPPED, Layer, Network, load_network
from puprior.curve.features import RECIPE
from tests.samples import gaussians

ALPHAS = [0.1, 0.4, 0.6, 0.75]
pytestmark = pytest.mark.filterwarnings("ignore:Distances between raw rows")


@pytest.mark.parametrize("alpha", ALPHAS)
@pytest.mark.parametrize("method", ["distcurve", "distcurve_multi"])
def test_recovers_alpha_from_well_separated_scores(method, alpha):
    X, s, _ = gaussians(alpha, n_labeled=500, n_unlabeled=3000, d=6, shift=8)
    scores = X if method == "distcurve_multi" else X[:, 0]
    assert estimate_prior_from_scores(scores, s, method).alpha == pytest.approx(alpha, abs=0.05)


@pytest.mark.parametrize("alpha", ALPHAS)
@pytest.mark.parametrize("metric", ["euclidean", "cityblock", "yang1", "yang2"])
def test_recovers_alpha_from_well_separated_features(metric, alpha):
    X, s, _ = gaussians(alpha, n_labeled=500, n_unlabeled=2000, shift=8)
    estimate = estimate_prior(X * [1, 1000], s, "distcurve_raw", options={"metric": metric})
    assert estimate.alpha == pytest.approx(alpha, abs=0.06)


@pytest.mark.parametrize("alpha", ALPHAS)
@pytest.mark.parametrize(("d", "n_labeled"), [(2, 60), (5, 1000), (20, 100), (20, 500), (50, 200)])
def test_recovers_alpha_in_many_dimensions(d, n_labeled, alpha):
    X, s, _ = gaussians(alpha, n_labeled, n_unlabeled=1500, d=d, shift=8 / np.sqrt(d))
    assert estimate_prior(X, s, "distcurve_raw").alpha == pytest.approx(alpha, abs=0.15)


def test_the_answer_ignores_the_scale_of_the_score_and_carries_the_curve():
    X, s, _ = gaussians(d=1, shift=2)
    estimate = estimate_prior_from_scores(X, s, "distcurve")
    assert estimate_prior_from_scores(8 * X - 5, s, "distcurve").alpha == pytest.approx(
        estimate.alpha
    )
    np.testing.assert_array_equal(estimate.curve, distance_curve(X, s))


def test_raw_agrees_across_sparse_dense_and_precomputed_input():
    X, s, _ = gaussians(n_labeled=100, n_unlabeled=300)
    z = (X - X.mean(axis=0)) / X.std(axis=0)
    alpha = estimate_prior(X, s, "distcurve_raw").alpha
    assert estimate_prior(sparse.csr_matrix(X), s, "distcurve_raw").alpha == pytest.approx(alpha)
    given = estimate_prior(cdist(z, z), s, "distcurve_raw", options={"metric": "precomputed"})
    assert given.alpha == pytest.approx(alpha)


def test_raw_refuses_wide_sparse_input_and_names_a_method_that_takes_it():
    X = sparse.random(20, 5000, density=0.01, random_state=0)
    with pytest.raises(ValueError, match="method='distcurve'"):
        estimate_prior(X, np.arange(20) < 5, "distcurve_raw")


def test_a_flat_curve_warns_and_answers_one():
    scores = np.r_[np.ones(999), 0]
    with pytest.warns(EstimateWarning, match="flat"):
        assert estimate_prior_from_scores(scores, np.arange(1000) < 100, "distcurve").alpha == 1


def test_shipped_weights_are_the_papers_network_from_the_full_training_set():
    network = load_network(SHIPPED / "distcurve.npz", RECIPE)
    shapes = [layer.matrix.shape for layer in network.layers]
    assert shapes == [(100, 2048), (2048, 1024), (1024, 512), (512, 1)]
    assert network.record["training_curves"] + network.record["validation_curves"] == 1_000_000
    assert (SHIPPED / "distcurve.npz").stat().st_size < 7_000_000


def test_own_weights_are_used_and_must_carry_the_right_recipe(tmp_path):
    X, s, _ = gaussians(d=1)
    quarter = Network((Layer(np.ones((100, 1)), np.array([0.25]), np.zeros(1)),), RECIPE, {})
    quarter.save(tmp_path / "quarter.npz")
    replace(quarter, recipe="unit length").save(tmp_path / "other.npz")
    (tmp_path / "cut.npz").write_bytes((tmp_path / "quarter.npz").read_bytes()[:200])

    def alpha(name):
        return estimate_prior_from_scores(
            X, s, "distcurve", options={"weights": tmp_path / name}
        ).alpha

    assert alpha("quarter.npz") == pytest.approx(0.25)
    with pytest.raises(ValueError, match="expect the features 'unit length'"):
        alpha("other.npz")
    for name in ("cut.npz", "absent.npz"):
        with pytest.raises(ValueError, match="Cannot read network weights"):
            alpha(name)


def test_raw_distances_warn_because_useless_columns_drown_the_useful_one():
    rng = np.random.default_rng(0)
    rows = np.arange(1100)
    X = rng.normal(size=(1100, 60))
    X[rows < 200, 0] += 3
    drowned, alone = (estimate_prior(x, rows < 100, "distcurve_raw") for x in (X, X[:, :1]))
    assert alone.alpha == pytest.approx(0.1, abs=0.06)
    assert not alone.warnings
    assert drowned.alpha > 0.25
    assert "method='auto'" in drowned.warnings[-1]
