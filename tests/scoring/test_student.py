import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from puprior.base.association import correlations
from puprior.classifiers.model_file import _complete_trees
from puprior.scoring.stack import boosting
from puprior.scoring.student import PENALTY, TREES, fit_linear, fit_student
from puprior.scoring.student_model import FEW_ROWS


def holey(rng, shape):
    return rng.choice([np.nan, 0, 0, -1, 1, 2.5], shape)


def test_the_linear_model_is_penalised_logistic_regression():
    rng = np.random.default_rng(0)
    X = rng.integers(0, 6, (300, 3)) * [1.0, 100, 0.01] + [0, 5000, -3]
    Z = StandardScaler().fit_transform(X)
    targets = expit(Z @ [1, -2, 0.5] + rng.normal(size=300))
    reference = LogisticRegression(C=1 / PENALTY, tol=1e-9).fit(
        np.r_[Z, Z], np.repeat([1, 0], 300), sample_weight=np.r_[targets, 1 - targets]
    )
    found = fit_linear(X, targets).log_odds(X)
    np.testing.assert_allclose(found, reference.decision_function(Z), atol=0.01)


@given(st.integers(0, 1000), st.integers(1, 8))
def test_trees_of_format_1_are_read_as_a_plain_loop_reads_them(seed, depth):
    rng = np.random.default_rng(seed)
    X, features = holey(rng, (6, 5)), rng.integers(5, size=(3, depth))
    cuts, leaves = rng.choice([-np.inf, 0, 1], (3, depth)), rng.normal(size=(3, 2**depth))
    expected = [
        sum(
            leaves[t, sum(2**k for k in range(depth) if row[features[t, k]] > cuts[t, k])]
            for t in range(3)
        )
        for row in X
    ]
    for matrix in (X, sparse.csr_matrix(X)):
        np.testing.assert_allclose(
            boosting.Boosted(**_complete_trees(features, cuts, leaves)).log_odds(matrix), expected
        )


def test_trees_learn_an_interaction_with_a_missing_value():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(2000, 3))
    X[rng.random(2000) < 0.3, 1] = np.nan
    targets = np.where((X[:, 0] > 0.5) ^ np.isnan(X[:, 1]), 0.9, 0.2)
    trees = boosting.fit_boosted(X[:1000], targets[:1000], np.zeros(1000), TREES, rng)
    assert np.abs(expit(trees.log_odds(X[1000:])) - targets[1000:]).mean() < 0.015


def test_screening_orders_columns_by_pearsons_correlation():
    rng = np.random.default_rng(0)
    X, targets = holey(rng, (50, 6)), rng.random(50)
    ratios = correlations(X, targets) / np.corrcoef(np.nan_to_num(X).T, targets)[-1, :-1]
    np.testing.assert_allclose(ratios, abs(ratios[0]))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("width", [4, 700])
def test_sparse_missing_and_extreme_values_are_learned_and_scored(width):
    rng = np.random.default_rng(0)
    X = np.where(rng.random((900, width)) < 0.02, holey(rng, (900, width)), 0)
    y = rng.random(900) < 0.4
    X[:, -1], X[:, 0], X[5, 1] = y * rng.uniform(1e5, 2e5, 900), np.nan, 1e200
    X[::10, 2] = 1e300
    labeled = y & (rng.random(900) < 0.5)
    alpha, targets = y[~labeled].mean(), np.where(y, 0.98, 0.01)
    student = fit_student(sparse.csr_matrix(X[:600]), labeled[:600], targets[:600], alpha, 0, 1)
    found = student.probabilities(X[600:])
    assert np.abs(found - y[600:]).mean() < 0.05
    np.testing.assert_allclose(student.probabilities(sparse.csr_matrix(X[600:])), found, atol=1e-6)


def test_a_few_rows_get_what_they_get_among_many():
    rng = np.random.default_rng(0)
    X = np.where(rng.random((FEW_ROWS + 1, 3)) < 0.1, np.nan, rng.normal(size=(FEW_ROWS + 1, 3)))
    targets = np.where(X[:, 0] * X[:, 1] > 0, 0.9, 0.1)
    model = fit_student(X, rng.random(len(X)) < targets / 3, targets, 0.4, 0, 1)
    np.testing.assert_allclose(
        model.probabilities(X[:500]), model.probabilities(X)[:500], atol=1e-6
    )
