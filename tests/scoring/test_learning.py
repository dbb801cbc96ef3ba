"""Scores that learn from checks, against the true classes of simulated rows."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.special import expit

from puprior.base.association import auc_pu as auc
from puprior.base.stored import StoredMatrix
from puprior.data.causes import Block
from puprior.data.object import Data
from puprior.inputs import read_data
from puprior.scoring.learning import learned_scores
from puprior.scoring.learning.features import RANK_SCALE, fit_reader
from puprior.scoring.stack.bins import fit_bins


def table(n=1500, seed=0):
    """Features, true classes that follow the first two, and a random third of the positives."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 6))
    y = rng.random(n) < expit(2 * X[:, 0] + 2 * X[:, 1] - 3.5)
    return X, y, y & (rng.random(n) < 1 / 3)


def outcomes_of(rows, y):
    outcomes = np.full(len(y), np.nan)
    outcomes[rows] = y[rows]
    return outcomes


def scores_after(data, y, rows, first=None, seed=0, n_jobs=1):
    first = np.zeros(len(y)) if first is None else first
    return learned_scores(data, first, outcomes_of(np.array(rows, int), y), seed, n_jobs)


def reviewed(data, first, y, rounds, size):
    """The rows that are checked, if each round takes the highest scores."""
    rows = np.zeros(0, int)
    for _ in range(rounds):
        order = np.argsort(-scores_after(data, y, rows, first), kind="stable")
        rows = np.r_[rows, order[~data.labeled[order] & ~np.isin(order, rows)][:size]]
    return rows


def test_checks_escape_the_rule_that_picked_the_known_positives():
    X, y, _ = table(3000)
    passed_by = X[:, 2] < 0.5
    data = Data(X, y & ~passed_by, blocks=[Block(2, "low values", np.array([2]), passed_by)])
    first = expit(2 * X[:, 0] + 2 * X[:, 1] - 3.5 - 20 * passed_by)
    rows = reviewed(data, first, y, 3, 40)
    assert y[np.argsort(-np.where(data.labeled, 0, first))[:120]].sum() == 0
    assert y[rows[:40]].mean() > 0.4
    assert y[rows[40:]].mean() > 0.7


def test_checks_give_up_a_block_that_is_the_work_of_the_class():
    X, y, known = table(3000)
    empty = X[:, 2] < 0
    y, known = y & ~empty, known & ~empty
    data = Data(X, known, blocks=[Block(2, "low values", np.array([2]), empty)])
    rows = reviewed(data, expit(X[:, 0] + X[:, 1] - 20 * empty), y, 3, 30)
    assert empty[rows[60:]].mean() < 0.1


def test_found_positives_lead_to_a_kind_of_which_none_was_known():
    X, y, known = table(3000)
    other = X[:, 3] > 1.7
    y, known = y | other, known & ~other
    checked = np.flatnonzero(~known)[:300]
    rest = ~known & (np.arange(len(y)) > checked[-1]) & (other | ~y)
    before, after = (scores_after(Data(X, known), y, rows) for rows in ([], checked))
    assert auc(after[rest], y[rest]) > auc(before[rest], y[rest]) + 0.15


def test_one_known_text_is_enough_to_start():
    rng = np.random.default_rng(0)
    words = np.array(["".join(letters) for letters in rng.choice([*"abcdefghijk"], (900, 5))])
    subjects = np.arange(600) % 10
    # Each text has a few of its subject's 40 words, and many that all subjects use.
    own = 40 * subjects[:, None] + rng.integers(40, size=(600, 8))
    texts = [*map(" ".join, words[np.c_[own, rng.integers(400, 900, (600, 30))]])]
    data, y = read_data(pd.DataFrame({"text": texts}), np.arange(600) == 0), subjects == 0
    assert auc(scores_after(data, y, [])[1:], y[1:]) > 0.8


def with_gaps(X):
    return np.where(np.random.default_rng(0).random(X.shape) < 0.05, np.nan, X)


def widened(X):
    noise = sparse.random(len(X), 600, 0.01, random_state=0)
    return sparse.hstack([sparse.csr_matrix(with_gaps(X)), noise], "csr")


def stored(X):
    return StoredMatrix([X], X.shape[1], sparse.issparse(X))


@pytest.mark.parametrize("form", [np.float32, with_gaps, widened, lambda X: stored(widened(X))])
def test_every_form_of_features_is_learned_from(form):
    X, y, known = table()
    scores = scores_after(Data(form(X), known), y, np.flatnonzero(~known)[:100])
    assert np.isfinite(scores).all()
    assert auc(scores[~known], y[~known]) > 0.85


def test_each_column_is_read_as_the_level_of_its_bin():
    X = with_gaps(table()[0].round(2))
    bins = fit_bins(X[:500])
    expected = RANK_SCALE * bins.levels[np.arange(6), bins.codes(X)]
    assert (fit_reader(Data(X, np.zeros(len(X), bool)), X[:500], 0)(X).values == expected).all()


def test_a_table_too_large_for_every_tree_to_score_keeps_its_top():
    X = np.random.default_rng(0).normal(size=(100_000, 3))
    y = (np.abs(X[:, :2]) < 0.25).all(axis=1)
    known = y & (np.arange(len(y)) < 5000)
    assert y[~known][np.argsort(-scores_after(Data(X, known), y, [])[~known])[:1000]].mean() > 0.9


def test_the_scores_depend_on_neither_the_storage_nor_the_threads():
    X, y, known = table(8000)
    checked = np.flatnonzero(~known)[:100]
    scores = scores_after(Data(X, known), y, checked)
    assert auc(scores[~known], y[~known]) > 0.9
    for form in sparse.csr_matrix, stored:
        assert (scores_after(Data(form(X), known), y, checked, n_jobs=2) == scores).all()


@pytest.mark.parametrize("answer", [False, True])
@pytest.mark.parametrize("n_known", [1, 40])
def test_checks_of_one_class_keep_a_useful_order(answer, n_known):
    X, y, _ = table()
    known = np.isin(np.arange(len(y)), np.argsort(-X[:, :2].sum(axis=1) * y)[:n_known])
    scores = scores_after(Data(X, known), y, np.flatnonzero(~known & (y == answer))[:20])
    assert auc(scores[~known], y[~known]) > 0.8


def test_the_first_scores_stand_without_features_or_until_there_are_checks():
    X, y, known = table(3000)
    first = X[:, 0]
    assert (scores_after(Data(X, known), y, [], first) == first).all()
    assert (scores_after(Data(None, known), y, np.flatnonzero(~known)[:9], first) == first).all()


@pytest.mark.parametrize("copies", [1, 3])
def test_a_rows_own_answer_does_not_show_in_its_score(copies):
    rng, groups = np.random.default_rng(0), np.arange(1200) // copies
    X, y = rng.normal(size=(1200, 40))[groups], (rng.random(1200) < 0.4)[groups]
    data = Data(X, y & (np.arange(1200) < 300))
    data = replace(data, groups=groups) if copies > 1 else data
    scores = scores_after(data, y, np.arange(300, 900))
    assert auc(scores[:900], y[:900]) < 0.58
    assert abs(scores[300:900].mean() - scores[900:].mean()) < 0.3 * scores.std()
