import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from puprior.base.association import auc_pu
from puprior.baselines.transforms.selection import RankedScores, select

LABELED = np.arange(400) < 100


def noisy(shift, seed):
    return np.random.default_rng(seed).normal(size=len(LABELED)) + shift * LABELED


@given(st.integers(0, 2**32 - 1))
def test_wins_give_the_auc_of_the_resampled_rows(seed):
    rng = np.random.default_rng(seed)
    scores, labeled = rng.integers(5, size=30), np.arange(30) % 3 == 0
    counts = rng.integers(4, size=30) + (np.arange(30) < 2)
    wins = RankedScores(scores, labeled).wins(counts[labeled], counts[~labeled])
    pairs = counts[labeled].sum() * counts[~labeled].sum()
    expected = roc_auc_score(labeled.repeat(counts), scores.repeat(counts))
    assert wins / (2 * pairs) == pytest.approx(expected)


def test_a_clear_gain_wins_and_becomes_the_one_to_beat():
    scores = {"trees": noisy(1, 0), "net_5": noisy(3, 1), "svm_linear": noisy(0, 2)}
    assert select(scores, LABELED) == "net_5"


def test_a_tie_goes_to_the_simpler_transform_whatever_the_order_given():
    assert select({"trees": noisy(1, 0), "net_1": noisy(1, 0)}, LABELED) == "net_1"


def test_a_small_gain_counts_only_if_it_is_consistent_row_by_row():
    simple = noisy(1, 0)
    paired, unrelated = simple + 0.05 * LABELED, noisy(1.45, 3)
    assert auc_pu(unrelated, LABELED) > auc_pu(paired, LABELED)
    assert select({"net_1": simple, "trees": paired}, LABELED) == "trees"
    assert select({"net_1": simple, "trees": unrelated}, LABELED) == "net_1"


def test_equally_good_transforms_switch_about_one_time_in_twenty():
    switches = sum(
        select({"net_1": noisy(1, i), "trees": noisy(1, i + 1000)}, LABELED, resamples=200)
        == "trees"
        for i in range(400)
    )
    assert 8 <= switches <= 34  # Holds 99.7 % of Binomial(400, 0.05).
