"""The default range against labelings whose truth is known by construction."""

import numpy as np
import pytest
from scipy.stats import norm

from puprior import InputError, estimate_prior, estimate_prior_from_scores, metrics
from puprior.prior.allowance import STRENGTH, most_hidden_per_known
from tests.samples import gaussians

pytestmark = pytest.mark.filterwarnings("ignore::puprior.EstimateWarning")


def scored(rates, shift=4.0, share=0.3, n=8000, seed=0):
    """Scores, s and y. ``rates`` leads from a positive's rank among them to its chance."""
    rng = np.random.default_rng(seed)
    y, noise = rng.random(n) < share, rng.normal(size=n)
    return noise + shift * y, y & (rng.random(n) < rates(norm.cdf(noise))), y


def test_the_most_hidden_positives_follow_from_a_twelfth_of_the_rate():
    for rate in 0.9, 0.5, 0.02:
        rare = rate / STRENGTH
        assert most_hidden_per_known((1 - rate) / rate) == pytest.approx((1 - rare) / rare)


@pytest.mark.parametrize(
    "rates",
    [
        lambda rank: 0.6 * 12 ** (rank - 1),
        lambda rank: np.where(rank > 0.7, 0.6, 0.1),
        lambda rank: np.where(rank > 0.2, 0.6, 0.05),
    ],
)
def test_every_range_holds_under_a_strong_bias_that_the_narrow_one_misses(rates):
    scores, s, y = scored(rates, shift=3.0)
    est, truth = estimate_prior_from_scores(scores, s), y[~s].mean()
    assert est.interval[0] <= truth <= est.interval[1] <= est.upper_bound < 0.8
    assert truth > est.interval_if_random[1]
    finds = est.finds([3000]).iloc[0]
    assert finds.lower <= y[est.forecast.to_check[:3000]].sum() <= finds.upper
    middle = (scores > 1) & (scores < 3)
    segment = est.by(middle).loc[True]
    assert segment.lower <= y[middle & ~s].mean() <= segment.upper

    ends = metrics.intervals(s, scores, est.alpha, prior_interval=est.interval, threshold=2.5)
    assert ends["recall"][0] <= (scores[y & ~s] >= 2.5).mean() <= ends["recall"][1]


def test_at_the_very_limit_of_the_assumption_only_the_bound_holds():
    ratios = []
    for seed in range(10):
        scores, s, y = scored(lambda rank: np.where(rank > 0.7, 0.6, 0.05), shift=3.0, seed=seed)
        est = estimate_prior_from_scores(scores, s)
        ratios.append(np.array([est.interval[1], est.upper_bound]) / y[~s].mean())
    end, bound = np.mean(ratios, axis=0)
    assert 0.8 < end < 1 < bound < 1.2


def test_vouching_gives_the_narrow_interval_that_the_default_shows():
    X, s, _ = gaussians(shift=2.0)
    default, vouched = estimate_prior(X, s), estimate_prior(X, s, random_labels=True)
    assert default.interval_if_random == vouched.interval == vouched.interval_if_random
    assert default.alpha == vouched.alpha
    assert default.interval[1] > vouched.interval[1]
    with pytest.raises(InputError, match="random_labels"):
        estimate_prior(X, s, random_labels="no")


@pytest.mark.parametrize(("shift", "is_earned"), [(0.5, False), (1.0, False), (4.0, True)])
def test_only_a_ranking_that_separates_earns_a_lower_end(shift, is_earned):
    scores, s, y = scored(lambda _: 0.3, shift, share=0.1)
    est = estimate_prior_from_scores(scores, s)
    low, high = est.interval
    assert (0 < low == est.interval_if_random[0]) if is_earned else (low == 0)
    assert low <= y[~s].mean() <= high


def test_a_level_top_that_is_mostly_negative_earns_no_lower_end():
    # One flag is all that is known, and a tenth of the flagged rows are positive.
    rng = np.random.default_rng(0)
    flagged = rng.random(20_000) < 0.3
    y = flagged & (rng.random(len(flagged)) < 0.1)
    s = y & (rng.random(len(y)) < 0.3)
    est = estimate_prior_from_scores(flagged + rng.normal(0, 0.01, len(y)), s)
    assert est.interval[0] <= y[~s].mean() < est.interval_if_random[0]


def test_sides_that_are_wholly_unlike_leave_the_share_open_unless_vouched_for():
    X, s, _ = gaussians(alpha=0.3)
    X[s == 1] += 8  # as from another instrument
    assert estimate_prior(X, s).interval == (0, 1)
    assert estimate_prior(X, s, random_labels=True).interval[1] < 0.02


def test_checks_of_the_top_narrow_nothing_further_down():
    scores, s, y = scored(lambda rank: np.where(rank > 0.7, 0.9, 0.12), shift=2.5)
    first = estimate_prior_from_scores(scores, s)
    checked = np.full(len(y), np.nan)
    top = first.forecast.to_check[:100]
    checked[top] = y[top]
    second = estimate_prior_from_scores(scores, s, checked=checked)
    assert second.interval[0] <= y[~s].mean() <= second.interval[1]
    assert second.interval[1] > first.interval[1] - 100 / (~s).sum() - 1e-9
