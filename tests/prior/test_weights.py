"""Weighted rows, against the pile that they were drawn from."""

import numpy as np
import pandas as pd
import pytest

from puprior import InputError, estimate_prior, estimate_prior_from_scores
from puprior.data.ledger import Ledger
from puprior.review.audit import audited_share, draw_round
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


def test_an_audit_is_unbiased_and_covers_although_the_ranking_is_useless(thinned):
    table, s, y = thinned
    scores, weights = np.random.default_rng(0).random(len(s)), table.w.to_numpy() * (s == 0)
    truth, n, rng = np.average(y, weights=weights), (s == 0).sum(), np.random.default_rng(0)
    ranked = np.flatnonzero(s == 0)[np.argsort(scores[s == 0])]
    draws = (Ledger((draw_round(ranked, 200, 0, rng),)) for _ in range(400))
    shares = [audited_share(each, y * 1.0, n, weights * n / weights.sum()) for each in draws]
    assert np.mean([share.alpha for share in shares]) == pytest.approx(truth, rel=0.02)
    lows, highs = np.transpose([share.interval(0.9) for share in shares])
    assert np.mean((lows <= truth) & (truth <= highs)) > 0.88


def test_two_rounds_of_an_audit_count_by_weight(thinned):
    table, s, y = thinned
    est = estimate_prior(table, s, sample_weight="w")
    for _ in range(2):
        plan = est.plan_audit(300)
        est = plan.estimate(y[plan.rows])
        assert est.alpha == pytest.approx(np.average(y, weights=table.w * (s == 0)), abs=0.01)
        assert np.ptp(est.interval) == pytest.approx(plan.width, rel=0.25)


def test_equal_weights_change_no_share():
    X, s, _ = gaussians()
    plain, weighted = (
        estimate_prior_from_scores(X.sum(axis=1), s, sample_weight=w) for w in (None, s * 0 + 7)
    )
    assert weighted.alpha == pytest.approx(plain.alpha, abs=0.005)
    assert weighted.interval == pytest.approx(plain.interval, abs=0.005)


@pytest.mark.parametrize("scale", [1e-6, 1e200])
def test_weights_that_cannot_be_counts_keep_the_files_size(thinned, scale):
    table, s, _ = thinned
    plain, scaled = (
        estimate_prior_from_scores(table.a, s, sample_weight=table.w * each) for each in (1, scale)
    )
    assert scaled.interval == pytest.approx(plain.interval)
    assert sum(scaled.totals) == pytest.approx(len(s))


def test_what_cannot_take_weights_says_so(thinned):
    table, s, _ = thinned
    with pytest.raises(InputError, match="cannot weight"):
        estimate_prior(table, s, "km2", sample_weight="w")
    with pytest.raises(InputError, match="not both"):
        estimate_prior(table, s, sample_weight="w", bias="a")
    with pytest.raises(InputError, match="sample_weight"):
        estimate_prior(table[["a", "b"]], s, sample_weight=-table.w)
