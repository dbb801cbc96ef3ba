import json
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm
from sklearn import config_context
from sklearn import metrics as reference
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.svm import LinearSVC

from puprior import estimate_prior_from_scores, metrics
from puprior.base.errors import EstimateWarning, InputError
from tests.samples import gaussians

DECISIONS = {
    "precision": partial(reference.precision_score, zero_division=0),
    "recall": reference.recall_score,
    "accuracy": reference.accuracy_score,
    "balanced_accuracy": reference.balanced_accuracy_score,
    "f1": reference.f1_score,
    "mcc": reference.matthews_corrcoef,
}
tied_scores = st.lists(st.integers(-4, 4), min_size=1, max_size=12)


def exact_mixture(positives, negatives, noisy):
    """Both samples are whole copies of the two classes, so the correction has no noise."""
    labeled = [positives] * 3 + [negatives] * noisy
    blocks = [*labeled, positives, negatives, negatives]
    sizes = [len(block) for block in blocks]
    s = np.repeat([1] * len(labeled) + [0, 0, 0], sizes)
    y = np.repeat([1, 1, 1] + [0] * noisy + [1, 0, 0], sizes)
    shares = {"prior": y[s == 0].mean(), "purity": y[s == 1].mean()}
    return s, np.concatenate(blocks).astype(float), y, shares


@given(tied_scores, tied_scores, st.booleans(), st.booleans())
def test_corrected_metrics_equal_those_of_the_true_labels(positives, negatives, noisy, pooled):
    s, scores, y, shares = exact_mixture(positives, negatives, noisy)
    rows = (s == 0) | pooled
    found = metrics.summary(s, scores, threshold=0.5, pooled=pooled, **shares)
    assert found["auc_pu"] == pytest.approx(reference.roc_auc_score(s, scores))
    assert found["roc_auc"] == pytest.approx(reference.roc_auc_score(y, scores))
    assert found["average_precision"] == pytest.approx(
        reference.average_precision_score(y[rows], scores[rows])
    )
    for name, score in DECISIONS.items():
        assert found[name] == pytest.approx(score(y[rows], scores[rows] >= 0.5), abs=1e-7), name


@given(tied_scores, tied_scores, st.booleans())
def test_curves_equal_those_of_the_true_labels(positives, negatives, noisy):
    s, scores, y, shares = exact_mixture(positives, negatives, noisy)
    truth = y[s == 0], scores[s == 0]
    ours = (
        *metrics.roc_curve(s, scores, **shares),
        *metrics.precision_recall_curve(s, scores, **shares),
    )
    theirs = (
        *reference.roc_curve(*truth, drop_intermediate=False),
        *reference.precision_recall_curve(*truth),
    )
    for found, expected in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-9)


@pytest.mark.parametrize("name", [*DECISIONS, "roc_auc", "average_precision"])
def test_each_function_agrees_with_the_summary(name):
    X, s, _ = gaussians(shift=1.0)
    expected = metrics.summary(s, X[:, 0], 0.3, threshold=0.5, purity=0.9)[name]
    assert getattr(metrics, name)(s, X[:, 0], prior=0.3, purity=0.9) == expected


def test_auc_of_two_gaussians_matches_the_closed_form():
    X, s, _ = gaussians(alpha=0.4, n_labeled=5000, n_unlabeled=20000, shift=1.5)
    assert metrics.roc_auc(s, X[:, 0], prior=0.4) == pytest.approx(norm.cdf(1.5 / 2**0.5), abs=0.01)
    fpr, tpr, _ = metrics.roc_curve(s, X[:, 0], prior=0.4)
    assert np.abs(tpr - norm.cdf(norm.ppf(fpr) + 1.5))[fpr > 0.02].max() < 0.04


