import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from puprior.base.sampling import draw_bags, draw_folds, effective_size, group_counts


@st.composite
def grouped_rows(draw):
    rows = draw(st.lists(st.tuples(st.integers(0, 30), st.booleans()), min_size=1, max_size=120))
    names, labeled = map(np.array, zip(*rows, strict=True))
    return labeled, np.unique(names, return_inverse=True)[1]


@given(grouped_rows(), st.integers(2, 6), st.integers(0, 99))
def test_folds_split_no_group_and_share_out_the_labeled_ones(rows, count, seed):
    labeled, groups = rows
    folds = draw_folds(labeled, count, np.random.default_rng(seed), groups)
    fold_of = {group: set(folds[groups == group]) for group in groups}
    assert all(len(found) == 1 for found in fold_of.values())
    with_labels = [fold_of[group].pop() for group in set(groups[labeled])]
    assert np.ptp(np.bincount(with_labels, minlength=count)) <= 1


@given(grouped_rows(), st.integers(2, 6), st.integers(0, 99))
def test_bags_take_whole_groups_and_leave_each_out_somewhere(rows, members, seed):
    _, groups = rows
    bags = draw_bags(len(groups), members, np.random.default_rng(seed), groups)
    for group in set(groups):
        assert not np.ptp(bags[:, groups == group], axis=1).any()
    assert (bags == 0).any(axis=0).all()


@given(grouped_rows())
def test_groups_are_counted_on_each_side(rows):
    labeled, groups = rows
    assert group_counts(labeled, groups) == (len(set(groups[labeled])), len(set(groups[~labeled])))


def test_the_effective_size_gives_the_variance_of_a_mean_of_groups():
    rng = np.random.default_rng(0)
    groups = np.arange(60).repeat(rng.integers(1, 30, 60))
    means = rng.normal(size=(20_000, 60))[:, groups].mean(axis=1)
    size = effective_size(np.ones(len(groups), bool), groups)
    assert size == pytest.approx(1 / means.var(), rel=0.04)
