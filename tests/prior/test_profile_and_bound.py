from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import hypergeom

from puprior.prior.auto.bound import DEPTHS, at_least, upper_bound
from puprior.prior.auto.profile import network_inputs, rank_profile, unlabeled_above


def tied_scores(most):
    return st.lists(st.integers(0, 3), min_size=1, max_size=most).map(lambda v: np.array(v, float))


@given(tied_scores(3), tied_scores(3))
def test_ties_count_as_the_mean_over_every_way_to_break_them(positives, unlabeled):
    scores = np.r_[positives, unlabeled]
    counts = []
    for order in permutations(range(len(scores))):
        is_unlabeled = np.lexsort((order, -scores)) >= len(positives)
        counts.append(is_unlabeled.cumsum()[~is_unlabeled])
    found = unlabeled_above(positives, unlabeled, 1 + np.arange(len(positives)))
    assert found == pytest.approx(np.mean(counts, axis=0))


@given(tied_scores(40), tied_scores(40))
def test_network_inputs_are_finite_for_any_scores(positives, unlabeled):
    assert np.isfinite(network_inputs(rank_profile(positives, unlabeled)[None])).all()


def test_profile_of_disjoint_classes_is_alpha_at_every_depth():
    positives = np.arange(1, 1000) / 1000
    unlabeled = np.r_[(np.arange(3000) + 0.5) / 3000, np.full(7000, -1)]
    profile = rank_profile(positives, unlabeled)
    assert profile[:-2] == pytest.approx(0.3, abs=1e-3)
    assert list(profile[-2:]) == [999, 10_000]


@given(tied_scores(4), tied_scores(7), st.sampled_from([0.3, 0.62, 0.91]))
def test_bound_is_the_largest_count_that_enumeration_cannot_rule_out(positives, unlabeled, level):
    n = len(positives)
    ranks = np.unique(np.ceil(DEPTHS * n).astype(int))
    ahead = [(unlabeled >= np.sort(positives)[-k]).sum() for k in ranks]

    def least_chance(hidden):
        places = np.array(list(combinations(range(n + hidden), n)))
        return (places[:, ranks - 1] - (ranks - 1) <= ahead).mean(axis=0).min()

    risk = (1 - level) / len(ranks)
    plausible = [m for m in range(len(unlabeled) + 1) if least_chance(m) > risk]
    assert upper_bound(positives, unlabeled, level) == max(plausible) / len(unlabeled)


def test_bound_holds_at_its_level_where_it_is_tightest():
    rng = np.random.default_rng(0)
    bounds = np.array(
        [
            upper_bound(rng.random(60), np.r_[rng.random(90), -np.ones(210)], level=0.8)
            for _ in range(200)
        ]
    )
    assert (bounds >= 0.3).mean() >= 0.8
    assert bounds.mean() < 0.33


@given(st.integers(1, 10**5), st.integers(0, 10**6), st.floats(0, 1), st.floats(-3, 3))
def test_the_hypergeometric_tail_is_scipys(marked, others, share, away):
    drawn = round(share * (marked + others))
    law = hypergeom(marked + others, marked, drawn)
    k = round(drawn * marked / (marked + others) + away * np.sqrt(min(marked, others)) / 4)
    found = at_least(np.array([k]), marked, others, np.array([drawn]))
    assert found == pytest.approx([law.sf(k - 1)], abs=1e-7)