@pytest.mark.filterwarnings("ignore::puprior.base.errors.EstimateWarning")
@pytest.mark.filterwarnings("error::RuntimeWarning")
@given(tied_scores, tied_scores, st.floats(0, 0.99))
def test_nothing_leaves_its_range_however_wrong_the_prior(labeled, unlabeled, prior):
    s, scores = [1] * len(labeled) + [0] * len(unlabeled), labeled + unlabeled
    found = json.loads(json.dumps(metrics.summary(s, scores, prior), allow_nan=False))
    assert -1 <= found.pop("mcc") <= 1
    assert all(0 <= value <= 1 for name, value in found.items() if name != "threshold")
    for rate in metrics.roc_curve(s, scores, prior)[:2]:
        assert (rate[0], rate[-1]) == (0, 1)
        assert (np.diff(rate) >= 0).all()
    precision, _, _ = metrics.precision_recall_curve(s, scores, prior)
    assert ((precision >= 0) & (precision <= 1)).all()


def test_too_high_a_prior_warns_and_the_auc_stays_at_one():
    X, s, _ = gaussians(alpha=0.3)
    with pytest.warns(EstimateWarning, match="too high"):
        assert metrics.roc_auc(s, X[:, 0], prior=0.46) == 1  # 0.46 is the pooled prior


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("n_labeled", "n_unlabeled"), [(12, 400), (300, 1000), (2000, 100)])
def test_the_true_prior_does_not_warn(n_labeled, n_unlabeled):
    for seed in range(20):
        X, s, _ = gaussians(0.3, n_labeled, n_unlabeled, shift=6.0, seed=seed)
        assert metrics.roc_auc(s, X[:, 0], prior=0.3) > 0.9


