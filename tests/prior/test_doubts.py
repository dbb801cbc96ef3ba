from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis.extra.numpy import arrays
from hypothesis.strategies import sampled_from
from scipy import sparse

from puprior import estimate_prior
from puprior.data.duplicates import row_hashes
from puprior.data.encoder import Encoder
from puprior.data.object import Data
from puprior.pipeline import prepared
from puprior.prior import auto, doubts
from puprior.prior.sample import Sample
from puprior.prior.settings import Settings
from tests.samples import gaussians

FORMS = pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])


def feature_doubts(data):
    data = prepared(data, Settings())
    return [doubt.message for doubt in (*data.mends, *doubts.feature_doubts(data))]


def score_warnings(**settings):
    X, s, _ = gaussians(d=1, **settings)
    return auto.estimate(Sample(X[:, 0], s == 1)).warnings


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"shift": 0}, "hardly be told apart"),
        ({"shift": 0.4}, "hardly be told apart"),
        ({"shift": -2}, "score lower"),
        ({"n_labeled": 12}, "few labeled positives (12)"),
        ({"n_unlabeled": 20}, "few unlabeled rows (20)"),
        ({"alpha": 0}, "unlike any unlabeled row"),
    ],
)
def test_each_flaw_of_the_scores_gets_its_own_warning(settings, words):
    [warning] = score_warnings(**settings)
    assert words in warning


# Against 50 labeled rows, a tenth of negatives barely shows in the ranks, and rightly warns.
@pytest.mark.parametrize(
    ("alpha", "n_labeled"), [*product([0.02, 0.2, 0.5, 0.7], [50, 1000]), (0.9, 200), (0.9, 1000)]
)
def test_clean_separated_data_raise_no_doubt(alpha, n_labeled):
    for seed in range(5):
        X, s, _ = gaussians(alpha, n_labeled, d=10, seed=seed)
        assert feature_doubts(Data(X, s == 1)) == []
        assert score_warnings(alpha=alpha, n_labeled=n_labeled, shift=6, seed=seed) == ()


@FORMS
@pytest.mark.parametrize(
    "leak",
    [
        lambda s: s,
        lambda s: 1 - s,
        lambda s: np.where(s, 2e4, np.nan),
        lambda s: np.where(s, np.nan, 3),
        lambda s: s * (np.arange(len(s)) % 3 > 0),
        lambda s: np.argsort(np.argsort(-s)),
    ],
    ids=["label", "inverse", "filled", "missing", "two in three", "row number"],
)
def test_a_column_that_gives_the_label_away_is_left_out(leak, form):
    X, s, _ = gaussians()
    named = Encoder().fit(pd.DataFrame(np.eye(3) / 2, columns=["a", "b", "confirmed_on"]))
    [warning] = feature_doubts(Data(form(np.c_[X, leak(s)]), s == 1, encoder=named))
    assert warning.startswith("Left out column 'confirmed_on', which seems to record the labeling")


def test_warnings_about_features_reach_the_finding():
    X, s, _ = gaussians(n_labeled=60, n_unlabeled=200)
    warnings = estimate_prior(np.c_[X, s, s, s, s, s], s).warnings
    assert "unlike any unlabeled row" in warnings[0]
    assert warnings[1].startswith("Column 2, 3, 4 (and 2 more) gives")


@FORMS
@pytest.mark.parametrize("copies", [20, 300])
def test_labeled_rows_left_among_the_unlabeled_are_counted(copies, form):
    X, s, _ = gaussians()
    X[::7, 0] = np.nan
    both = np.r_[X, X[s == 1][:copies]]
    [warning] = feature_doubts(Data(form(both), np.r_[s, np.zeros(copies)] == 1))
    assert warning.startswith(f"{copies} labeled positives also appear among the unlabeled")


@pytest.mark.parametrize("decimals", [0, 1, 2])
def test_rows_that_repeat_by_chance_raise_no_doubt(decimals):
    for seed in range(10):
        X, s, _ = gaussians(0.5, 1000, 3000, seed=seed)
        assert feature_doubts(Data(X.round(decimals), s == 1)) == []


@FORMS
@given(X=arrays(float, (8, 3), elements=sampled_from([0.0, -0.0, 1.0, 2.0, np.nan])))
def test_rows_hash_alike_exactly_when_they_are_equal(form, X):
    hashes, filled = row_hashes(form(X)), np.nan_to_num(X, nan=9)
    assert ((hashes[:, None] == hashes) == (filled[:, None] == filled).all(axis=2)).all()
