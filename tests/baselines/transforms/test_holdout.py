import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from puprior.base.sampling import draw_bags, draw_folds, fewest_groups
from puprior.baselines.transforms.holdout import draw_pool


def test_bags_are_bootstrap_samples():
    bags = draw_bags(1000, 100, np.random.default_rng(0))
    assert (bags.sum(axis=1) == 1000).all()
    assert (bags == 0).mean() == pytest.approx(np.exp(-1), abs=0.005)


def test_every_row_is_out_of_some_bag():
    assert (draw_bags(1000, 2, np.random.default_rng(0)) == 0).any(axis=0).all()


@given(st.integers(2, 40), st.integers(2, 40), st.integers(2, 10))
def test_every_fold_has_its_share_of_both_kinds(n_labeled, n_unlabeled, folds):
    labeled = np.arange(n_labeled + n_unlabeled) < n_labeled
    fold = draw_folds(labeled, min(folds, fewest_groups(labeled)), np.random.default_rng(0))
    for kind in (labeled, ~labeled):
        sizes = np.bincount(fold[kind])
        assert len(sizes) == min(folds, n_labeled, n_unlabeled)
        assert sizes.min() >= max(1, sizes.max() - 1)


@given(st.integers(2, 200), st.integers(2, 200))
def test_a_pool_keeps_the_rare_kind_and_knows_what_it_dropped(n_labeled, n_unlabeled):
    labeled = np.arange(n_labeled + n_unlabeled) < n_labeled
    pool = draw_pool(labeled, 100, np.random.default_rng(0))
    assert len(set(pool.rows)) == min(100, len(labeled))
    assert min(pool.labeled.sum(), (~pool.labeled).sum()) == min(n_labeled, n_unlabeled, 50)
    assert_array_equal(pool.rows[pool.twin[pool.rows]], pool.rows)
    assert pool.rescale(pool.labeled.mean()) == pytest.approx(labeled.mean())
