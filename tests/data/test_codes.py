"""Lists of codes in one cell, and row numbers that were saved as a column."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import puprior
from puprior.data.columns.codes import count_codes
from puprior.data.encoder import Encoder

RNG, N = np.random.default_rng(3), 1500
Y = RNG.random(N) < 0.3
S = Y & (RNG.random(N) < 0.4)
CODES = [f"{letter}{at}.{k}" for letter in "EIJKM" for at in range(10, 20) for k in range(4)]
LISTS = [
    RNG.permutation(
        [*RNG.choice(CODES[10:], RNG.integers(1, 7)), *RNG.choice(CODES[:10], 2 * y)]
    ).tolist()
    for y in Y
]
WRITTEN = {
    "bars": "|".join,
    "semicolons": "; ".join,
    "commas": ",".join,
    "ending in one": lambda codes: ";".join(codes) + ";",
    "json": json.dumps,
    "numpy": lambda codes: str(np.array(codes)),
    "postgres": lambda codes: "{" + ",".join(codes) + "}",
    "lists": list,
    "arrays": np.array,
}


def column(form, name="icd_code"):
    return pd.DataFrame({name: [*map(WRITTEN[form], LISTS)]})


def kind_of(cells, name="cells"):
    return Encoder().fit(pd.DataFrame({name: cells, "x": RNG.random(len(cells))})).columns_[0].kind


@pytest.mark.parametrize("form", WRITTEN)
def test_each_code_is_a_feature_however_the_list_is_written(form):
    encoder = Encoder().fit(column(form))
    assert encoder.names == tuple(f"icd_code: {code.lower()}" for code in CODES)
    has = encoder.transform(column(form)) > 0
    assert has.tolist() == [[code in codes for code in CODES] for codes in LISTS]


@given(st.lists(st.lists(st.sampled_from(["go:01", "go:1", "a, b", "7.0", "7"])), min_size=1))
def test_codes_are_counted_whole(lists):
    counts, codes = count_codes(pd.Series([*map(" | ".join, lists)]), "|;")
    assert counts.toarray().tolist() == [[each.count(code) for code in codes] for each in lists]


def test_the_share_is_found_from_codes_and_the_model_is_kept(tmp_path):
    model = puprior.PosteriorClassifier().fit(column("bars"), S)
    assert model.prior_ == pytest.approx(Y[~S].mean(), abs=0.03)
    model.save(tmp_path / "model.pu")
    for later in column("semicolons"), pl.DataFrame({"icd_code": LISTS}):
        found = puprior.load(tmp_path / "model.pu").predict_proba(later)
        np.testing.assert_allclose(found, model.predict_proba(column("bars")))


def drawn(layout, *sizes):
    return [layout.format(*RNG.integers(sizes)) for _ in range(N)]


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        ([[CODES.index(code) for code in codes] for codes in LISTS], "codes"),
        ([";".join(code[1:] for code in codes) for codes in LISTS], "codes"),
        ([" ".join(codes[: 1 + at % 3]) for at, codes in enumerate(LISTS)], "codes"),
        ([";".join(f"Type {code}, acute" for code in codes) for codes in LISTS], "codes"),
        (drawn("c{}|c{}|c{}", 50, 50, 50), "codes"),
        (drawn("town{}, state{}", 20, 5), "category"),
        (drawn("shop{}|day{}|till{}", 50, 300, 20), "left out"),
        (drawn("sp|P{}|G{}", 10**6, 10**6), "left out"),
        (drawn("we saw a{} b{} today, and then c{} d{}; no e{}", *[99] * 5), "text"),
    ],
)
def test_only_lists_from_one_stock_are_codes(cells, kind):
    assert kind_of(cells) == kind


SUBSET = np.sort(RNG.choice(10**5, 400, replace=False))
STACKED = np.r_[:200, :200]


@pytest.mark.parametrize("rows", [SUBSET, STACKED], ids=["subset", "stacked"])
@pytest.mark.parametrize(
    "name", ["Unnamed: 0.1", "Unnamed: 0_x", "X", "X.1", "...1", "...2", "index", "level_0", "_c0"]
)
def test_row_numbers_that_were_saved_again_are_left_out(name, rows):
    assert kind_of(rows, name) == "left out"


@pytest.mark.parametrize("name", ["X", "V1", "index", "Unnamed: 3"])
def test_a_measurement_under_such_a_name_stays(name):
    assert kind_of(RNG.permutation(SUBSET), name) == "number"
