"""Leaving features out must give what the changed encoder makes of the same rows."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from puprior.base.arrays import dense
from puprior.data.leaving_out import leave_out
from puprior.inputs import read_data

RNG, N = np.random.default_rng(0), 240
WORDS = ["red", "green", "blue", "black", "white", "pink", "grey", "brown"]
TABLE = pd.DataFrame(
    {
        "amount": np.where(RNG.random(N) < 0.1, np.nan, RNG.normal(size=N)),
        "shop": [f"shop {k}" for k in RNG.integers(0, 30, N)],
        "town": RNG.choice(["Bonn", "Graz", "Lyon"], N),
        "seen": pd.Timestamp("2024-01-01") + pd.to_timedelta(RNG.integers(0, 10**6, N), "min"),
        "note": [" ".join(RNG.choice(WORDS, 7)) for _ in range(N)],
        "street": [f"street {k}" for k in RNG.integers(0, 25, N)],
        "kept": RNG.normal(size=N),
    }
)
LABELED = RNG.random(N) < 0.3
DATA = read_data(TABLE, LABELED)


@given(st.sets(st.integers(0, DATA.X.shape[1] - 2), min_size=1, max_size=6))
def test_later_rows_are_encoded_like_the_narrowed_ones(features):
    rest = leave_out(DATA, np.array([*features]), "a reason")
    again = rest.encoder.encode(TABLE)
    assert not {DATA.names[at] for at in features} & {*rest.names}
    np.testing.assert_allclose(dense(rest.X), dense(again.X), atol=1e-6)
    np.testing.assert_array_equal(rest.levels, again.levels)


@pytest.mark.parametrize("form", [np.array, sparse.csr_matrix])
def test_a_matrix_keeps_its_width_and_the_callers_copy_its_values(form):
    X = form(TABLE[["amount", "kept"]].to_numpy())
    rest = leave_out(read_data(X, LABELED), np.array([0]), "a reason")
    np.testing.assert_allclose(dense(rest.X), np.c_[np.zeros(N), TABLE.kept], atol=1e-6)
    np.testing.assert_array_equal(dense(X)[:, 0], TABLE.amount)
