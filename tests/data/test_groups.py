import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from puprior import InputError
from puprior.data.groups import joined, numbered, row_kinds, with_copies
from puprior.inputs import read_inputs
from tests.samples import gaussians


def together(groups, n):
    """Which pairs of rows share a group."""
    return np.eye(n, dtype=bool) if groups is None else groups[:, None] == groups


@given(st.lists(st.tuples(st.integers(-1, 12), st.integers(-1, 12)), min_size=1, max_size=20))
def test_joined_groups_are_the_closure_of_both(codes):
    n, (first, second) = len(codes), map(numbered, np.array(codes).T)
    reach = (together(first, n) | together(second, n)).astype(float)
    expected = np.linalg.matrix_power(reach, n) > 0
    assert (together(joined(first, second), n) == expected).all()


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
def test_copies_of_continuous_rows_are_found(form):
    X, s, _ = gaussians(n_labeled=50, n_unlabeled=150)
    X[::7, 0] = np.nan
    rows = np.random.default_rng(0).integers(len(s), size=len(s))
    groups = with_copies(None, row_kinds(form(X[rows])), s[rows] == 1)
    common = np.bincount(rows)[rows] > 4
    found, expected = (together(g, len(s))[~common] for g in (groups, rows))
    assert (found == expected).all()


def discrete(seed=0):
    rng = np.random.default_rng(seed)
    X = rng.integers(3, size=(3000, 5)).astype(float)
    y = X.sum(axis=1) % 3 == 0
    return X, y & (rng.random(len(y)) < 0.4)


def test_equal_rows_of_discrete_data_stay_independent():
    X, labeled = discrete()
    assert with_copies(None, row_kinds(X), labeled) is None


def test_a_group_column_is_no_feature_however_it_is_passed():
    X, s, _ = gaussians()
    frame = pd.DataFrame(X, columns=["a", "b"]).assign(family=np.arange(len(s)) // 2 % 9)
    for groups in "family", frame.family, frame.family.to_numpy():
        data = read_inputs(frame, s, groups=groups).data
        assert data.names == ("a", "b")
        assert (data.groups == frame.family).all()


def test_a_row_without_a_group_stands_alone():
    groups = read_inputs(
        np.zeros((5, 1)), [1, 0, 0, 0, 0], groups=["a", None, "a", None, np.nan]
    ).data.groups
    assert groups.tolist() == [0, 1, 0, 2, 3]


@pytest.mark.parametrize(
    ("X", "groups", "words"),
    [
        (np.zeros((4, 1)), "family", "Pass an array"),
        (np.zeros((4, 1)), [1, 2], "one value for each row"),
        (pd.DataFrame({"family": [1, 1, 2, 2]}), "famly", "family"),
    ],
)
def test_bad_groups_are_refused(X, groups, words):
    with pytest.raises(InputError, match=words):
        read_inputs(X, [1, 0, 0], groups=groups)
