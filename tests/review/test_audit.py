import itertools
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import binom, binomtest

from puprior import EstimateWarning, InputError, estimate_prior_from_scores
from puprior.data.ledger import Ledger, Round, Strata
from puprior.review.audit import Proportion, audited_share, draw_round


@given(st.integers(2, 60), st.data())
def test_the_strata_hold_every_row_once_and_each_gives_one(n, data):
    size, ranked = data.draw(st.integers(2, n)), np.arange(n) + 100
    drawn = draw_round(ranked, size, 0, np.random.default_rng(0))
    strata = [ranked[a : a + b] for a, b in zip(*drawn.strata[:2], strict=True)]
    assert len(strata) == size
    assert sorted(np.concatenate(strata)) == list(ranked)
    assert all(row in stratum for row, stratum in zip(drawn.rows, strata, strict=True))


@given(st.lists(st.booleans(), min_size=12, max_size=12), st.integers(2, 5))
def test_the_mean_over_every_possible_draw_is_the_truth(truth, size):
    y = np.array(truth, float)
    drawn = draw_round(np.arange(12), size, 0, np.random.default_rng(0))
    strata = [range(a, a + b) for a, b in zip(*drawn.strata[:2], strict=True)]
    shares = [
        audited_share(Ledger((drawn._replace(rows=np.array(rows)),)), y, 12).alpha
        for rows in itertools.product(*strata)
    ]
    assert np.mean(shares) == approx(y.mean())


@pytest.mark.parametrize("truth", ["as promised", "reversed", "flat", "rare"])
def test_the_interval_covers_whatever_the_scores_promise(truth):
    rng, promised = np.random.default_rng(0), np.linspace(1, 0, 4000) ** 3
    chances = {"as promised": promised, "reversed": promised[::-1], "flat": 0.3, "rare": 0.01}
    y = (rng.random(4000) < chances[truth]) * 1.0
    rounds = (draw_round(np.arange(4000), 100, 0, rng) for _ in range(400))
    low, high = np.array(
        [audited_share(Ledger((each,)), y, 4000).interval(0.9) for each in rounds]
    ).T
    assert np.mean((low <= y.mean()) & (y.mean() <= high)) >= 0.87


def audits(y, size, draws=500, filled=1.0, edges=None):
    """Audits of the ranking ``y``."""
    rng, rows = np.random.default_rng(0), np.arange(len(y))
    for _ in range(draws):
        if edges is None:
            drawn = draw_round(rows, size, 0, rng)
        else:
            strata = Strata(edges[:-1], np.diff(edges), len(y), 0)
            drawn = Round(rng.integers(edges[:-1], edges[1:]), np.full(size, np.nan), strata)
        outcomes = np.full(len(y), np.nan)
        done = rng.permutation(drawn.rows)[: int(filled * size)]
        outcomes[done] = y[done]
        yield audited_share(Ledger((drawn,)), outcomes, len(y))


def assert_they_hold(shares, truth):
    low, high, bound = np.array([(*each.interval(0.9), each.bound(0.9)) for each in shares]).T
    assert np.mean((low <= truth) & (truth <= high)) >= 0.88
    assert np.mean(truth <= bound) >= 0.88


def misplaced(top, start, stop, count):
    """4,000 rows, the ``top`` ones positive, with ``count`` of a stretch in the other class."""
    y = np.arange(4000) < top
    y[np.linspace(start, stop - 1, count).astype(int)] ^= True
    return y * 1.0


@pytest.mark.parametrize("count", [40, 80, 120, 200])
@pytest.mark.parametrize(
    ("top", "start", "stop"),
    [(400, 400, 4000), (400, 2000, 2800), (3600, 0, 3600)],
    ids=["positives at the foot", "positives in a band", "negatives at the top"],
)
def test_it_holds_with_a_few_rows_among_the_other_class(top, start, stop, count):
    y = misplaced(top, start, stop, count)
    assert_they_hold(audits(y, 100), y.mean())


@pytest.mark.parametrize("count", [80, 160, 240])
def test_a_stored_sheet_with_wide_strata_at_the_foot_holds(count):
    y, edges = misplaced(400, 400, 4000, count), np.r_[0:400:8, 400:4001:72]
    assert_they_hold(audits(y, 100, edges=edges), y.mean())


@pytest.mark.parametrize("count", [80, 160, 240])
def test_a_sheet_filled_halfway_holds(count):
    y = misplaced(400, 400, 4000, count)
    assert_they_hold(audits(y, 100, filled=0.5), y.mean())


def test_a_stored_sheet_with_three_outcomes_holds_though_all_may_be_from_the_top():
    y, edges = misplaced(400, 400, 4000, 0), np.r_[0:400:20, 400:4001:360]
    assert_they_hold(audits(y, 30, filled=0.1, edges=edges), y.mean())


def test_it_holds_where_the_classes_alternate_in_a_small_pile():
    assert_they_hold(audits(np.arange(300) % 2.0, 150), 0.5)


def test_the_bound_after_no_hit_is_that_of_a_simple_sample():
    (share,) = audits(np.zeros(100_000), 100, draws=1)
    assert share.bound(0.9) == approx(1 - 0.1 ** (1 / 100), rel=1e-3)


@pytest.mark.parametrize("alpha", [1, 1 - 1e-16])
def test_the_bound_is_one_if_every_check_is_a_hit(alpha):
    assert Proportion(alpha, 0, 0.5).bound(0.9) == approx(1)