def test_calling_everything_positive_scores_badly():
    _, s, _ = gaussians(alpha=0.1)
    found = metrics.summary(s, np.ones(len(s)), 0.1, threshold=0.5)
    expected = {"roc_auc": 0.5, "balanced_accuracy": 0.5, "mcc": 0, "accuracy": 0.1, "f1": 2 / 11}
    assert {name: found[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("metric", ["accuracy", "balanced_accuracy", "f1", "mcc"])
@pytest.mark.parametrize("seed", range(3))
def test_no_threshold_beats_the_best_one_on_the_true_labels(metric, seed):
    rng = np.random.default_rng(seed)
    s, scores, y, shares = exact_mixture(rng.integers(2, 9, 10), rng.integers(0, 7, 30), False)
    best = metrics.best_threshold(s, scores, metric=metric, **shares)
    values = [DECISIONS[metric](y[s == 0], scores[s == 0] >= cut) for cut in [best, *range(10)]]
    assert values[0] == pytest.approx(max(values))


def test_best_threshold_can_call_no_row_or_split_neighbouring_floats():
    s, useless = [1, 1, 0, 0], np.array([0.0, 1, 0, 1])
    assert 1 < metrics.best_threshold(s, useless, 0.1, metric="accuracy") < np.inf
    close = np.nextafter(1.0, [2, 2, 1, 1])
    assert (close >= metrics.best_threshold(s, close, 0.1)).tolist() == s


def test_label_codes_and_containers_do_not_matter():
    X, s, _ = gaussians(shift=1.0)
    scores = X[:, 0].astype(np.float32)
    expected = metrics.summary(s, scores, 0.3)
    for labels in (2 * s - 1, s == 1, pd.Series(s, index=np.arange(len(s))[::-1]), list(s)):
        assert metrics.summary(labels, pd.DataFrame({"score": scores}), 0.3) == expected


def test_the_prior_is_estimated_by_default():
    X, s, y = gaussians(0.3, 2000, 6000, shift=3.0)
    found = metrics.summary(s, X[:, 0])
    assert found["prior"] == estimate_prior_from_scores(X[:, 0], s).alpha
    assert found["prior"] == pytest.approx(0.3, abs=0.05)
    assert found["roc_auc"] == pytest.approx(reference.roc_auc_score(y, X[:, 0]), abs=0.03)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"prior": 30}, "prior, the share of positives among the unlabeled rows"),
        ({"prior": 1}, "below 1"),
        ({"prior": "0.3"}, "not '0.3'"),
        ({"prior": float("nan")}, "not nan"),
        ({"prior": 0.6, "purity": 0.5}, "below 0.5"),
        ({"purity": 0}, "purity"),
        ({"threshold": "high"}, "threshold must be a number"),
        ({"s": [0, 0, 0]}, "no labeled positives"),
        ({"s": [1, 0]}, "2 labels but scores has 3"),
        ({"scores": [1, np.nan, 0]}, "NaN"),
        ({"scores": np.ones((3, 2))}, "one value per row"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(InputError, match=message):
        metrics.f1(**{"s": [1, 0, 0], "scores": [1, 1, 0], "prior": 0.3, **change})


def test_unknown_names_and_an_unfixed_prior_are_refused():
    with pytest.raises(InputError, match="Did you mean 'roc_auc'"):
        metrics.scorer("rocauc", 0.3)
    with pytest.raises(InputError, match="Valid choices: accuracy"):
        metrics.best_threshold([1, 0], [1, 0], 0.3, metric="recall")
    with pytest.raises(InputError, match="one prior for all candidates"):
        metrics.scorer("f1", "auto")


@pytest.mark.parametrize("model", [LogisticRegression(), LinearSVC()])
@pytest.mark.parametrize("unlabeled_code", [0, -1])
def test_scorers_read_scores_or_predictions(model, unlabeled_code):
    X, s, _ = gaussians(shift=1.5)
    s = np.where(s == 1, 1, unlabeled_code)
    model.fit(X, s)
    assert metrics.scorer("roc_auc", 0.3)(model, X, s) == metrics.roc_auc(
        s, model.decision_function(X), 0.3
    )
    assert metrics.scorer("f1", 0.3)(model, X, s) == metrics.f1(s, model.predict(X) == 1, 0.3)


def test_a_search_finds_the_model_that_is_best_on_the_true_labels():
    X, s, y = gaussians(shift=2.0)
    grid = {"class_weight": [{1: weight} for weight in (1, 4, 1000)]}
    search = GridSearchCV(LogisticRegression(), grid, scoring=metrics.scorer("accuracy", 0.3))
    true_accuracy = [
        LogisticRegression(class_weight=weight).fit(X, s).score(X[s == 0], y[s == 0])
        for weight in grid["class_weight"]
    ]
    assert search.fit(X, s).best_index_ == np.argmax(true_accuracy) == 1


def test_a_fold_without_positives_scores_nan_and_says_why():
    X, s, _ = gaussians(n_labeled=12, n_unlabeled=388)
    folds = KFold(20)
    with pytest.warns(EstimateWarning, match="StratifiedKFold"):
        values = cross_val_score(
            LogisticRegression(), X, s, cv=folds, scoring=metrics.scorer("roc_auc", 0.3)
        )
    assert np.isnan(values).tolist() == [not s[test].any() for _, test in folds.split(X)]


@pytest.mark.filterwarnings("ignore:prior=")
@pytest.mark.parametrize("pooled", [False, True])
@pytest.mark.parametrize("metric", ["roc_auc", "average_precision", *DECISIONS])
def test_a_scorer_counts_a_weighted_row_as_that_many(metric, pooled):
    X, s, _ = gaussians(0.3, 100, 300, shift=1)
    model, weights = LogisticRegression().fit(X, s), np.arange(400) % 4 * (1 + (X[:, 1] > 0))
    scoring = partial(metrics.scorer(metric, 0.3, pooled=pooled), model)
    repeated = scoring(X.repeat(weights, axis=0), s.repeat(weights))
    assert scoring(X, s, sample_weight=weights) == pytest.approx(repeated)
    assert scoring(X, s, sample_weight=None) == scoring(X, s) != repeated


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("routing", [False, True])
def test_a_search_passes_its_weights_to_the_scorer(routing):
    X, s, _ = gaussians(0.3, 100, 300)
    with config_context(enable_metadata_routing=routing):
        model, scoring = LogisticRegression(), metrics.scorer("roc_auc", 0.2)
        if routing:
            model.set_fit_request(sample_weight=True)
            scoring.set_score_request(sample_weight=True)
        search = GridSearchCV(model, {"C": [1]}, scoring=scoring, error_score="raise")
        assert search.fit(X, s, sample_weight=1 + np.arange(400) % 3).best_score_ > 0.9
