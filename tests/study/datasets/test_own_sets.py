"""A user's own table, and the mistakes that its entry invites."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from puprior.study.datasets import Unavailable
from tests.study.datasets.packing import read_own

ROW = st.tuples(st.integers(-99, 99), st.sampled_from("abc"), st.integers(0, 2))


@given(rows=st.lists(ROW, max_size=12), sep=st.sampled_from(",;\t"), bom=st.booleans())
def test_a_table_equals_the_matrix_built_by_hand(tmp_path_factory, rows, sep, bom):
    rows = [(0, "a", 1), (0, "a", 0), *rows]
    lines = [sep.join(map(str, row)) for row in [("x", "kind", "y"), *rows]]
    text = "\ufeff" * bom + "\r\n".join(lines)
    dataset = read_own(tmp_path_factory.mktemp("own"), text, options={"sep": sep}, negative=[0])
    kept = [row for row in rows if row[2] < 2]
    levels = sorted({kind for _, kind, _ in kept})
    assert dataset.names == ("x", *(f"kind={level}" for level in levels))
    assert_array_equal(dataset.X, [[x, *(kind == each for each in levels)] for x, kind, _ in kept])
    assert_array_equal(dataset.y, [y == 1 for *_, y in kept])


@pytest.mark.parametrize(
    ("rule", "positives"),
    [({"above_mean": 0}, [3, 4]), ({"above_mean": 1}, [4]), ({"below_mean": 1}, [0])],
)
def test_thresholds_count_standard_deviations(tmp_path, rule, positives):
    dataset = read_own(tmp_path, "x,y\n0,0\n0,1\n0,2\n0,3\n0,4\n", positive=rule)
    assert np.flatnonzero(dataset.y).tolist() == positives


def test_missing_numbers_become_the_median(tmp_path):
    dataset = read_own(tmp_path, "x,y\n1,1\n,0\n2,0\n9,1.0\n,\n")
    assert_allclose(dataset.X.ravel(), [1, 2, 2, 9])
    assert dataset.y.tolist() == [True, False, False, True]


def test_stray_blanks_separators_and_accents_change_nothing(tmp_path):
    dataset = read_own(tmp_path, "drink , y ,\ncaf\u00e9 ,1,\n cafe\u0301,0,\ntea,0,\n", label="y")
    assert dataset.names == ("drink=café", "drink=tea")
    assert dataset.X.tolist() == [[1, 0], [1, 0], [0, 1]]


def test_the_commonest_words_are_kept_and_ties_go_to_the_first(tmp_path):
    text = "words,y\nzz zz cc,1\nbb,0\n"
    dataset = read_own(tmp_path, text, text="words", tfidf={"max_features": 2})
    assert_allclose(dataset.X.toarray(), [[0, 1], [1, 0]])


@pytest.mark.parametrize(
    ("text", "settings", "message"),
    [
        ("x;y\n1;1\n2;0", {}, r"columns are \['x;y'\]. Set `sep`"),
        ("x,y\n1,1,5\n2,0,6", {}, "Length of header.*`skiprows`"),
        ("x,y\n1,yes\n2,Yes\n3,no", {"positive": ["yes"]}, "'yes' is positive, but 'Yes' is not"),
        ("x,label\n1,1\n2,0", {"label": "lable"}, "Did you mean 'label'"),
        ("x,y\n1,1\n2,0", {"drop": [2]}, "no column 2"),
        ("x,y\n1,1\n2,0", {"drop": ["x"]}, "No column is left"),
        ("x,y\n1,yes\n2,no", {}, "no positive row.*'yes', 'no'"),
        ("x,y\n1,1\n2,1", {}, "no negative row"),
        ("x,y\n1,1\n2,\n3,0", {}, "no label, the first being row 2"),
        ("x,y\n1,a\n2,b", {"positive": {"above_mean": 0}}, "numeric label"),
        ("x,y\n1,1\n2,0\n?,0", {}, r"'x' holds numbers, but also '\?'"),
        ("x;y\n1,5;1\n2,5;0\n3;0", {"options": {"sep": ";"}}, "'1,5'.*`decimal`"),
        ("x,y\ninf,1\n2,0", {}, "infinite"),
        ("id,y\n" + "".join(f"c{i},{i % 2}\n" for i in range(1001)), {}, "'id' has 1,001"),
        ("x,y\n1,1\n2,0", {"options": {"separator": ","}}, "separator.*`options`"),
        ("x,y\n1,1\n2,0", {"counts": {"positives": 2}}, "1 positives in place of 2"),
        ("x,y\n1,1\n2,0", {"test_rows": 2}, "`test_rows` is 2"),
        ("x,y\n1,1\n2,0", {"format": "mat"}, "Check `format`"),
        ("x,y\n1,1\n2,0", {"format": "idx"}, "not an IDX file"),
        ("", {}, "No columns"),
        (b"x,y\n\xe9,1\n", {}, "utf-8.*`options`"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_mistake_is_named(tmp_path, text, settings, message):
    with pytest.raises(Unavailable, match=message):
        read_own(tmp_path, text, **settings)
