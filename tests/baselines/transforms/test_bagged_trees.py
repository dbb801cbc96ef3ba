from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from sklearn.tree import DecisionTreeRegressor

from puprior.base.association import auc_pu
from puprior.base.sampling import draw_bags
from puprior.baselines.transforms.bagged_trees import bin_features, tree_scores
from puprior.baselines.transforms.holdout import draw_pool
from tests.samples import gaussians


def best_trees_can_predict(codes, counts, labeled, point):
    """The values at ``point`` of greedy trees, over every way to break ties, by brute force."""
    n, p = int(counts.sum()), int(counts @ labeled)
    cuts = []
    for feature, column in enumerate(codes.T):
        for code in range(column.max()):
            left = column <= code
            n_left, p_left = int(counts @ left), int(counts @ (left & labeled))
            if 0 < p < n and 0 < n_left < n:
                purity = Fraction(p_left**2, n_left) + Fraction((p - p_left) ** 2, n - n_left)
                cuts.append((purity, left == (point[feature] <= code)))
    if not cuts:
        return {p / n}
    best = max(purity for purity, _ in cuts)
    children = {tuple(counts * side) for purity, side in cuts if purity == best}
    return set().union(
        *(best_trees_can_predict(codes, np.array(c), labeled, point) for c in children)
    )


@given(st.integers(0, 2**32 - 1), st.integers(1, 3), st.integers(2, 5))
def test_a_tree_is_one_that_brute_force_could_grow(seed, d, levels):
    rng = np.random.default_rng(seed)
    X, labeled = rng.integers(levels, size=(40, d)), rng.random(40) < 0.4
    bags = draw_bags(40, 2, np.random.default_rng(seed))
    pool = draw_pool(labeled, 40, rng)
    scores = tree_scores(X, pool, 2, np.random.default_rng(seed), n_jobs=1)
    # A row that is in one bag gets the prediction of the other bag's tree alone.
    for own, other in bags.astype(int), bags[::-1].astype(int):
        for row in np.flatnonzero(own)[:4]:
            assert scores[row] in best_trees_can_predict(X, other, labeled, X[row])


def test_scores_agree_with_scikit_learn_on_the_same_bags():
    X, s, _ = gaussians(n_labeled=200, n_unlabeled=400, d=3, shift=1)
    pool = draw_pool(s == 1, len(s), np.random.default_rng(0))
    scores = tree_scores(X, pool, 200, np.random.default_rng(0), n_jobs=1)
    bags = draw_bags(len(s), 200, np.random.default_rng(0))
    trees = [DecisionTreeRegressor(random_state=0).fit(X, s, sample_weight=bag) for bag in bags]
    expected = np.average([tree.predict(X) for tree in trees], axis=0, weights=bags == 0)
    # They differ through bins and ties.
    assert np.abs(scores - expected).mean() < 0.05
    assert scores.mean() == pytest.approx(expected.mean(), abs=0.005)


def test_ties_between_features_are_broken_evenly():
    # Both features separate the labeled rows from the others, and they disagree about the last.
    X = np.repeat([[0, 0], [1, 1], [0, 1]], [30, 30, 1], axis=0)
    rng = np.random.default_rng(0)
    scores = tree_scores(X, draw_pool(X[:, 0] == 1, len(X), rng), 3000, rng, n_jobs=1)
    assert scores[-1] == pytest.approx(0.5, abs=0.05)


def test_bins_keep_order_and_few_values_and_are_not_wasted_on_a_common_value():
    rng = np.random.default_rng(0)
    spiky = np.where(rng.random(5000) < 0.9, 0, rng.normal(size=5000))
    X = np.column_stack([rng.integers(7, size=5000), rng.lognormal(size=5000), spiky])
    codes, starts = bin_features(X, np.arange(5000))
    assert_array_equal(codes[:, 0], X[:, 0])
    assert_array_equal(np.diff(starts), codes.max(axis=0).astype(int) + 1)
    for feature in (1, 2):
        assert (np.diff(codes[X[:, feature].argsort(), feature].astype(int)) >= 0).all()
        assert len(np.unique(codes[:, feature])) > 240
    assert np.ptp(np.bincount(codes[:, 1])) <= 1


def test_tallies_hold_the_largest_pool_and_refuse_a_larger_one():
    rng = np.random.default_rng(0)
    X = rng.integers(10, size=(70_000, 1)).astype(float)
    labeled = X[:, 0] > 0
    scores = tree_scores(X, draw_pool(labeled, 2**16 - 1, rng), 2, rng, n_jobs=1)
    assert auc_pu(scores, labeled) == 1
    with pytest.raises(ValueError, match="at most 65,535"):
        tree_scores(X, draw_pool(labeled, 70_000, rng), 2, rng, n_jobs=1)
