"""Repeated and grouped rows give the answer of one row a group."""

import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

import puprior
from puprior import EstimateWarning, estimate_prior, estimate_prior_from_scores, metrics
from puprior.base.association import auc_pu
from puprior.baselines.transforms.paper import score_all
from puprior.scoring.level_rates import held_out_rates
from tests.samples import gaussians


def replicates(times=4, noise=0.05, shift=1.5):
    X, s, _ = gaussians(alpha=0.3, n_labeled=120, n_unlabeled=400, d=6, shift=shift)
    groups = np.arange(len(s)).repeat(times)
    jitter = noise * np.random.default_rng(1).normal(size=X[groups].shape)
    return X[groups] + jitter, s[groups], groups


@pytest.fixture(scope="module")
def plain():
    return estimate_prior(*replicates(times=1)[:2])


@pytest.mark.parametrize("named", [True, False], ids=["named near-copies", "exact copies"])
def test_repeats_change_neither_the_answer_nor_its_width(plain, named):
    X, s, groups = replicates(noise=0.05 * named)
    est = estimate_prior(X, s, groups=groups if named else None)
    assert est.n_groups == (120, 400)
    assert est.interval[0] < 0.3 < est.interval[1]
    assert est.alpha == pytest.approx(plain.alpha, abs=0.04)
    assert np.ptp(est.interval) > 0.7 * np.ptp(plain.interval)
    assert est.warnings == ()


def table(n, seed):
    """Four informative columns, the true classes, and known positives drawn at random."""
    rng = np.random.default_rng(seed)
    y = rng.random(n) < 0.3
    s = y & (rng.random(n) < 0.4)
    return rng, pd.DataFrame(rng.normal(size=(n, 4)) + 1.5 * y[:, None]).add_prefix("x"), y, s


def test_near_copies_that_were_not_named_give_the_answer_of_named_ones():
    rng, frame, y, s = table(800, seed=8)
    subject = np.arange(800).repeat(4)
    X = frame.iloc[subject] + rng.normal(0, 0.01, (3200, 4))
    with pytest.warns(EstimateWarning, match="near-copies.*were taken as.*groups="):
        est = estimate_prior(X, s[subject], random_state=0)
    named = estimate_prior(X, s[subject], groups=subject, random_state=0)
    assert est.alpha == pytest.approx(y[~s].mean(), abs=0.04)
    assert est.alpha == pytest.approx(named.alpha, abs=0.03)
    assert est.n_groups == pytest.approx(named.n_groups, rel=0.03)


