import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from puprior import PUExtraTrees
from puprior.base.errors import InputError
from tests.samples import gaussians


def test_nnpu_nears_the_bayes_rule_where_upu_and_the_naive_forest_fail():
    X, s, _ = gaussians(0.5, d=5, shift=1)
    new, _, y = gaussians(0.5, 0, 4000, d=5, shift=1, seed=1)
    bayes = np.mean((new.sum(axis=1) > 2.5) == y)

    def accuracy(prior=0.5, **settings):
        return PUExtraTrees(prior, n_estimators=30, **settings).fit(X, s).score(new, y)

    assert accuracy() > bayes - 0.04
    assert accuracy(loss="logistic") > bayes - 0.04
    assert accuracy(risk="upu") < bayes - 0.1
    assert accuracy("auto", risk="pn") < bayes - 0.1


@pytest.mark.parametrize(
    ("loss", "impurity"), [("quadratic", 4 * 0.3 * 0.7), ("logistic", 0.610864)]
)
def test_supervised_importances_add_up_to_the_impurity_of_the_labels(loss, impurity):
    X, _, y = gaussians(0.3, 0, 1000, shift=1)
    model = PUExtraTrees(risk="pn", loss=loss, n_estimators=5).fit(X, y)
    assert model.prior_ == 0.3
    assert model.score(X, y) == 1
    assert model.feature_importances_.sum() == pytest.approx(impurity, abs=1e-6)


@pytest.mark.parametrize("loss", ["quadratic", "logistic"])
@pytest.mark.parametrize("risk", ["nnpu", "upu"])
def test_importances_are_finite_and_find_the_informative_column(risk, loss):
    X, s, _ = gaussians(d=4, shift=np.array([0, 0, 4, 0]))
    model = PUExtraTrees(0.3, risk=risk, loss=loss, n_estimators=20).fit(X, s)
    assert np.isfinite([model.feature_importances_, model.normalized_importances_]).all()
    assert model.feature_importances_.argmax() == 2


def test_trees_depend_on_the_seed_and_not_on_threads_or_layout():
    X, s, _ = gaussians(d=40, shift=0.3)
    X[X < 0.5] = 0

    def trees(X, **settings):
        model = PUExtraTrees(0.3, n_estimators=6, **settings).fit(X, s)
        return [array.tolist() for array in (*model.trees_, model.feature_importances_)]

    expected = trees(X, n_jobs=1)
    assert trees(X, n_jobs=3) == expected
    assert trees(np.asfortranarray(X, np.float32)) == expected
    assert trees(sparse.csc_matrix(X)) == expected
    assert trees(X, random_state=1) != expected


def test_a_tied_vote_or_an_evenly_split_leaf_is_negative():
    X, s, _ = gaussians(shift=1)
    model = PUExtraTrees(0.3, n_estimators=2).fit(X, s)
    tied = model.predict_proba(X)[:, 1] == 0.5
    assert tied.any()
    assert not model.predict(X)[tied].any()
    constant = np.ones_like(X)
    assert not PUExtraTrees(0.5, n_estimators=1).fit(constant, s).predict(X).any()
    assert PUExtraTrees(0.51, n_estimators=1).fit(constant, s).predict(X).all()


def test_being_missing_can_be_the_only_signal():
    _, s, y = gaussians()
    X = np.column_stack([np.where(y, np.nan, 1), np.full(len(y), np.nan)])
    assert PUExtraTrees(0.3, n_estimators=3).fit(X, s).score(X, y) == 1


def test_values_beyond_float32_keep_their_side():
    _, s, y = gaussians()
    X = np.where(y, 1e300, -1e300)[:, None]
    assert PUExtraTrees(0.3, n_estimators=3).fit(X, s).score(X, y) == 1


