import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import sparse

import puprior
from puprior import estimate_prior
from puprior.data.object import Data
from puprior.review.reasons import contributions, main_reasons
from puprior.scoring.student import fit_log_odds
from tests.samples import gaussians


def test_each_row_gets_the_cause_that_makes_it_positive():
    rng = np.random.default_rng(0)
    kind = rng.choice(4, 2500, p=[0.7, 0.1, 0.1, 0.1])
    words = rng.choice([f"word{letter}" for letter in "abcdefghijklmnop"], (2500, 5))
    X = pd.DataFrame(
        {
            "amount": rng.normal(100, 10, 2500) + 80 * (kind == 1),
            "shop": np.where(kind == 2, "casino", rng.choice(["bakery", "florist"], 2500)),
            "memo": [
                " ".join(w) + " urgent" * int(k == 3) for w, k in zip(words, kind, strict=True)
            ],
            "noise": rng.normal(size=2500),
        }
    ).set_axis(np.arange(2500) + 7000)
    s = (kind > 0) & (rng.random(2500) < 0.5)
    est = estimate_prior(X, s)
    reasons = est.reasons(300)
    assert list(reasons.index) == list(est.ranking().query("not labeled").index[:300])
    expected = np.array(["none", "amount is high", "shop = casino", "memo has 'urgent'"])
    causes = expected[kind[reasons.index - 7000]]
    assert np.mean(list(map(str.startswith, reasons, causes))) > 0.97
    assert reasons.str.count(";").max() <= 2


def test_scores_alone_have_no_reasons(scored):
    assert list(scored()[0].reasons(2)) == ["", ""]


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
def test_the_contributions_add_up_to_the_log_odds(form):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(600, 6)) * (rng.random((600, 6)) < 0.6)
    p = 1 / (1 + np.exp(-3 * X[:, 0] * X[:, 1] - X[:, 2]))
    X = form(X.astype(np.float32))
    linear, boosted = fit_log_odds(X, np.arange(600) < 100, p, 0, 20)
    parts = np.asarray(contributions(linear, boosted, X, X).sum(axis=1)).ravel()
    log_odds = linear.log_odds(X) + boosted.log_odds(X)
    assert parts - parts.mean() == approx(log_odds - log_odds.mean(), abs=1e-3)


def test_a_very_wide_table_names_the_column_that_matters():
    X, s, y = gaussians(n_labeled=100, n_unlabeled=200, d=2100, shift=0)
    X[:, 2050] += 6 * y
    est = puprior.estimate_prior_from_scores(X[:, 2050], s)
    reasons = main_reasons(Data(X, s == 1), est.probabilities, np.flatnonzero(y)[:5], 0)
    assert all("2050 is high" in text.split(";")[0] for text in reasons)
