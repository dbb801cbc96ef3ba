import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse
from scipy.optimize import approx_fprime
from scipy.special import expit
from sklearn.metrics import log_loss, roc_auc_score

from puprior.base import sampling
from puprior.scoring import stack
from puprior.scoring.stack import growth, stacked_scores, views
from puprior.scoring.stack.bins import fit_bins
from puprior.scoring.stack.blend import fit_blend
from puprior.scoring.stack.linear import dense_linear, sparse_linear
from puprior.scoring.stack.link import START_CEILING, label_loss
from puprior.scoring.stack.network import (
    BATCH_LABELED,
    decayed,
    forward,
    initial_weights,
    take_steps,
)
from puprior.scoring.stack.views import Views
from tests.samples import gaussians


def views_of(X, labeled, rng):
    return views.fit_viewer(X, labeled, np.arange(len(labeled)), rng)(X)


def test_scores_match_the_true_chance_of_being_labeled():
    X, s, _ = gaussians(0.3, 600, 2000, shift=1.5)
    ratio = np.exp(1.5 * X.sum(axis=1) - 1.5**2)
    truth = 600 * ratio / (600 * ratio + 2000 * (0.3 * ratio + 0.7))
    assert np.abs(stacked_scores(X, s == 1) - truth).mean() < 0.025


def test_scores_are_out_of_sample():
    X, s, _ = gaussians(n_labeled=400, n_unlabeled=400, d=40, shift=0)
    assert roc_auc_score(s, stacked_scores(X, s == 1)) < 0.57


def test_finds_a_class_that_no_line_separates_among_odd_columns():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(2000, 2))
    y = X[:, 0] * X[:, 1] > 0
    odd = np.full((2000, 2), [np.nan, 5]), 1e300 * rng.random(2000)
    scores = stacked_scores(np.column_stack([X, *odd]), y & (rng.random(2000) < 0.4))
    assert roc_auc_score(y, scores) > 0.98


def test_neither_threads_nor_storage_change_the_scores():
    X, s, _ = gaussians(n_labeled=60, n_unlabeled=200, d=3)
    X[X < 0.5], X[::9, 1] = 0, np.nan
    scores = stacked_scores(X, s == 1, seed=1)
    np.testing.assert_array_equal(stacked_scores(sparse.csr_matrix(X), s == 1, 1, n_jobs=3), scores)
    assert (stacked_scores(X, s == 1, seed=2) != scores).any()


def test_rows_beyond_the_cap_are_scored_and_calibrated(monkeypatch):
    monkeypatch.setattr(sampling, "MAX_LABELED", 200)
    monkeypatch.setattr(sampling, "MAX_UNLABELED", 400)
    X, s, y = gaussians(0.25, 500, 5000)
    folds = stack.deal_folds(s == 1, np.random.default_rng(0))
    assert {(s[fold.train].sum(), len(fold.train)) for fold in folds} == {(200, 600)}
    assert not any(fold.test[fold.train].any() for fold in folds)
    scores = stacked_scores(X, s == 1)
    assert roc_auc_score(y, scores) > 0.999
    assert scores[y == 1].mean() == pytest.approx(500 / 1750, abs=0.05)


@given(arrays(float, 30, elements=st.floats(allow_infinity=False)))
def test_codes_keep_the_order_and_the_gaps_of_a_column(column):
    made = views_of(column[:, None], np.arange(30) < 9, np.random.default_rng(0))
    codes, known = made.codes[:, 0], ~np.isnan(column)
    assert ((codes > 0) == known).all()
    ranks = [np.unique(values[known], return_inverse=True)[1] for values in (codes, column)]
    np.testing.assert_array_equal(*ranks)
    assert np.abs(made.values).max() < 2.4


@given(arrays(float, 30, elements=st.floats(allow_infinity=False)), st.integers(1, 256))
def test_a_cut_on_the_values_splits_as_its_code_does(column, code):
    bins = fit_bins(column[:20, None])
    for form in np.asarray, sparse.csr_matrix:
        codes = bins.codes(form(column[:, None]))[:, 0].astype(int)
        np.testing.assert_array_equal(column > bins.cuts[0, code], codes >= code)


def test_summary_keeps_an_informative_column_and_none_that_differs_by_chance():
    rng = np.random.default_rng(0)
    labeled = np.arange(1000) < 100
    informative = rng.random(1000) < np.where(labeled, 0.6, 0.1)
    X = sparse.hstack(
        [sparse.random(1000, 3000, 0.005, random_state=0), informative[:, None]], "csr"
    )
    codes = views_of(X, labeled, rng).codes
    assert codes.shape[1] == views.COMPONENTS + 1
    assert ((codes[:, -1] > codes[:, -1].min()) == informative).all()


def test_label_loss_is_the_log_loss_and_has_its_derivatives():
    f, labeled = np.linspace(-3, 3, 12), np.arange(12) % 3 == 0
    odds = 4 / 8 * np.exp(START_CEILING) * expit(f)
    expected = log_loss(labeled, odds / (1 + odds), normalize=False)
    assert label_loss(f, START_CEILING, labeled)[0] == pytest.approx(expected)
    slopes = approx_fprime(np.r_[f, 2], lambda v: label_loss(v[:-1], v[-1], labeled)[0])
    assert np.r_[label_loss(f, 2, labeled)[1:]] == pytest.approx(slopes, abs=1e-5)


