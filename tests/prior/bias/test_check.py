"""The test of random labeling, and ``bias="auto"``."""

import json
import re

import numpy as np
import pytest
from scipy import sparse

from puprior import EstimateWarning, estimate_prior, estimate_prior_from_scores
from tests.samples import biased

pytestmark = pytest.mark.filterwarnings("ignore::puprior.EstimateWarning")


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        ("amount", r"'amount' from 1,\d+ to 2,\d+ are labeled about [5-9] times as often"),
        ("opened", r"'opened' from 2020-01-0\d to 2020-0[23]-\d\d are labeled about [5-9] times"),
        ("town", r"'town' = 'graz' are labeled about [5-8] times as often"),
    ],
)
def test_the_test_names_the_column_and_leaves_alpha_alone(kind, words):
    X, s, y = biased(kind)
    with pytest.warns(EstimateWarning, match=words):
        est = estimate_prior(X, s, random_labels=True)
    truth = y[~s].mean()
    assert est.upper_bound < truth
    assert est.bias is est.weights is None
    assert est.bias_check.columns == (kind,)
    assert est.bias_check.alpha == pytest.approx(truth, abs=0.05)
    assert json.loads(json.dumps(est.to_dict()))["bias_check"]["columns"] == [kind]

    searched = estimate_prior(X, s, bias="auto", random_labels=True)
    assert searched.alpha == searched.bias.alpha == est.bias_check.alpha
    assert searched.interval[0] == est.interval[0]
    assert truth <= searched.interval[1] <= searched.upper_bound
    assert searched.warnings[0].startswith("Corrected for a bias that a search found")


@pytest.mark.parametrize("kind", ["amount", "opened", "town"])
def test_the_default_range_holds_under_such_a_bias_and_names_the_column(kind):
    X, s, y = biased(kind)
    with pytest.warns(EstimateWarning, match=f"'{kind}'"):
        est = estimate_prior(X, s)
    assert est.interval[0] <= y[~s].mean() <= est.interval[1] < 0.4


@pytest.mark.parametrize("shift", [4, 1.5])
@pytest.mark.parametrize("seed", range(3))
def test_random_labels_raise_no_alarm_and_get_no_promise(seed, shift):
    X, s, _ = biased("random", 2500, seed, shift)
    est = estimate_prior(X, s, bias="auto")
    assert est.bias_check is est.bias is None
    assert est.alpha == estimate_prior(X, s).alpha
    assert "bias" not in str(est)
    assert not est.warnings


def test_a_word_among_thousands_is_found():
    X, s, y = biased("town")
    noise = sparse.random(len(s), 5000, 0.002, random_state=0)
    wide = sparse.hstack([noise, np.column_stack([X.x, X.z, X.town == "Graz"])], format="csr")
    found = estimate_prior(wide, s).bias_check
    assert found.columns == (5002,)
    assert found.alpha == pytest.approx(y[~s].mean(), abs=0.05)


def test_subtypes_that_no_single_column_shows_are_found():
    rng = np.random.default_rng(0)
    y, kind = rng.random(6000) < 0.3, rng.integers(2, size=6000)
    X = rng.normal(size=(6000, 32))
    X[:, :2] += 4 * y[:, None]
    X[:, 2:] += kind[:, None]
    s = y & (rng.random(6000) < np.array([0.08, 0.6])[kind])
    est = estimate_prior(X, s, bias="auto")
    assert re.match(r"positives with high column \d+ and high column", est.bias.description)
    truth = y[~s].mean()
    assert abs(est.alpha - truth) < abs(estimate_prior(X, s).alpha - truth) / 2
    assert est.interval[0] < truth < est.interval[1]


def test_labeling_that_follows_the_score_itself_is_noticed():
    rng = np.random.default_rng(0)
    y, place = rng.random(8000) < 0.3, rng.random(8000)
    s = y & (rng.random(8000) < 0.06 * 12**place)
    plain = estimate_prior_from_scores(y + place, s)
    assert plain.bias_check.columns == ()
    est = estimate_prior_from_scores(y + place, s, bias="auto", random_labels=True)
    assert plain.share.if_random.upper_bound < est.alpha < y[~s].mean() < est.upper_bound + 0.02
    assert np.average(place[s], weights=est.weights[s]) < place[s].mean() - 0.05


def test_the_answer_does_not_depend_on_threads():
    X, s, _ = biased(n=1500)
    one, two = (estimate_prior(X, s, bias="auto", n_jobs=jobs) for jobs in (1, 2))
    assert one.bias == two.bias is not None
