import numpy as np
from scipy import sparse

from puprior.report.features import useful_features
from tests.samples import gaussians


def test_useful_columns_come_in_order_with_their_sign_and_noise_is_left_out():
    noise, s, y = gaussians(0.1, 300, 1200, d=6, shift=0.0)
    X = np.c_[
        noise[:, 0] - 3 * y,
        noise[:, 1],
        noise[:, 2] + y > 1,
        noise[:, 2] + y <= 1,
        np.where(noise[:, 3] + 1.3 * y > 1, np.nan, noise[:, 4]),
    ]
    sources = ["age", "noise", "colour", "colour", "phone"]
    names = ["age", "noise", "colour = red", "colour = blue", "phone"]
    found = {feature.column: feature for feature in useful_features(X, s == 1, sources, names)}
    assert (next(iter(found)), set(found)) == ("age", {"age", "colour", "phone"})
    assert found["age"][2:] == ("", "tends to be lower for known positives")
    assert found["colour"].detail == "colour = red"
    assert f"found in {X[s == 1, 2].mean():.0%} of known positives" in found["colour"].sign
    assert found["phone"].sign.startswith(f"missing in {np.isnan(X[s == 1, 4]).mean():.0%}")


def test_columns_that_help_only_together_are_found():
    X, s, y = gaussians(0.1, 300, 1200, d=4, shift=0.0)
    X[:, 1] = np.abs(X[:, 1]) * np.sign(X[:, 0]) * (2 * y - 1)
    found = useful_features(X, s == 1)
    assert {feature.column for feature in found[:2]} == {"column 1", "column 2"}
    assert found[0].sign == "no simple trend"


def test_chance_winners_among_many_sparse_columns_are_not_reported():
    _, s, y = gaussians(0.1, 200, 800)
    X = sparse.random(1000, 3000, density=0.02, format="lil", random_state=0)
    X[np.flatnonzero(y)[::2], 1234] = 1e200
    assert [feature.column for feature in useful_features(X.tocsr(), s == 1)] == ["column 1235"]
