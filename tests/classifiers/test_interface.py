"""What PUExtraTrees and PUNetwork both promise."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import config_context
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, StratifiedGroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from puprior import PUExtraTrees, PUNetwork, estimate_prior, metrics
from puprior.base.errors import EstimateWarning, InputError
from puprior.classifiers import base
from puprior.inputs import read_inputs
from puprior.prior import auto
from puprior.prior.share import Share
from tests.classifiers.conformance import run_estimator_checks
from tests.samples import gaussians

MODELS = {
    "forest": PUExtraTrees(0.3, n_estimators=9, n_jobs=1),
    "network": PUNetwork(0.3, hidden=(8,), epochs=15, learning_rate=0.05),
}


@pytest.fixture(params=MODELS)
def model(request):
    return clone(MODELS[request.param])


def test_scikit_learns_estimator_checks(model):
    run_estimator_checks(model.set_params(prior=0.5))


def test_columns_are_matched_by_name_and_by_position_where_there_are_no_names(model):
    X, s, _ = gaussians(d=3, shift=1)
    frame = pd.DataFrame(X * [1, -5, 0.1], columns=["a", "b", "c"])
    expected = model.fit(frame, s).predict_proba(frame)
    assert (list(model.feature_names_in_), model.n_features_in_) == (["a", "b", "c"], 3)
    for later in frame[["c", "a", "b"]], frame.assign(note="new"), pd.DataFrame(frame.to_numpy()):
        np.testing.assert_array_equal(model.predict_proba(later), expected)
    with pytest.warns(UserWarning, match="does not have valid feature names"):
        np.testing.assert_array_equal(model.predict_proba(frame.to_numpy()), expected)
    with pytest.raises(InputError, match="lacks columns that were fitted: 'b'"):
        model.predict(frame.rename(columns={"b": "d"}))
    np.testing.assert_array_equal(model.fit(frame.to_numpy(), s).predict_proba(frame), expected)
    assert not hasattr(model, "feature_names_in_")


def test_score_reads_minus_one_as_zero_while_predict_returns_zero(model):
    X, s, y = gaussians()
    model.fit(X, 2 * s - 1)
    assert set(model.predict(X)) == {0, 1}
    assert model.score(X, 2 * y - 1) == np.mean(model.predict(X) == y) > 0.95


def test_a_grid_search_over_a_pipeline_finds_the_sensible_prior(model):
    X, s, y = gaussians()
    pipeline = make_pipeline(StandardScaler(), model)
    name = f"{pipeline.steps[-1][0]}__prior"
    search = GridSearchCV(pipeline, {name: [0.02, 0.3]}, scoring=metrics.scorer("f1", 0.3), cv=2)
    assert search.fit(X, s).best_params_ == {name: 0.3}
    assert np.mean(search.predict(X) == y) > 0.95


def test_the_three_ways_to_mark_unlabeled_rows_agree(model):
    X, s, _ = gaussians(shift=1)
    first, *others = (model.fit(X, labels).predict(X) for labels in (s, s == 1, list(2 * s - 1)))
    assert set(first) == {0, 1}
    np.testing.assert_array_equal(others, [first, first])


@pytest.mark.parametrize("layout", [np.asarray, sparse.coo_array, pd.DataFrame])
def test_it_learns_despite_missing_values_and_leaves_them_in_place(model, layout):
    X, s, y = gaussians(d=6)
    X[np.random.default_rng(0).random(X.shape) < 0.1] = np.nan
    X[:, 0] = np.nan
    before = X.copy()
    assert model.fit(layout(X), s).score(layout(X), y) > 0.95
    np.testing.assert_array_equal(X, before)
    np.testing.assert_allclose(model.predict_proba(sparse.csr_array(X)), model.predict_proba(X))


def test_nullable_and_text_columns_of_a_frame_are_read(model):
    X, s, y = gaussians()
    frame = pd.DataFrame({"a": X[:, 0].round(), "b": X[:, 1] > 2}).convert_dtypes()
    frame.loc[::20, "a"] = pd.NA
    assert model.fit(frame, s).score(frame, y) > 0.9
    frame["b"] = frame["b"].map({True: "high", False: "low"})
    assert model.fit(frame, s).score(frame, y) > 0.9
    assert list(model.feature_names_in_) == ["a", "b"]
    with pytest.raises(InputError, match="pass a DataFrame"):
        model.predict(X)


def test_the_auto_prior_is_that_of_estimate_prior(model):
    X, s, y = gaussians()
    model.set_params(prior="auto", random_state=3).fit(X, s)
    assert model.prior_ == estimate_prior(X, s, random_state=3).alpha
    assert model.score(X, y) > 0.95


def test_an_estimate_of_zero_is_moved_inside_with_a_warning(monkeypatch):
    monkeypatch.setattr(auto, "estimate", lambda *_: Share(0.0, (0.0, 1.0)))
    X, s, _ = gaussians()
    with pytest.warns(EstimateWarning, match="one class only"):
        assert PUExtraTrees(n_estimators=1).fit(X, s).prior_ == 0.5 / 1000


@pytest.mark.parametrize("prior", [0, 1, -0.1, 30, np.nan, None, True, "0.3"])
def test_a_prior_outside_the_open_interval_is_refused(model, prior):
    X, s, _ = gaussians()
    with pytest.raises(InputError, match="prior must be 'auto' or a number strictly between"):
        model.set_params(prior=prior).fit(X, s)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([1, 2, 1, 2], "does not hold PU labels"),
        ([0, 1, 2, 1], "does not hold PU labels"),
        ([0, 1, np.nan, 1], "does not hold PU labels"),
        (["yes", "no", "yes", "no"], "not numeric"),
        ([1, 0, -1, 0], "both 0 and -1"),
        ([0, 0, 0, 0], "no labeled positives"),
        ([1, 1, 1, 1], "no unlabeled rows"),
        ([1, 0], "2 labels but X has 4 rows"),
    ],
)
def test_labels_that_are_not_pu_labels_are_refused(model, labels, message):
    with pytest.raises(InputError, match=message):
        model.fit(np.eye(4), labels)


def test_a_failed_refit_leaves_no_model_behind(model):
    X, s, _ = gaussians()
    model.fit(X, s)
    with pytest.raises(InputError):
        model.set_params(prior=2).fit(X[:, :1], s)
    with pytest.raises(NotFittedError):
        model.predict(X[:, :1])


def test_a_search_passes_groups_on_with_metadata_routing(model, monkeypatch):
    (X, s, _), seen = gaussians(0.3, 100, 200), []

    def reading(*arguments, groups, **others):
        seen.append(len(groups))
        return read_inputs(*arguments, groups=groups, **others)

    monkeypatch.setattr(base, "read_inputs", reading)
    with config_context(enable_metadata_routing=True):
        search = GridSearchCV(model.set_fit_request(groups=True), {}, cv=StratifiedGroupKFold(2))
        search.fit(X, s, groups=np.arange(300) // 2)
    assert (sum(seen[:2]), seen[2:]) == (300, [300])
