import numpy as np
import pandas as pd
import pytest
from pytest import approx

from puprior import InputError, PosteriorClassifier, estimate_prior, estimate_prior_from_scores
from tests.samples import gaussians


def with_mimics(seed=0):
    """Scores, s, y. There are as many negatives that look like positives as hidden positives."""
    rng = np.random.default_rng(seed)
    kind = rng.permutation(np.repeat([0, 1, 2, 3], [3000, 500, 500, 500]))
    return rng.normal(size=len(kind)) + 4 * (kind > 0), kind == 3, kind >= 2


def top_checked(scores, s, y, count):
    rows = np.flatnonzero(s == 0)
    rows = rows[np.argsort(-scores[rows])[:count]]
    checked = np.full(len(s), np.nan)
    checked[rows] = y[rows]
    return checked


def test_checks_of_the_top_expose_negatives_that_look_positive():
    scores, s, y = with_mimics()
    checked = top_checked(scores, s, y, 100)
    first, est = (estimate_prior_from_scores(scores, s, checked=each) for each in (None, checked))
    assert first.alpha > 0.22
    assert est.alpha == approx(0.125, abs=0.03)
    assert est.interval[0] < 0.125 < est.interval[1]
    assert first.finds(100).finds[100] > 90
    assert est.finds(100).finds[100] == approx(50, abs=12)
    assert (est.n_labeled, est.n_checked, est.n_found) == (500, 100, np.nansum(checked))


def test_checks_that_confirm_the_top_keep_the_estimate(scored):
    first, s, y = scored()
    est = estimate_prior_from_scores(first.scores, s, checked=top_checked(first.scores, s, y, 100))
    assert est.alpha == approx(0.25, abs=0.02)


def test_checked_rows_count_exactly_and_leave_the_list():
    scores, s, y = with_mimics()
    checked = top_checked(scores, s, y, 100)
    est, done = estimate_prior_from_scores(scores, s, checked=checked), ~np.isnan(checked)
    assert est.probabilities[done] == approx(y[done] * 1.0)
    assert est.probabilities[~s].mean() == approx(est.alpha, abs=1e-4)
    assert set(est.ranking().index[-100:]) == set(np.flatnonzero(done))
    assert est.ranking().checked.sum() == 100
    assert len(est.select(0.8)) > 0
    assert not done[est.select(0.8)].any()
    assert not done[est.plan_audit(500).rows].any()


@pytest.mark.parametrize("outcome", [0, 1])
def test_rows_that_were_picked_for_their_outcome_do_not_mislead(scored, outcome):
    first, s, y = scored(shift=2)
    picked = (s == 0) & (y == outcome) & (np.random.default_rng(1).random(len(y)) < 0.3)
    est = estimate_prior_from_scores(first.scores, s, checked=np.where(picked, y, np.nan))
    assert est.alpha == approx(first.alpha, abs=0.03)
    assert est.interval[0] < 0.25 < est.interval[1]


def test_known_negatives_at_the_top_cannot_be_positive_however_they_were_picked():
    scores, s, y = with_mimics()
    cleared = ~y & (np.random.default_rng(1).random(len(y)) < 0.8)
    est = estimate_prior_from_scores(scores, s, checked=np.where(cleared, 0, np.nan))
    assert est.alpha < 0.16  # of 1,000 rows at the top, 400 are cleared


def test_checking_every_row_gives_the_truth(scored):
    first, s, y = scored(shift=1, n_unlabeled=200)
    est = estimate_prior_from_scores(first.scores, s, checked=np.where(s, np.nan, y))
    assert (est.alpha, *est.interval, est.upper_bound) == approx((0.25,) * 4)


def test_a_column_of_outcomes_is_no_feature():
    X, s, y = gaussians()
    checked = top_checked(X[:, 0], s, y, 50)
    table = pd.DataFrame(X, columns=["a", "b"])
    words = pd.Series(checked).map({1: "yes", 0: "no"})
    named = estimate_prior(table.assign(seen=words), s, checked="seen")
    given = estimate_prior(table, s, checked=checked)
    assert named.scores == approx(given.scores)
    assert (named.alpha, named.n_checked) == (given.alpha, 50)


def test_a_known_positive_that_a_check_cleared_is_refused(scored):
    first, s, _ = scored()
    with pytest.raises(InputError, match="known positive"):
        estimate_prior_from_scores(first.scores, s, checked=np.zeros(len(s)))


def test_a_classifier_learns_from_checks_too():
    scores, s, y = with_mimics()
    model = PosteriorClassifier().fit(scores[:, None], s, checked=top_checked(scores, s, y, 300))
    plain = PosteriorClassifier().fit(scores[:, None], s)
    assert abs(model.prior_ - 0.125) < (plain.prior_ - 0.125) / 2
    assert model.predict_proba([[4.5]])[0, 1] == approx(0.5, abs=0.12)