@pytest.mark.parametrize("alpha", [0.005, 0.02, 0.1, 0.5, 0.8])
def test_even_useless_scores_leave_it_no_wider_than_a_simple_sample(alpha):
    y = 1.0 * (np.random.default_rng(1).permutation(4000) < alpha * 4000)
    width = np.mean([np.ptp(each.interval(0.9)) for each in audits(y, 100)])
    exact = [np.ptp(binomtest(hits, 100).proportion_ci(0.9)) for hits in range(101)]
    assert width <= binom.pmf(range(101), 100, alpha) @ exact


def test_the_answer_allows_for_positives_that_no_draw_hit(scored):
    est = scored(shift=8)[0]
    plan = est.plan_audit(100)
    audited = plan.estimate(est.probabilities[plan.rows] > 0.5)
    # So many positives, among the other rows, escape 100 draws more than one time in ten.
    assert audited.alpha + 0.022 < audited.upper_bound < audited.interval[1]
    assert audited.by(np.zeros(3500)).upper.item() > audited.alpha + 0.02


def test_good_scores_make_it_narrower_than_a_simple_sample(scored):
    est, _, y = scored()
    plans = [est.plan_audit(100, seed) for seed in range(8)]
    width = np.mean([np.ptp(plan.estimate(y[plan.rows]).interval) for plan in plans])
    assert width < 0.65 * np.ptp(binomtest(25, 100).proportion_ci(0.9))
    assert width == approx(plans[0].width, rel=0.25)


def test_an_audit_overrules_labels_that_miss_a_kind_of_positive():
    rng = np.random.default_rng(0)
    kind = rng.choice(3, 5000, p=[0.55, 0.15, 0.3])  # negative, obvious, and never labeled
    scores, y = rng.normal(size=5000) + 5 * (kind == 1), kind > 0
    s = (kind == 1) & (rng.random(5000) < 0.5)
    first = estimate_prior_from_scores(scores, s)
    plan = first.plan_audit(300)
    est = plan.estimate(y[plan.rows])

    assert first.upper_bound < 0.15
    assert est.interval[0] < y[~s].mean() < est.interval[1]
    assert est.audit.contradicted
    assert (est.audit.first_alpha, est.audit.first_interval) == (first.alpha, first.interval)
    assert "which the audit contradicts" in str(est)
    assert est.probabilities[~s].mean() == approx(est.alpha, abs=1e-3)
    assert est.probabilities[~s & (kind != 1)].mean() == approx(0.3 / 0.85, abs=0.07)
    assert json.loads(json.dumps(est.to_dict()))["audit"]["n_checked"] == 300


def test_a_plan_is_shuffled_repeatable_and_leaves_out_known_rows(scored):
    est, s, y = scored()
    rows = est.plan_audit(100, 1).rows
    assert len(set(rows)) == 100
    assert not s[rows].any()
    assert abs(np.corrcoef(est.scores[rows], np.arange(100))[0, 1]) < 0.3
    assert list(est.plan_audit(100, 1).rows) == list(rows) != list(est.plan_audit(100, 2).rows)
    assert not est.plan_audit(100, 1).estimate(y[rows]).audit.contradicted


def test_a_second_round_extends_the_first(scored):
    est, _, y = scored(shift=1.5)
    first = est.plan_audit(100)
    once = first.estimate(y[first.rows])
    second = once.plan_audit(300)
    twice = second.estimate(y[second.rows])
    assert not set(first.rows) & set(second.rows)
    assert (twice.audit.n_checked, twice.audit.first_alpha) == (400, est.alpha)
    assert twice.n_found == y[first.rows].sum() + y[second.rows].sum()
    assert np.ptp(twice.interval) < 0.65 * np.ptp(once.interval)
    assert np.ptp(twice.interval) == approx(second.width, rel=0.25)
    assert twice.alpha == approx(0.25, abs=0.05)


def test_a_wanted_width_gets_the_fewest_checks_that_reach_it(scored):
    est = scored()[0]
    plan = est.plan_audit(width=0.04)
    assert plan.width <= 0.04 < est.plan_audit(len(plan.rows) - 1).width


def test_checking_every_row_leaves_no_doubt(scored):
    est, _, y = scored(n_unlabeled=80)
    plan = est.plan_audit(1000)
    done = plan.estimate(y[plan.rows])
    assert (done.alpha, *done.interval) == approx((0.25, 0.25, 0.25))
    assert len(done.select(0.5)) == len(done.finds()) == 0
    with pytest.raises(InputError, match="nothing to audit"):
        done.plan_audit()


def test_a_half_filled_audit_warns_and_is_wider(scored):
    est, _, y = scored()
    plan = est.plan_audit(200)
    with pytest.warns(EstimateWarning, match="100 rows of the audit have no outcome"):
        half = plan.estimate(np.where(np.arange(200) < 100, y[plan.rows], np.nan))
    assert half.audit.n_checked == 100
    assert half.interval[0] < 0.25 < half.interval[1]
    assert np.ptp(half.interval) > np.ptp(plan.estimate(y[plan.rows]).interval)


@pytest.mark.parametrize(
    ("outcomes", "message"),
    [([1, 0], "one for each"), ([np.nan] * 10, "no outcome yet"), ([0.5] * 10, "is no outcome")],
)
def test_unusable_outcomes_are_refused(scored, outcomes, message):
    with pytest.raises(InputError, match=message):
        scored()[0].plan_audit(10).estimate(outcomes)
