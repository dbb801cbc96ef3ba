import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from puprior import METHODS, estimate_prior, estimate_prior_from_scores
from puprior.base.errors import EstimateWarning
from puprior.inputs import Inputs
from tests.samples import gaussians

SCORES, S = [0.9, 0.8, 0.7, 0.1], [1, 1, 0, 0]


@pytest.mark.parametrize(
    ("scores", "s", "settings", "message"),
    [
        ([0.9, np.nan, 0.2, 0.1], S, {}, "1 NaN or infinite values, the first at position 1"),
        (["a", "b", "c", "d"], S, {}, "scores is not numeric"),
        (np.ones((4, 2)), S, {}, "not one value per row"),
        (SCORES, [0, 0, 0, 0], {}, "no labeled positives"),
        (SCORES, [1, 1, 1, 1], {}, "no unlabeled rows"),
        (SCORES, [1, 0, 0], {}, "3 labels but scores has 4 rows"),
        (SCORES, [1, 2, 0, 0], {}, "does not hold PU labels"),
        (SCORES, [1, np.nan, 0, 0], {}, "does not hold PU labels"),
        (SCORES, [1, -1, 0, 0], {}, "both 0 and -1"),
        ([], [], {}, "no labeled positives"),
        (SCORES, S, {"method": "distcurv"}, "Did you mean 'distcurve'.*dedpul"),
        (SCORES, S, {"method": "elkan_noto", "options": {"varient": "e1"}}, "mean 'variant'"),
        (SCORES, S, {"method": "elkan_noto", "options": {"variant": "e4"}}, "e1, e2, e3"),
        (SCORES, S, {"level": 90}, "level must be"),
        (SCORES, S, {"random_state": "seven"}, "random_state must be"),
        (SCORES, S, {"n_jobs": 0}, "n_jobs must be"),
    ],
)
def test_bad_input_is_named(scores, s, settings, message):
    with pytest.raises(ValueError, match=message):
        estimate_prior_from_scores(scores, s, **settings)


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([[1], [2], [np.inf], [3]], "infinite"),
        ([["a"], ["b"], ["c"], ["d"]], "Pass a DataFrame"),
        (np.empty((4, 0)), "shape"),
        (np.ones((5, 2)), "4 labels but X has 5 rows"),
    ],
)
def test_bad_features_are_named(X, message):
    with pytest.raises(ValueError, match=message):
        estimate_prior(X, S)


@pytest.mark.parametrize("method", METHODS)
def test_constant_scores_warn_and_give_the_upper_limit(method):
    with pytest.warns(EstimateWarning, match="constant scores"):
        estimate = estimate_prior_from_scores(np.full(50, 0.3), np.arange(50) < 10, method)
    assert (estimate.alpha, estimate.auc_pu) == (1, 0.5)
    assert "constant scores" in estimate.warnings[0]


def test_every_spelling_of_the_labels_gives_the_same_answer():
    X, s, _ = gaussians(d=1)
    forms = [s, s == 1, 2 * s - 1, list(s), pd.Series(s, dtype="Int64"), s[:, None] * 1.0]
    assert len({estimate_prior_from_scores(X, form, "bbe").alpha for form in forms}) == 1


def test_the_result_converts_priors_and_serialises():
    _, s, y = gaussians(alpha=0.3, n_labeled=300, n_unlabeled=1000, d=1)
    estimate = estimate_prior_from_scores(y / 2, s, "elkan_noto")
    assert estimate.pooled_prior == pytest.approx(y.mean())
    assert estimate.label_frequency == pytest.approx(s.sum() / y.sum())
    assert estimate.auc_pu == pytest.approx(roc_auc_score(s, y))
    assert json.loads(json.dumps(estimate.to_dict()))["n_unlabeled"] == 1000


def test_methods_on_the_transforms_recover_alpha_from_a_mixed_table_with_gaps():
    X, s, _ = gaussians(alpha=0.3, n_labeled=100, n_unlabeled=300, shift=6)
    frame = pd.DataFrame({"a": X[:, 0], "kind": np.where(X[:, 1] > 3, "high", "low")})
    frame.loc[::50, "a"] = np.nan
    first = estimate_prior(frame, s, "distcurve", n_jobs=1)
    again = Inputs(first.data, ranking=first.ranked)
    for method in ("distcurve", "distcurve_multi", "elkan_noto"):
        assert estimate_prior(again, s, method).alpha == pytest.approx(0.3, abs=0.08)
    direct = estimate_prior(frame, s, "distcurve", n_jobs=2)
    np.testing.assert_array_equal(direct.scores, first.scores)
    assert direct.alpha == first.alpha == estimate_prior(again, s, "distcurve").alpha
