import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, ward
from sklearn.metrics import adjusted_rand_score

from puprior import InputError
from puprior.base.stored import StoredMatrix
from puprior.data.duplicates import row_kinds
from puprior.data.groups import joined, numbered, with_copies, with_found_groups
from puprior.data.object import Data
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


def subjects(sizes, seed=0, noise=0.02, width=8, frequency=0.4):
    """Noisy rows of subjects that are labeled whole: features, labels, and each row's subject."""
    rng = np.random.default_rng(seed)
    y = np.arange(len(sizes)) % 10 < 3
    known = y & (rng.permutation(len(sizes)) < frequency * len(sizes))
    owner = rng.permutation(np.arange(len(sizes)).repeat(sizes))
    X = (rng.normal(size=(len(y), width)) + y[:, None])[owner]
    return X + noise * rng.normal(size=X.shape), known[owner], owner


def mended(X, labeled, groups=None):
    """The groups, and the codes of what was said about them."""
    data = with_found_groups(Data(X, labeled, None if groups is None else numbered(groups)))
    return data.groups, [doubt.code for doubt in data.mends]


def stored(X):
    return StoredMatrix([X], X.shape[1], is_sparse=False)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(0, 1000), st.integers(2, 8), st.integers(5, 300))
def test_tight_near_copies_give_back_their_subjects(seed, largest, width):
    sizes = np.random.default_rng(seed).integers(1, largest + 1, 600)
    X, labeled, owner = subjects(sizes, seed, width=width)
    groups, codes = mended(X, labeled)
    assert codes == ["near_copies"]
    assert adjusted_rand_score(owner, groups) > 0.9


def test_near_copies_that_overlap_are_grouped_as_exact_ward_clustering_does():
    X, labeled, owner = subjects(np.full(500, 4), noise=0.3)
    groups, _ = mended(X, labeled)
    exact = fcluster(ward(X), groups.max() + 1, "maxclust")
    assert adjusted_rand_score(owner, groups) > adjusted_rand_score(owner, exact) - 0.1


@pytest.mark.parametrize("form", [sparse.csr_matrix, stored])
@pytest.mark.parametrize("times", [2, 4, 30])
def test_near_copies_are_grouped_only_if_labeled_together_and_not_named(form, times):
    X, labeled, owner = subjects(np.full(400, times))
    X[owner % 9 == 0, 0] = np.nan
    groups, _ = mended(form(X), labeled)
    assert adjusted_rand_score(owner, groups) > 0.95
    groups, codes = mended(form(X), labeled, owner)
    assert (groups.tolist(), codes) == (numbered(owner).tolist(), [])
    row_by_row = (owner % 10 < 3) & (np.random.default_rng(0).random(len(owner)) < 0.5)
    assert mended(form(X), row_by_row) == (None, [])


def test_near_copies_of_texts_are_grouped():
    _, labeled, owner = subjects(np.full(600, 3))
    rng = np.random.default_rng(0)
    words = sparse.csr_matrix(rng.random((600, 3000)) < 0.015, dtype=float)
    assert mended(words, np.isin(np.arange(600), owner[labeled])) == (None, [])
    X = words[owner]
    X.data *= rng.random(X.nnz) < 0.9
    X.eliminate_zeros()
    assert adjusted_rand_score(owner, mended(X, labeled)[0]) > 0.95


def test_columns_that_vary_within_a_group_do_not_split_it():
    X, labeled, owner = subjects(np.full(800, 5), width=6)
    rng = np.random.default_rng(1)
    orders = pd.DataFrame(X).add_prefix("habit_")
    orders["amount"], orders["paid_by"] = rng.normal(size=4000), rng.choice([*"abcd"], 4000)
    groups = with_found_groups(read_inputs(orders, labeled).data).groups
    assert adjusted_rand_score(owner, groups) > 0.95


def test_a_chain_of_close_rows_does_not_become_one_group():
    X, labeled, _ = subjects(np.full(500, 4))
    chain = np.linspace(-1, 0, 3000)[:, None] * np.ones(X.shape[1])
    groups, codes = mended(np.r_[X, chain], np.r_[labeled, np.zeros(3000, bool)])
    assert codes == ["near_copies"]
    assert np.bincount(groups).max() < 50


@pytest.mark.parametrize("frequency", [0.2, 0.5, 0.8, 1])
@pytest.mark.parametrize("width", [2, 8, 100])
def test_independent_rows_form_no_groups(width, frequency):
    X, labeled, _ = subjects(np.full(2000, 1), width=width, frequency=frequency)
    assert mended(X, labeled) == (None, [])


@pytest.mark.parametrize("frequency", [0.9, 0.97, 1])
def test_subtypes_that_are_nearly_all_known_form_no_groups(frequency):
    X, labeled, _ = subjects(np.full(30, 150), noise=0.3, frequency=1)
    labeled &= np.random.default_rng(0).random(len(labeled)) < frequency
    groups, codes = mended(X, labeled)
    assert groups is None
    assert codes == ["unclear_groups"] or frequency < 1


@pytest.mark.parametrize("count", [1, 2, 3])
def test_only_the_rows_of_placeholders_stand_alone(count):
    _, labeled, owner = subjects(np.full(1000, 3))
    value = np.random.default_rng(0).integers(2 * count, size=len(owner))
    groups, codes = mended(None, labeled, np.where(value < count, 5000 + value, owner))
    assert codes == ["placeholder"]
    assert (groups == numbered(np.where(value < count, -1, owner))).all()


@pytest.mark.parametrize("known", [0, 0.95, 1])
def test_a_large_group_that_is_labeled_as_a_whole_stays(known):
    X, labeled, owner = subjects([1500, *[3] * 500])
    labeled[owner == 0] = np.arange(1500) < 1500 * known
    for features in None, X, np.random.default_rng(0).normal(size=X.shape):
        groups, codes = mended(features, labeled, owner)
        assert (groups.tolist(), codes) == (numbered(owner).tolist(), [])


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix, stored])
def test_a_placeholder_that_is_never_labeled_shows_in_its_features(form):
    X, labeled, owner = subjects([3] * 500 + [1] * 1500)
    groups, codes = mended(form(X), labeled & (owner < 500), owner.clip(max=500))
    assert (groups.tolist(), codes) == (numbered(owner).tolist(), ["placeholder"])


@pytest.mark.parametrize("sizes", [[500] * 12, [900, 500, 30, 20], 1 + np.arange(300) // 3])
def test_groups_among_their_like_are_no_placeholders(sizes):
    owner = np.arange(len(sizes)).repeat(sizes)
    assert mended(None, np.arange(len(owner)) % 7 == 0, owner)[1] == []


def test_mending_twice_changes_nothing():
    X, labeled, owner = subjects(np.full(600, 4))
    for features, said in (None, ["placeholder"]), (X, ["placeholder", "near_copies"]):
        once = with_found_groups(Data(features, labeled, numbered(owner.clip(max=300))))
        twice = with_found_groups(once)
        assert [doubt.code for doubt in twice.mends] == said
        assert (twice.groups == once.groups).all()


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
