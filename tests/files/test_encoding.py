import json
from copy import copy
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from puprior.base.errors import EstimateWarning, InputError
from puprior.data.encoder import Encoder
from puprior.files.reading import Forms
from puprior.files.source import Source, load

N = 120
RNG = np.random.default_rng(0)


def sentences(n_words, length):
    return [" ".join(f"w{word}" for word in RNG.integers(n_words, size=length)) for _ in range(N)]


def encoded(frame):
    encoder = Encoder().fit(frame)
    return dict(zip(encoder.names, encoder.transform(frame).T.tolist(), strict=True))


def test_pandas_types_become_the_expected_features():
    frame = pd.DataFrame(
        {
            "grade": pd.Categorical([3, 1, None]),
            "flag": pd.array([True, None, False], dtype="boolean"),
            "count": pd.array([1, None, 7], dtype="Int64"),
            "price": [Decimal("1.234"), None, Decimal(2)],
            "wait": pd.to_timedelta([1, None, 2], unit="min"),
            "at": pd.to_datetime(["2024-01-01T01:30+01:00", None, "2025-03-04T13:00+01:00"]),
            5: pd.array(["a", " A", None], dtype="string"),
        }
    )
    nan = np.nan
    expected = {
        "grade = (missing)": [0, 0, 1],
        "grade = 1": [0, 1, 0],
        "grade = 3": [1, 0, 0],
        "flag": [1, nan, 0],
        "count": [1, nan, 7],
        "price": [1.234, nan, 2],
        "wait": [60, nan, 120],
        "at: day": [0, nan, 428],
        "at: weekday": [0, nan, 1],
        "at: month": [1, nan, 3],
        "at: hour": [0.5, nan, 12],
        "5 = (missing)": [0, 0, 1],
        "5 = a": [1, 1, 0],
    }
    np.testing.assert_equal(encoded(frame), expected)


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("n", RNG.permutation(N) + 500, "left out"),
        ("customerId", RNG.integers(10**9, size=N), "left out"),
        ("tag", [f"T-{value:x}" for value in RNG.integers(10**9, size=N)], "left out"),
        ("tag", [f"{value:09d}" for value in RNG.integers(10**8, size=N)], "left out"),
        ("tag", ["same"] * N, "left out"),
        ("tag", [None] * N, "left out"),
        ("cents", RNG.integers(10**9, size=N), "number"),
        ("paid", RNG.random(N), "number"),
        ("day", RNG.integers(1, 32, size=N), "number"),
        ("store_id", RNG.integers(9, size=N), "category"),
        ("area", ["01067", "80331", "20095"] * (N // 3), "category"),
        ("children", ["0", "1", "2", "3+"] * (N // 4), "category"),
        ("mark", ["x", ""] * (N // 2), "category"),
        ("sex", ["F", "M"] * (N // 2), "category"),
        ("order_date", [20240105, 20240217] * (N // 2), "date"),
        ("note", sentences(50, 4), "text"),
    ],
)
def test_kind_of_column(name, values, kind):
    encoder = Encoder().fit(pd.DataFrame({name: values, "other": RNG.random(N)}))
    assert encoder.treatments[0][:2] == (name, kind)


@pytest.mark.parametrize(("n_words", "is_sparse"), [(40, False), (900, True)])
def test_text_matches_scikit_learns_tfidf(n_words, is_sparse):
    notes = sentences(n_words, 25)
    frame = pd.DataFrame({"note": notes})
    X = Encoder().fit(frame).transform(frame)
    expected = TfidfVectorizer(min_df=2, sublinear_tf=True).fit_transform(notes).toarray()
    assert sparse.issparse(X) == is_sparse
    np.testing.assert_allclose(X.toarray() if is_sparse else X, expected)


def test_rare_levels_are_described_by_their_count():
    found = encoded(pd.DataFrame({"shop": ["big"] * 10 + [f"s{at // 2}" for at in range(80)]}))
    assert list(found) == ["shop = big", "shop: how common"]
    assert np.exp(found["shop: how common"]) == pytest.approx([10] * 10 + [2] * 80)


def test_unreadable_cells_are_missing_and_reported():
    with pytest.warns(EstimateWarning, match=r"1 of 31 cells.*'about 5' \(row 30\)"):
        found = encoded(pd.DataFrame({"x": [f"{at}.5" for at in range(30)] + ["about 5"]}))
    assert np.isnan(found["x"]).tolist() == [False] * 30 + [True]


def test_column_with_too_many_unreadable_cells_is_reported():
    cells = [f"{at % 50}.5" if at % 5 else f"see note {at}" for at in range(N)]
    with pytest.warns(EstimateWarning, match="not taken as numbers, because 20%"):
        Encoder().fit(pd.DataFrame({"x": cells}))


def test_mixed_units_are_refused():
    weights = [f"{at}.5 {unit}" for at, unit in enumerate(["kg", "lb"] * 30)]
    with pytest.raises(InputError, match=r"mixes units.*'kg', 'lb'"):
        Encoder().fit(pd.DataFrame({"weight": weights}))


@pytest.fixture(scope="module")
def stored():
    frame = pd.DataFrame(
        {
            "amount": ["1.234,5 €", "7,25 €"],
            "when": ["01/01/2024", "13/01/2024"],
            "town": ["a", "b"],
            "note": ["red car", "red bus"],
        }
    )
    encoder = Encoder(text=["NOTE"]).fit(frame)
    restored = Encoder.from_dict(json.loads(json.dumps(encoder.to_dict())), 6)
    assert vars(restored) == vars(encoder) | {"text": ()}
    return restored


def later(amount="1.234", when="01/02/2024", town="b"):
    return pd.DataFrame({"Note": ["red"], "new": [1], "TOWN": town, "when": when, "amount": amount})


def test_later_table_is_read_the_way_the_fitted_one_was(stored):
    assert stored.transform(later()).tolist() == [[1234, 31, 3, 0, 1, 1]]


def test_later_table_may_show_another_notation(stored):
    assert stored.transform(later("12.5", "01/13/2024")).tolist() == [[12.5, 12, 5, 0, 1, 1]]
    told = copy(stored)
    told.assume = ["point", "month-first"]
    assert told.transform(later())[0, :2].tolist() == [1.234, 1]


def test_unseen_level_is_none_of_the_fitted_ones(stored):
    with pytest.warns(EstimateWarning, match="'town'.*fitted file lacks"):
        assert stored.transform(later(town="z"))[0, 3:5].tolist() == [0, 0]


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (later().drop(columns="when"), "lacks columns that were fitted: 'when'"),
        (later("$5"), r"'\$' here and in '€'"),
        (pd.concat([later("low"), later("high")]), "cannot be read as a number"),
    ],
)
def test_unfitting_later_table_is_refused(stored, frame, message):
    with pytest.raises(InputError, match=message):
        stored.transform(frame)


def test_formatting_of_two_files_does_not_give_the_label_away(write):
    positives = (
        "Amount;Date;Area;Paid;Town;Closed;Case;Known\n"
        "1.234,5;01.02.2024 10:30;01067;ja;KÖLN;a;1;1\n"
        "7;13.02.2024 11:00;80331;nein;Bonn ;b;2;1\n"
    )
    unlabeled = (
        "town,amount,date,area,paid,closed,known\n"
        "Köln,1234.50,45323,1067,TRUE,,0\n"
        "bonn,7.00,45335,80331.0,FALSE,,0\n"
    )
    rows = load(Source((write(positives, "p.csv"), write(unlabeled, "u.csv"))), Forms()).data
    assert rows.labeled.tolist() == [True, True, False, False]
    assert rows.X[:2].tolist() == rows.X[2:].tolist()
    assert set(rows.sources) == {"Amount", "Date", "Area", "Paid", "Town"}


def test_one_file_settles_the_ambiguous_dates_of_the_other(write):
    files = write("at\n02/01/2024\n", "p.csv"), write("at\n01/01/2024\n13/01/2024\n", "u.csv")
    assert load(Source(files), Forms()).data.X[:, 0].tolist() == [1, 0, 12]


def test_single_columns_with_decimal_commas(write):
    files = write("risk\n0,5\n0,75\n", "p.csv"), write("risk\n0,25\n", "u.csv")
    ranking = load(Source(files, score="risk"), Forms()).inputs.ranking
    assert ranking.scores.tolist() == [0.5, 0.75, 0.25]


def test_files_without_names_must_have_the_same_columns(write):
    files = write("0.5,7\n0.25,3\n", "p.csv"), write("4,0.5,7\n9,0.75,3\n", "u.csv")
    with pytest.warns(EstimateWarning), pytest.raises(InputError, match="2 and 3 columns"):
        load(Source(files), Forms())


def test_sparse_files_of_different_widths_line_up(write):
    files = write("1 3:2\n", "p.svm"), write("0 1:5\n", "u.svm")
    assert load(Source(files), Forms()).data.X.toarray().tolist() == [[0, 0, 0, 2], [0, 5, 0, 0]]
