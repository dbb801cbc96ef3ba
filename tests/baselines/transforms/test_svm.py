import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from puprior.base.sampling import draw_folds
from puprior.baselines.transforms import hinge, svm
from puprior.baselines.transforms.holdout import draw_pool
from tests.samples import gaussians


@pytest.mark.parametrize(
    ("degree", "d", "layout"),
    [(1, 4, np.array), (1, 4, sparse.csr_matrix), (2, 4, np.array), (2, 30, np.array)],
    ids=["dense", "sparse", "quadratic features", "quadratic kernel"],
)
@pytest.mark.parametrize("most_rows", [400, 300], ids=["all rows", "pool"])
def test_decision_values_match_libsvm(degree, d, layout, most_rows):
    X, s, _ = gaussians(n_labeled=80, n_unlabeled=320, d=d, shift=1)
    X = np.where(X > -0.5, X, 0).astype(np.float32)
    rng = np.random.default_rng(0)
    pool = draw_pool(s == 1, most_rows, rng)
    fold = draw_folds(pool.labeled, 3, rng)
    values = svm.decision_values(layout(X), pool, degree, fold, rng, n_jobs=1)

    radius = np.sqrt(((X[pool.rows] ** 2).sum(axis=1) + 1) ** degree - 1).mean()
    for k in range(3):
        train, held = pool.rows[fold != k], fold[pool.twin] == k
        weights = {0: 1, 1: (s[train] == 0).sum() / s[train].sum()}
        model = SVC(
            C=radius**-2.0, kernel="poly", degree=degree, gamma=1, coef0=1, class_weight=weights
        )
        assert_allclose(
            values[held], model.fit(X[train], s[train]).decision_function(X[held]), atol=0.02
        )


@given(st.integers(0, 2**32 - 1), st.integers(4, 40), st.integers(1, 5))
@example(150, 4, 1)
def test_the_solver_closes_the_duality_gap(seed, n_rows, d):
    rng = np.random.default_rng(seed)
    X = rng.integers(-2, 3, size=(n_rows, d)).astype(np.float32)  # Duplicates and empty rows.
    signs = np.resize([1.0, -1.0], n_rows)
    costs = rng.choice([0, 0.1, 0.5], n_rows)
    costs[:2] = 0.1
    coefficients, weights, bias = hinge.solve(hinge.lay_out(X), signs, costs, seed)
    duals = signs * coefficients
    assert ((duals >= 0) & (duals <= costs)).all()
    assert_allclose(weights, coefficients @ X, atol=1e-4)
    primal = weights @ weights / 2 + costs @ np.maximum(0, 1 - signs * (X @ weights + bias))
    dual = duals.sum() - weights @ weights / 2
    assert abs(primal - dual) <= 2 * hinge.TOLERANCE * costs.sum()


def test_an_undetermined_bias_is_the_middle_of_its_range():
    X = np.array([[11], [9]], np.float32)
    signs, costs = np.array([1.0, -1.0]), np.full(2, 0.01)
    _, weights, bias = hinge.solve(hinge.lay_out(X), signs, costs, seed=0)
    assert_allclose(X @ weights + bias, [0.02, -0.02], atol=1e-3)


def test_features_and_kernel_are_the_quadratic_polynomial():
    X = np.random.default_rng(0).normal(size=(7, 5))
    features = svm.quadratic_features(X)
    assert_allclose(features @ features.T + 1, (X @ X.T + 1) ** 2)
    assert_allclose(svm.quadratic_kernel(X, X[:3]) + 1, (X @ X[:3].T + 1) ** 2)


def test_platt_is_logistic_regression_on_softened_targets():
    X, s, _ = gaussians(n_labeled=20, n_unlabeled=60, d=1, shift=1.5)
    targets = np.where(s == 1, 21 / 22, 1 / 62)
    model = LogisticRegression(C=1e9, tol=1e-8)
    model.fit(np.vstack([X, X]), np.repeat([1, 0], 80), np.r_[targets, 1 - targets])
    assert_allclose(svm.platt(X[:, 0], s == 1)(X[:, 0]), model.predict_proba(X)[:, 1], atol=1e-4)


def test_platt_never_reverses_the_order():
    values = np.arange(20.0)
    assert (np.diff(svm.platt(values, values < 5)(values)) > 0).all()
