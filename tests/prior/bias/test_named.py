"""Estimates, probabilities and metrics when the caller names the cause of bias."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import recall_score, roc_auc_score

import puprior
from puprior import EstimateWarning, InputError, estimate_prior, estimate_prior_from_scores, metrics
from puprior.base.sampling import evenly_spaced
from tests.samples import biased

pytestmark = pytest.mark.filterwarnings("ignore::puprior.EstimateWarning")


@pytest.mark.parametrize("kind", ["amount", "opened", "town", "amount town", "random"])
def test_numbers_dates_and_categories_are_corrected_for(kind):
    X, s, y = biased(kind)
    columns = ["amount"] if kind == "random" else kind.split()
    est, truth = estimate_prior(X, s, bias=columns), y[~s].mean()
    assert est.alpha == pytest.approx(truth, abs=0.025)
    assert est.interval[0] <= truth <= est.interval[1] <= est.upper_bound < truth + 0.1
    assert est.bias.columns == tuple(columns)
    assert est.bias_check is None
    assert not est.warnings
    assert np.abs(est.probabilities - y)[~s].mean() < 0.06
    assert y[est.ranking().query("not labeled").index[: y[~s].sum()]].mean() > 0.95


def test_the_weights_and_the_rates_are_those_of_the_true_labeling():
    X, s, _ = biased("town", n=12_000)
    est = estimate_prior(X, s, bias="town")
    weight = pd.Series(est.weights[s]).groupby(X.town[s].to_numpy()).mean()
    assert weight.Bonn / weight.Graz == pytest.approx((0.9 / 0.1) / (0.4 / 0.6), rel=0.25)
    assert (est.weights[~s] == 1).all()
    assert est.to_dict()["bias"]["trends"] == [
        pytest.approx(
            {"'town' = 'bonn'": 0.1, "'town' = 'graz'": 0.6, "'town' = 'lyon'": 0.1}, abs=0.04
        )
    ]
    assert re.search(r"'graz' are labeled about [567] times as often", str(est))


def test_a_name_a_position_and_the_values_mean_the_same():
    X, s, _ = biased(n=1500)
    X = X[["x", "z", "amount"]]
    expected = estimate_prior(X, s, bias=["amount"]).alpha
    shuffled = X.amount.set_axis(X.index + 7).sample(frac=1, random_state=0)
    for table, bias in [
        (X, "Amount"),
        (X, [-1]),
        (X, X.amount.tolist()),
        (X, X[["amount"]]),
        (X.set_axis(X.index + 7), shuffled),
        (X.to_numpy(), np.array([2])),
        (sparse.coo_matrix(X.to_numpy()), [2]),
    ]:
        assert estimate_prior(table, s, bias=bias).alpha == pytest.approx(expected, abs=1e-9)


def test_missing_values_are_a_range_of_their_own():
    X, _, y = biased("random")
    rng = np.random.default_rng(1)
    X.loc[rng.random(len(X)) < 0.5, "amount"] = np.nan
    s = y & (rng.random(len(X)) < np.where(X.amount.isna(), 0.08, 0.6))
    est = estimate_prior(X, s, bias=["amount"])
    assert est.alpha == pytest.approx(y[~s].mean(), abs=0.03)
    assert est.bias.description.endswith("those with 'amount' missing")


@pytest.mark.parametrize("scale", [np.asarray, np.exp, lambda v: 1e6 * v - 3])
def test_own_scores_on_any_scale_are_corrected(scale):
    X, s, y = biased()
    scores = scale(X.x + X.z + np.log(X.amount))
    est = estimate_prior_from_scores(scores, s, bias=X.amount)
    assert est.alpha == pytest.approx(y[~s].mean(), abs=0.03)


def test_the_other_columns_judge_a_named_columns_range_without_labels():
    X, s, y = biased("large amounts only")
    est = estimate_prior(X, s, bias=["amount"])
    assert est.alpha == pytest.approx(y[~s].mean(), abs=0.025)
    assert "'amount' below 24" in est.bias.description


def test_a_score_cannot_so_the_range_is_named_and_the_interval_allows_for_it():
    X, s, y = biased("large amounts only")
    with pytest.warns(EstimateWarning, match=r"'amount' from 20.1 to 24\d, so nothing is known"):
        est = estimate_prior_from_scores(X.x + X.z, s, bias=X[["amount"]])
    low = (X.amount < X.amount[s].min()).to_numpy()
    assert est.bias.unknown_share == pytest.approx(low[~s].mean())
    assert est.alpha == pytest.approx((y & ~low)[~s].mean(), abs=0.02)
    assert est.interval[1] >= y[~s].mean()
    assert est.upper_bound >= (y | low)[~s].mean()


def test_a_category_without_labels_is_named():
    X, s, _ = biased("random")
    est = estimate_prior_from_scores(X.x + X.z, s & (X.town != "Lyon"), bias=X[["town"]])
    assert "No labeled row has 'town' = 'lyon', so" in est.warnings[0]


def test_naming_the_wrong_column_does_not_silence_the_test():
    X, s, y = biased("amount")
    est = estimate_prior(X, s, bias=["town"])
    assert est.alpha < 0.6 * y[~s].mean()
    assert "amount" in est.bias_check.columns


def test_wrong_labels_and_bias_are_allowed_for_together():
    X, s, y = biased(n=8000)
    s |= ~y & (np.random.default_rng(1).random(len(s)) < 0.02 * X.amount.rank(pct=True))
    est = estimate_prior(X, s, bias=["amount"], noisy=True)
    assert est.alpha == pytest.approx(y[~s].mean(), abs=0.04)
    assert 0.8 < est.purity < 0.97


def test_sar_em_gets_the_named_features():
    X, s, y = biased("town")
    est = estimate_prior(X, s, "sar_em", bias=["town"])
    assert est.alpha == pytest.approx(y[~s].mean(), abs=0.03)
    assert est.alpha != estimate_prior(X, s, "sar_em", bias=["amount"]).alpha


@pytest.mark.parametrize(
    ("bias", "message"),
    [
        (["amonut"], "Did you mean 'amount'"),
        ([9], "not a position among"),
        (["same"], "cannot depend on 'same'"),
        (["note"], "a free text"),
        (["label"], "No unlabeled row is like a labeled one"),
        (True, "bias must be 'auto', a list of columns"),
    ],
)
def test_unusable_causes_are_refused(bias, message):
    X, s, _ = biased(n=600)
    notes = [f"a long note about row {i} and its neighbour {i % 50} in the file" for i in X.index]
    with pytest.raises(InputError, match=message):
        estimate_prior(X.assign(same=1, note=notes, label=s), s, bias=bias)


def test_what_cannot_allow_for_bias_says_so():
    X, s, _ = biased(n=600)
    with pytest.raises(InputError, match="KM2 cannot allow"):
        estimate_prior(X, s, "km2", bias=["amount"])
    with pytest.raises(InputError, match="Pass a value for each row"):
        estimate_prior_from_scores(X.x, s, bias=["amount"])
    with pytest.raises(InputError, match="no columns to search"):
        metrics.roc_auc(s, X.x, bias="auto")
    with pytest.raises(InputError, match="takes wrong labels for"):
        estimate_prior(X, s, noisy=True, bias="auto")
    with pytest.raises(InputError, match="not both"):
        puprior.PUExtraTrees().fit(X, s, sample_weight=np.ones(len(s)), bias=["amount"])


@pytest.mark.parametrize(
    "model",
    [
        puprior.PosteriorClassifier(),
        puprior.PosteriorClassifier(prior=0.235),
        puprior.PosteriorClassifier(LogisticRegression()),
        puprior.PUExtraTrees(n_estimators=20),
        puprior.PUNetwork(epochs=10, hidden=(16,), learning_rate=0.01),
    ],
    ids=["posterior", "given prior", "own model", "forest", "network"],
)
def test_models_find_the_seldom_labeled_positives_in_new_rows(model, tmp_path):
    (X, s, _), (new, _, y) = biased(), biased(seed=1)
    X, new = (t[["x", "z"]].assign(amount=np.log(t.amount)) for t in (X, new))
    small = new.amount < new.amount.quantile(0.3)
    model.fit(X, s, bias=["amount"])
    assert model.score(new[small], y[small]) > 0.95
    if getattr(model, "estimator", None) is None:
        model.save(tmp_path / "model.pu")
        again = puprior.load(tmp_path / "model.pu")
        assert np.array_equal(again.predict_proba(new), model.predict_proba(new))


@pytest.mark.parametrize(("kind", "tolerance"), [("amount", 0.05), ("large amounts only", 0.09)])
def test_metrics_of_a_score_that_learned_the_bias_are_not_flattered(kind, tolerance):
    X, s, y = biased(kind, n=10_000, shift=2.5)
    scores = X.x + X.z + 2.5 * np.log(X.amount)
    if kind != "amount":
        scores = scores.where(
            X.amount >= X.amount[s].min(), np.random.default_rng(1).random(len(s))
        )
    truth, prior = roc_auc_score(y[~s], scores[~s]), y[~s].mean()
    assert metrics.roc_auc(s, scores, prior) > truth + 0.1
    assert metrics.roc_auc(s, scores, prior, bias=X.amount) == pytest.approx(truth, abs=tolerance)
    for pooled, rows in (False, ~s), (True, np.ones_like(s)):
        found = metrics.summary(s, scores, prior, threshold=20, pooled=pooled, bias=X.amount)
        assert found["recall"] == pytest.approx(
            recall_score(y[rows], scores[rows] >= 20), abs=tolerance
        )


def test_without_a_prior_the_metrics_leave_out_the_rows_of_which_nothing_is_known():
    X, s, y = biased("large amounts only", shift=1.5)
    scores, rows = X.x + X.z, ~s & (X.amount >= X.amount[s].min())
    with pytest.warns(EstimateWarning, match="The metrics leave them out"):
        found = metrics.summary(s, scores, bias=X.amount)
    assert found["prior"] == pytest.approx(y[rows].mean(), abs=0.05)


@given(st.lists(st.tuples(st.integers(-9, 9), st.integers(0, 5)), min_size=1), st.integers(1, 30))
def test_spacing_by_whole_weights_is_spacing_the_repeated_values(pairs, size):
    values, weights = np.array([*pairs, (0, 1)]).T
    repeated = np.sort(values.repeat(weights))
    expected = repeated[np.arange(1, size + 1) * len(repeated) // (size + 1)]
    assert np.array_equal(evenly_spaced(values, size, weights), expected)
