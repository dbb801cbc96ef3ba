"""What can be done with an estimate, and the caller's own scorer."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.compose import make_column_transformer
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import puprior
from puprior.scoring import stack
from tests.samples import gaussians

X, S, Y = gaussians(0.3, 200, 600)


def table(X):
    columns = {"a": X[:, 0], "kind": np.where(X[:, 1] > 2, "high", "low")}
    return pd.DataFrame(columns, index=[f"g{at}" for at in range(len(X))])


FRAME = table(X)


@pytest.mark.parametrize("method", ["auto", "km2"])
def test_probabilities_and_ranking_are_on_the_index_and_find_the_positives(method):
    est = puprior.estimate_prior(FRAME, S, method)
    assert est.probabilities.index.equals(FRAME.index)
    assert est.probabilities[S == 0].mean() == pytest.approx(est.alpha)
    assert np.abs(est.probabilities - Y).mean() < 0.06
    ranking = est.ranking()
    assert ranking["probability"].is_monotonic_decreasing
    assert ranking["probability"].equals(est.probabilities[ranking.index])
    assert ranking["labeled"][FRAME.index].tolist() == S.tolist()


def test_an_array_gets_positions_and_the_result_survives_pickling():
    est = pickle.loads(pickle.dumps(puprior.estimate_prior_from_scores(X[:, 0], S)))
    assert isinstance(est, puprior.Estimate)
    assert isinstance(est.probabilities, np.ndarray)
    assert est.ranking().index.tolist() == np.argsort(-X[:, 0]).tolist()


def test_the_models_are_fitted_once_for_all_uses(monkeypatch, tmp_path):
    calls = []
    monkeypatch.setattr(stack, "stacked_scores", lambda X, *_: calls.append(1) or X[:, 0])
    est = puprior.estimate_prior(X, S, "tice")
    assert not calls
    est.ranking(), est.report(tmp_path / "report.html")
    assert len(calls) == 1
    puprior.PosteriorClassifier().fit(X, S)
    assert len(calls) == 2


def test_a_doubtful_result_prints_its_doubts():
    with pytest.warns(puprior.EstimateWarning) as caught:
        est = puprior.estimate_prior_from_scores(X[:40, 0], S[:40])
    assert "\nWarning: Too few labeled" in str(est)
    assert caught[0].filename == __file__


def test_distances_alone_give_no_ranking():
    distances, options = cdist(X[S == 1], X[S == 0]), {"metric": "precomputed"}
    est = puprior.estimate_prior(distances, S, "distcurve_raw", options=options)
    with pytest.raises(puprior.InputError, match="in place of distances"):
        est.ranking()


@pytest.mark.parametrize(
    "scorer",
    [
        ExtraTreesClassifier(30),
        make_pipeline(make_column_transformer(("passthrough", ["a"])), LogisticRegression()),
    ],
    ids=["memorises, and needs the encoder", "picks its columns by name"],
)
def test_an_own_scorer_scores_out_of_sample_and_the_classifier_shares_it(scorer):
    est = puprior.estimate_prior(FRAME, S, scorer=scorer)
    assert est.interval_if_random[0] < 0.3 < est.interval_if_random[1] < 0.4
    assert not hasattr(scorer, "classes_")
    model = puprior.PosteriorClassifier(scorer).fit(FRAME, S)
    np.testing.assert_array_equal(model.posterior_, est.probabilities)
    later, _, y = gaussians(0.3, 0, 300, seed=1)
    assert model.score(table(later), y) > 0.9
    for method in "bbe", "km2":
        direct = puprior.estimate_prior_from_scores(est.scores, S, method)
        assert puprior.estimate_prior(FRAME, S, method, scorer=scorer).alpha == direct.alpha


@pytest.mark.parametrize("scorer", ["forest", LogisticRegression])
def test_a_scorer_that_is_no_classifier_is_named(scorer):
    with pytest.raises(puprior.InputError, match="must be a scikit-learn classifier"):
        puprior.estimate_prior(X, S, scorer=scorer)