@pytest.mark.parametrize("placeholder", ["guest", 999_999])
@pytest.mark.parametrize("scores", [False, True], ids=["features", "scores"])
def test_a_placeholder_is_no_group(placeholder, scores):
    rng, frame, y, s = table(3000, seed=7)
    guest = rng.random(3000) < 0.5
    customer = pd.Series(np.arange(3000) // 3, dtype=object).mask(guest, placeholder)
    estimate = estimate_prior_from_scores if scores else estimate_prior
    X = frame.sum(axis=1) if scores else frame
    with pytest.warns(EstimateWarning, match=f"{guest.sum():,} of the 3,000 rows.*placeholder"):
        est = estimate(X, s, groups=customer, random_state=0)
    blank = estimate(X, s, groups=customer.mask(guest), random_state=0)
    assert (est.alpha, est.n_groups) == (blank.alpha, blank.n_groups)
    assert est.alpha == pytest.approx(y[~s].mean(), abs=0.04)


@pytest.mark.parametrize("method", ["auto", "bbe"])
def test_interval_and_bound_count_groups(method):
    X, s, groups = replicates(times=9, noise=0)
    scores = X.sum(axis=1)
    once = estimate_prior_from_scores(scores[::9], s[::9], method)
    often = estimate_prior_from_scores(scores, s, method, groups=groups)
    assert (often.alpha, often.interval_if_random) == (once.alpha, once.interval_if_random)
    assert often.upper_bound == pytest.approx(once.upper_bound, rel=1e-12)


def test_no_model_can_remember_a_group():
    """The features say nothing, so any AUC above a half comes from a leak."""
    X, s, groups = replicates(shift=0)
    with warnings.catch_warnings(action="ignore", category=EstimateWarning):
        scores = score_all(X, s == 1, groups=groups) | {
            "default": estimate_prior(X, s, groups=groups).scores,
            "own": estimate_prior(X, s, groups=groups, scorer=KNeighborsClassifier()).scores,
            "posterior": puprior.PosteriorClassifier(prior=0.3).fit(X, s, groups=groups).posterior_,
            "found": estimate_prior(X, s, scorer=KNeighborsClassifier()).scores,
        }
    folds = KFold(5, shuffle=True, random_state=0)
    leaked = cross_val_predict(KNeighborsClassifier(), X, s, cv=folds, method="predict_proba")[:, 1]
    assert {name for name, values in scores.items() if auc_pu(values, s == 1) > 0.6} == set()
    assert auc_pu(leaked, s == 1) > 0.9


def test_a_method_that_ignores_groups_says_so():
    X, s, groups = replicates(times=2)
    with pytest.warns(EstimateWarning, match="TIcE takes every row as independent"):
        estimate_prior(X, s, "tice", groups=groups)


def test_metrics_count_groups_before_they_doubt_a_prior():
    X, s, groups = replicates(times=50, noise=0)
    with pytest.warns(EstimateWarning, match="too high"):
        expected = metrics.roc_auc(s, X.sum(axis=1), prior=0.4)
    with warnings.catch_warnings(action="error"):
        assert metrics.roc_auc(s, X.sum(axis=1), prior=0.4, groups=groups) == expected


def shops(by_shop):
    rng = np.random.default_rng(0)
    shop = rng.integers(400, size=8000)
    y = shop % 4 == 0
    lot = rng.random(400)[shop] if by_shop else rng.random(len(y))
    amount = rng.normal(size=len(y)) + 4 * y * by_shop
    return pd.DataFrame({"shop": [f"s{at}" for at in shop], "amount": amount}), y & (lot < 0.4), y


def test_a_category_with_many_values_is_learnt_and_saved(tmp_path):
    table, s, y = shops(by_shop=False)
    model = puprior.PosteriorClassifier().fit(table, s)
    assert model.prior_ == pytest.approx(y[~s].mean(), abs=0.03)
    model.save(tmp_path / "model.pu")
    assert (puprior.load(tmp_path / "model.pu").predict(table) == y).mean() > 0.97


def test_a_category_that_is_labeled_all_or_none_is_taken_as_the_groups():
    table, s, y = shops(by_shop=True)
    with pytest.warns(EstimateWarning, match="'shop' are labeled all or none"):
        est = estimate_prior(table, s)
    assert est.interval[0] <= y[~s].mean() <= est.interval[1]


def test_a_placeholder_in_such_a_category_is_no_group():
    table, s, y = shops(by_shop=True)
    online = np.arange(len(s)) % 2 == 0
    table.loc[online, "shop"] = "none"
    with pytest.warns(EstimateWarning) as caught:
        est = estimate_prior(table, s, random_state=0)
    assert any("of 'shop'" in str(w.message) and "placeholder" in str(w.message) for w in caught)
    assert sum(est.n_groups) >= online.sum()
    assert est.alpha == pytest.approx(y[~s].mean(), abs=0.04)


def test_a_rows_rate_never_depends_on_its_own_fold_or_the_hidden_one():
    rng = np.random.default_rng(0)
    levels, folds = rng.integers(1, 9, size=(200, 1)), np.arange(200) % 5
    labeled = rng.random(200) < 0.3
    before = held_out_rates(levels, labeled, folds, hidden=0)
    after = held_out_rates(levels, labeled ^ (folds < 2), folds, hidden=0)
    assert (before == after)[folds == 1].all()
    assert (before != after)[folds > 1].any()