def test_a_wide_sparse_matrix_is_never_made_dense():
    X, s, y = gaussians()
    X = sparse.hstack([sparse.csr_array((len(s), 200_000)), sparse.csr_array(X)], format="csr")
    model = PUExtraTrees(0.3, n_estimators=3, n_jobs=1)
    model.fit(X[:, -2:], s).predict(X[:, -2:])  # compiling takes memory too
    tracemalloc.start()
    accuracy = model.fit(X, s).score(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert accuracy > 0.97
    assert peak < np.prod(X.shape) / 10


def test_a_category_has_one_importance_under_its_own_name():
    X, s, y = gaussians(shift=0)
    colour = np.where(y, "red", np.where(X[:, 0] > 0, "green", "blue"))
    frame = pd.DataFrame({"note": "same", "noise": X[:, 1], "colour": colour})
    model = PUExtraTrees(0.3, n_estimators=10).fit(frame, s)
    importances = pd.Series(model.feature_importances_, model.feature_names_in_)
    assert importances.idxmax() == "colour"
    assert importances["note"] == 0
    assert model.score(frame, y) > 0.98


@pytest.mark.parametrize(
    ("rule", "count"), [("sqrt", 4), ("log2", 4), (None, 10), (0.25, 3), (99, 10)]
)
def test_max_features_rounds_up(rule, count):
    X, s, _ = gaussians(d=10, shift=0.5)
    by_rule, by_count = (
        PUExtraTrees(0.3, n_estimators=1, max_features=value).fit(X, s) for value in (rule, count)
    )
    np.testing.assert_array_equal(by_rule.trees_.threshold, by_count.trees_.threshold)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"risk": "nnPU"}, "Unknown risk 'nnPU'.*nnpu, upu, pn"),
        ({"loss": "gini"}, "Unknown loss"),
        ({"n_estimators": 0}, "n_estimators must be"),
        ({"n_thresholds": 1.5}, "n_thresholds must be"),
        ({"max_features": 1.5}, "max_features must be"),
        ({"max_features": "all"}, "max_features must be"),
        ({"max_depth": 0}, "max_depth must be"),
        ({"min_samples_split": 1}, "min_samples_split must be"),
        ({"min_samples_leaf": 0}, "min_samples_leaf must be"),
        ({"n_jobs": 0}, "n_jobs must be"),
    ],
)
def test_bad_settings_are_named(settings, message):
    X, s, _ = gaussians()
    with pytest.raises(InputError, match=message):
        PUExtraTrees(**settings).fit(X, s)


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize("risk", ["nnpu", "upu", "pn"])
def test_whole_weights_grow_the_trees_of_repeated_rows(layout, risk):
    X, s, _ = gaussians(0.5, 60, 200, d=4, shift=1)
    rng = np.random.default_rng(0)
    X[X < 0] = 0
    counts = rng.integers(0, 4, len(s))
    forest = PUExtraTrees(0.5, risk=risk, n_estimators=4, max_features=None, max_depth=3)
    repeated = forest.fit(layout(X.repeat(counts, axis=0)), s.repeat(counts)).trees_
    importances = forest.feature_importances_
    weighted = forest.fit(layout(X), s, sample_weight=counts).trees_
    assert [part.tolist() for part in weighted] == [part.tolist() for part in repeated]
    assert forest.feature_importances_ == pytest.approx(importances)


def test_weights_recover_the_positives_that_are_seldom_labeled():
    rng = np.random.default_rng(0)
    y, kind = rng.random((2, 6000)) < [[0.4], [0.5]]
    X = np.column_stack([5 * y, 5 * kind]) + rng.normal(size=(len(y), 2))
    rate = np.where(kind, 0.7, 0.1)
    s = y & (rng.random(len(y)) < rate)
    plain = PUExtraTrees(n_estimators=20).fit(X, s)
    weighted = PUExtraTrees(n_estimators=20).fit(
        X, s, sample_weight=np.where(s, (1 - rate) / rate, 1)
    )
    assert plain.prior_ < y[~s].mean() / 2
    assert weighted.prior_ == pytest.approx(y[~s].mean(), abs=0.04)
    new = rng.normal(size=(500, 2)) + np.array([5, 0])
    assert plain.predict(new).mean() < 0.2 < 0.8 < weighted.predict(new).mean()


@pytest.mark.parametrize(
    ("weights", "message"),
    [([1, 1, 1], "3 values for 4"), ([1, -1, 1, 1], "negative"), ([0, 0, 1, 1], "each side")],
)
def test_unusable_weights_are_refused(weights, message):
    with pytest.raises(InputError, match=message):
        PUExtraTrees(0.3).fit(np.eye(4), [1, 1, 0, 0], sample_weight=weights)


@pytest.mark.parametrize("weighted", [False, True])
def test_a_wide_sparse_tree_splits_the_rows_as_it_says(weighted):
    rng = np.random.default_rng(0)
    X = sparse.random(600, 3000, 0.02, "csr", random_state=0, data_rvs=lambda n: rng.normal(size=n))
    X.data[::50], y = np.nan, rng.random(600) < 0.4
    weights = rng.uniform(0.5, 2, 600) if weighted else None
    # Full-grown supervised trees fit every row, but only if each node read its own rows' values.
    forest = PUExtraTrees(risk="pn", n_estimators=3).fit(X, y, sample_weight=weights)
    np.testing.assert_array_equal(forest.predict_proba(X)[:, 1], y)
