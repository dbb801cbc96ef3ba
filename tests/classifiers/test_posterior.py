import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.special import expit, logit
from sklearn.cluster import KMeans
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

import puprior
from puprior import PosteriorClassifier, metrics
from puprior.base.errors import EstimateWarning, InputError
from puprior.scoring import student
from tests.classifiers.conformance import run_estimator_checks
from tests.samples import gaussians

BOTH = pytest.mark.parametrize("estimator", [None, LinearSVC()], ids=["default", "wrapped"])


def bayes(X, alpha=0.3, shift=2.0):
    return expit(logit(alpha) + shift * (X - shift / 2).sum(axis=1))


@BOTH
@pytest.mark.parametrize("prior", [0.3, "auto"])
def test_old_and_new_rows_get_the_probabilities_of_bayes_rule(estimator, prior):
    X, s, _ = gaussians(0.3, 600, 2000, shift=2.0)
    model = PosteriorClassifier(estimator, prior).fit(X, s)
    new = gaussians(0.3, 0, 2000, shift=2.0, seed=1)[0]
    assert model.prior_ == pytest.approx(0.3, abs=0.04)
    assert np.abs(model.predict_proba(new)[:, 1] - bayes(new)).mean() < 0.05
    assert np.abs(model.predict_proba(X)[:, 1] - bayes(X))[s == 0].mean() < 0.05
    assert np.abs(model.posterior_ - bayes(X))[s == 0].mean() < 0.05
    assert (model.predict(new) == (bayes(new) > 0.5)).mean() > 0.97


def test_the_estimated_prior_is_that_of_estimate_prior():
    X, s, _ = gaussians(0.3, 60, 200)
    model = PosteriorClassifier(random_state=3).fit(X, s)
    assert model.prior_ == puprior.estimate_prior(X, s, random_state=3).alpha


def test_a_model_that_memorises_its_rows_is_calibrated_out_of_sample():
    X, s, y = gaussians(0.3, 300, 1000, shift=4.0)
    model = PosteriorClassifier(ExtraTreesClassifier(20), 0.3).fit(X, s)
    assert model.posterior_[(s == 0) & (y == 1)].mean() > 0.85


@pytest.mark.parametrize("estimator", [None, ExtraTreesClassifier(5)], ids=["default", "wrapped"])
def test_the_seed_decides_the_result_and_threads_and_label_codes_do_not(estimator):
    X, s, _ = gaussians(0.3, 60, 200, shift=1.5)

    def fitted(labels, **settings):
        return PosteriorClassifier(estimator, 0.3, **settings).fit(X, labels).predict_proba(X)

    first = fitted(s, n_jobs=1)
    np.testing.assert_array_equal(fitted(2 * s - 1, n_jobs=2), first)
    assert not np.array_equal(fitted(s == 1, random_state=1), first)


@BOTH
@pytest.mark.parametrize("form", [pd.DataFrame, np.float32, sparse.csc_array])
@pytest.mark.filterwarnings("ignore::puprior.base.errors.EstimateWarning")
def test_a_dozen_positives_in_any_container_are_enough(estimator, form):
    X, s, y = gaussians(0.1, 12, 388)
    found = PosteriorClassifier(estimator, 0.1).fit(form(X), s).predict_proba(form(X))
    assert ((found >= 0) & (found <= 1)).all()
    assert ((found[:, 1] > 0.5) == y).mean() > 0.95


def test_constant_features_give_every_row_the_prior():
    _, s, _ = gaussians(0.3, 30, 100)
    with pytest.warns(EstimateWarning):
        model = PosteriorClassifier().fit(np.zeros((130, 2)), s)
    np.testing.assert_allclose(model.predict_proba(np.eye(2))[:, 1], model.prior_, atol=0.01)


def test_a_table_with_categories_and_gaps_is_encoded():
    X, s, y = gaussians(0.3, 100, 400)
    table = pd.DataFrame({"size": X[:, 0], "colour": np.where(X[:, 1] > 2, "red", "blue")})
    table.loc[::7, "size"] = np.nan
    model = PosteriorClassifier(prior=0.3).fit(table, s)
    assert list(model.feature_names_in_) == ["size", "colour"]
    assert (model.predict(table) == y).mean() > 0.95


def test_a_wrapped_pipeline_gets_raw_text():
    _, s, y = gaussians(0.3, 30, 100)
    texts = ["urgent refund" if positive else "thank you" for positive in y]
    model = PosteriorClassifier(make_pipeline(CountVectorizer(), LogisticRegression()), 0.3)
    assert model.fit(texts, s).predict(["refund, urgent", "thank you all"]).tolist() == [1, 0]


def test_it_works_in_a_pipeline_and_a_search():
    X, s, _ = gaussians(0.3, 100, 300)
    pipeline = make_pipeline(StandardScaler(), PosteriorClassifier(LogisticRegression(), 0.3))
    grid = {"posteriorclassifier__estimator": [DummyClassifier(), LogisticRegression()]}
    search = GridSearchCV(pipeline, grid, scoring=metrics.scorer("f1", 0.3), cv=2)
    assert search.fit(X, s).best_index_ == 1
    assert search.best_score_ > 0.9


def test_two_positives_are_the_least():
    X, s, y = gaussians(0.3, 2, 100, shift=8.0)
    model = PosteriorClassifier(LogisticRegression(), 0.3).fit(X, s)
    assert model.posterior_[y == 1].mean() > 2 * model.posterior_[y == 0].mean()
    with pytest.raises(InputError, match="at least 2 labeled"):
        model.fit(*gaussians(0.3, 1, 100)[:2])


@BOTH
def test_bad_priors_and_labels_are_named(estimator):
    X, s, _ = gaussians(0.3, 20, 50)
    with pytest.raises(InputError, match="strictly between 0 and 1, not 30"):
        PosteriorClassifier(estimator, 30).fit(X, s)
    with pytest.raises(InputError, match="PU labels"):
        PosteriorClassifier(estimator, 0.3).fit(X, s + 1)


def test_an_estimator_without_scores_is_refused():
    with pytest.raises(InputError, match="KMeans has neither"):
        PosteriorClassifier(KMeans(2), 0.3).fit(*gaussians(0.3, 20, 50)[:2])


@BOTH
def test_scikit_learns_estimator_checks(estimator, monkeypatch):
    monkeypatch.setattr(student, "TREES", 5)  # the checks fit about a hundred times
    run_estimator_checks(PosteriorClassifier(estimator, 0.3, n_jobs=1))