def test_network_gradient_matches_finite_differences():
    rng = np.random.default_rng(0)
    weights, batch = initial_weights(2, rng).astype(float), rng.normal(size=(192, 2))

    def loss(weights):
        ratio = np.exp(weights[-1]) * expit(forward(weights, batch)[1])
        sides = np.log1p(1 / ratio[:BATCH_LABELED]), np.log1p(ratio[BATCH_LABELED:])
        return (sides[0].mean() + sides[1].mean()) / 2

    state = np.float32([weights, *np.zeros((4, len(weights)))])
    take_steps(batch, np.arange(192)[None], 0, decayed(2), state)
    assert state[-1] == pytest.approx(approx_fprime(weights, loss), abs=1e-5)
    assert np.flatnonzero(decayed(2)).tolist() == [*range(128), *range(192, 256)]


def plain_tree(bins, slopes, curvatures, depth):
    """The leaf value of each row, by trying every split."""

    def score(rows):
        return slopes[rows].sum() ** 2 / (curvatures[rows].sum() + growth.DAMPING)

    values = np.full(len(bins), slopes.sum() / (curvatures.sum() + growth.DAMPING))
    splits = [column <= value for column in bins.T for value in np.unique(column)]
    left = max(splits, key=lambda left: score(left) + score(~left))
    if depth and score(left) + score(~left) > score(slice(None)) + 1e-9:
        for side in left, ~left:
            values[side] = plain_tree(bins[side], slopes[side], curvatures[side], depth - 1)
    return values


@given(st.integers(0, 10**6), st.integers(1, 40))
def test_boosted_trees_match_exhaustive_search(seed, n):
    rng = np.random.default_rng(seed)
    codes, (targets, weights) = rng.integers(256, size=(n, 3), dtype=np.uint8), rng.random((2, n))
    columns, offsets, f = (
        np.array([[2, 0], [1, 2]]),
        rng.integers(16, size=(2, 2)),
        rng.normal(size=n),
    )
    drawn, against, start = (
        growth.Drawn(columns, offsets, np.ones((2, n), bool)),
        np.exp(-f),
        f.copy(),
    )
    trees = growth.grow(codes, targets, against, drawn, weights=weights + 1).trees
    for own, shifts in zip(columns, offsets, strict=True):
        steps = np.array([targets - expit(f), expit(f) * expit(-f)]) * (weights + 1)
        f += growth.RATE * plain_tree((codes[:, own] + shifts) // 16, *steps, growth.DEPTH)
    assert -np.log(against) == pytest.approx(f, abs=1e-6)
    assert start + trees.log_odds(codes) == pytest.approx(f, abs=1e-6)


def test_columns_that_seldom_change_give_the_linear_fit_of_their_values(monkeypatch):
    rng = np.random.default_rng(0)
    X = (rng.random((800, 30)) < 0.08) + 3.0 * (np.arange(30) % 2)
    labeled = rng.random(800) < 0.1 + 0.5 * X[:, 0]
    made = views_of(X, labeled, rng)
    changes, usual = made.as_changes()
    np.testing.assert_allclose(changes.toarray() + usual, made.values, atol=1e-6)
    quick = [predict(made) for predict in dense_linear(made, labeled, rng)]
    monkeypatch.setattr(views, "MOST_CHANGED", 0)
    plain = [predict(made) for predict in dense_linear(made, labeled, rng)]
    np.testing.assert_allclose(quick, plain, atol=0.02)


def test_blend_follows_the_one_informative_line():
    X, s, y = gaussians(d=1)
    noise = np.random.default_rng(1).normal(size=(3, len(s)))
    candidates = [noise[:2], np.array([noise[2], np.minimum(X[:, 0] - 3, 1)])]
    best, weights = fit_blend(candidates, s == 1)
    assert roc_auc_score(y, weights[1:] @ [candidates[0][best[0]], candidates[1][best[1]]]) > 0.99


def test_a_few_rows_single_out_no_column_of_a_wide_matrix():
    rng = np.random.default_rng(0)
    made = views_of(rng.normal(size=(6, 3000)), np.arange(6) < 3, rng)
    assert made.codes.shape == (6, 6)


def test_the_fit_among_the_rows_is_the_fit_among_the_columns():
    rng = np.random.default_rng(0)
    wide, labeled = rng.normal(size=(90, 400)).astype(np.float32), np.arange(90) % 3 == 0
    wide[labeled, :40] += 1
    wide[1] = wide[2]  # equal rows make the inner products singular
    plain = Views(np.zeros((90, 1), np.uint8), np.zeros((1, 256)), wide)
    train, new = np.arange(60), plain.take(np.arange(60, 90))
    assert plain.with_gram().gram is not None
    direct, short = (
        [predict(new) for predict in sparse_linear(views.take(train), labeled[train], rng)]
        for views in (plain, plain.with_gram())
    )
    assert np.std(direct) > 0.3
    np.testing.assert_allclose(short, direct, atol=0.05)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_sparse_rows_get_the_codes_and_values_of_dense_ones(dtype):
    rng = np.random.default_rng(0)
    X = (rng.normal(size=(1500, 6)) * (rng.random((1500, 6)) < 0.6)).astype(dtype)
    X[:, 0], X[:, 1], X[::7, 2] = np.nan, X[:, 1].round(), np.nan
    bins = fit_bins(X[:900])
    codes = bins.codes(sparse.csr_matrix(X))
    np.testing.assert_array_equal(codes, bins.codes(X))
    values = Views(codes, bins.levels, None).values
    np.testing.assert_array_equal(values, bins.levels[np.arange(6), codes])
