"""Weighted rows, against the pile that they were drawn from."""

import numpy as np
import pandas as pd
import pytest

from puprior import InputError, estimate_prior, estimate_prior_from_scores
from tests.samples import gaussians


@pytest.fixture(scope="module")
def thinned():
    """A tenth of the low-scoring unlabeled rows are kept, with weight 10. The share is 0.1."""
    X, s, y = gaussians(alpha=0.1, n_labeled=400, n_unlabeled=10_000)
    weights = np.where((s == 0) & (X[:, 0] < 1), 10.0, 1.0)
    kept = np.random.default_rng(1).random(len(s)) < 1 / weights
    return pd.DataFrame(X[kept], columns=["a", "b"]).assign(w=weights[kept]), s[kept], y[kept]


def test_the_share_and_the_counts_are_those_of_the_whole_pile(thinned):
    table, s, y = thinned
    est = estimate_prior(table, s, sample_weight="w")
    assert y[s == 0].mean() > 0.25
    assert est.alpha == pytest.approx(0.1, abs=0.015)
    assert est.interval[0] < 0.1 < est.interval[1] < 0.15
    assert est.pooled_prior == pytest.approx(1400 / 10_400, abs=0.015)
    assert np.average(est.probabilities[s == 0], weights=table.w[s == 0]) == pytest.approx(
        est.alpha
    )
    assert est.by(table.b > 2).hidden_positives.sum() == pytest.approx(1000, rel=0.15)
    assert "w" not in est.data.names
    assert "by weight" in est.to_dict()["summary"]


def test_checked_rows_count_by_their_weight(thinned):
    table, s, y = thinned
    est = estimate_prior(table, s, sample_weight="w", checked=np.where(s, np.nan, y))
    assert est.alpha == pytest.approx(np.average(y[s == 0], weights=table.w[s == 0]))


def test_equal_weights_change_no_share():
    X, s, _ = gaussians()
    plain, weighted = (
        estimate_prior_from_scores(X.sum(axis=1), s, sample_weight=w) for w in (None, s * 0 + 7)
    )
    assert weighted.alpha == pytest.approx(plain.alpha, abs=0.005)
    assert weighted.interval == pytest.approx(plain.interval, abs=0.005)


def test_what_cannot_take_weights_says_so(thinned):
    table, s, _ = thinned
    with pytest.raises(InputError, match="cannot weight"):
        estimate_prior(table, s, "km2", sample_weight="w")
    with pytest.raises(InputError, match="not both"):
        estimate_prior(table, s, sample_weight="w", bias="a")
    with pytest.raises(InputError, match="sample_weight"):
        estimate_prior(table[["a", "b"]], s, sample_weight=-table.w)
