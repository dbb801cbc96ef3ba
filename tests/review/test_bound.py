"""The bound of a review, against closed forms and simulated reviewers."""

from itertools import permutations

import numpy as np
import pytest
from pytest import approx
from scipy.stats import binom

from puprior.data.ledger import Draws, Ledger, Pile, Round
from puprior.data.object import Data
from puprior.review.answers import settled_outcomes
from puprior.review.audit import draw_round
from puprior.review.bound import REVIEW_SAFE
from puprior.review.course import Course
from puprior.review.rounds import Review

MIXED = Course(picks=5, bet=0.6, checks=0)


def review_of(data, ledger, level=0.9, course=None):
    review = Review(data, ledger, settled_outcomes(data, ledger), level)
    if course:
        vars(review)["course"] = lambda _: course
    return review


def drawn(rows, outcomes, population, bet):
    turns = np.arange(len(rows)) + 1
    draws = Draws(turns, population + 1 - turns, len(rows), bet, None)
    return Round(np.array(rows), np.array(outcomes, float), None, draws, 1, len(rows))


def test_the_bet_is_fair_at_the_true_total_and_wins_against_a_higher_one():
    y, data = np.array([1, 1, 0, 0, 0, 0, 1]), Data(None, np.arange(7) == 6)
    wealths = []
    for rows in permutations(range(6), 3):
        evidence = review_of(data, Ledger((drawn(rows, y[[*rows]], 6, 0.6),))).evidence
        wealths.append([evidence.log_wealth(total) for total in (2, 4)])
    at_truth, above = np.exp(wealths).mean(axis=0)
    assert at_truth == approx(1)
    assert (np.diff(above) > 0).all()


def test_draws_without_a_hit_give_the_closed_form():
    ledger = Ledger((drawn(range(300), np.zeros(300), 1000, 0.9),))
    most = review_of(Data(None, np.arange(1001) == 1000), ledger).at_most_left
    left = np.arange(1000, 700, -1)
    wealth = [
        REVIEW_SAFE + (1 - REVIEW_SAFE) / np.prod(1 - 0.9 * m / left) for m in (most, most + 1)
    ]
    assert wealth[0] < 10 <= wealth[1]
    # Even the best test for one look keeps every m with 0.7 ** m above the risk.
    assert 6 <= most <= 7


def test_picked_rows_earn_no_evidence():
    data = Data(None, np.arange(500) == 499)
    review = review_of(data, Ledger.of(np.where(np.arange(500) < 400, 0, np.nan)))
    assert review.at_most_left == 99


def careful(y, rng):
    return y, []


def skips_half_the_positives(y, rng):
    return np.where((y == 1) & (rng.random(len(y)) < 0.5), np.nan, y), []


def unsure_of_positives(y, rng):
    return np.where(y == 1, np.nan, y), np.flatnonzero(y)


def stops_at_a_positive(y, rng):
    return np.where(y.cumsum() > 1, np.nan, y), []


def failures(reviewer, change=None, course=MIXED, n_reviews=150, level=0.7):
    """The share of reviews in which the bound is ever too low. Half the positives rank anywhere."""
    failed = 0
    for seed in range(n_reviews):
        rng = np.random.default_rng(seed)
        y = np.r_[np.ones(5), rng.random(395) < 0.05]
        scores = rng.normal(size=400) + 4 * y * (rng.random(400) < 0.5)
        data, ledger = Data(None, np.arange(400) < 5), Ledger()
        for number in range(6):
            chosen = review_of(data, ledger, level, course).next_round(scores, 40, 0.8, rng)
            outcomes, unsure = reviewer(y[chosen.rows], rng)
            ledger = ledger.appended(chosen._replace(outcomes=outcomes, unsure=chosen.rows[unsure]))
            if change and number == 2:
                data, ledger, y, scores = change(data, ledger, y, scores, rng)
            review = review_of(data, ledger, level)
            if review.at_most_left < y[review.open].sum():
                failed += 1
                break
    return failed / n_reviews


def test_the_bound_holds_at_every_look_and_is_not_idle():
    assert 0.1 < failures(careful) <= 0.3


def test_the_bound_holds_on_the_reviews_own_course():
    assert failures(careful, course=None, n_reviews=40) <= 0.3


@pytest.mark.parametrize(
    "reviewer", [skips_half_the_positives, unsure_of_positives, stops_at_a_positive]
)
def test_the_bound_holds_for_reviewers_who_avoid_positives(reviewer):
    assert failures(reviewer, n_reviews=60) <= 0.3


def test_the_simulation_sees_a_reviewer_who_breaks_the_bound():
    assert failures(lambda y, rng: (y * (rng.random(len(y)) < 0.1), []), n_reviews=40) > 0.5


def positives_are_added(data, ledger, y, scores, rng):
    labeled = np.r_[data.labeled, np.zeros(30, bool)]
    return Data(None, labeled), ledger, np.r_[y, np.ones(30)], np.r_[scores, np.full(30, -9)]


def finds_become_known(data, ledger, y, scores, rng):
    return Data(None, data.labeled | (ledger.outcomes(400) == 1)), ledger, y, scores


def negatives_are_checked_later(data, ledger, y, scores, rng):
    own = Ledger.of(np.where((y == 0) & (rng.random(400) < 0.3), 0, np.nan))
    return data, own.appended(*ledger.rounds), y, scores


def lines_of_positives_are_lost(data, ledger, y, scores, rng):
    def shortened(each):
        kept, draws = each.outcomes == 0, each.draws
        draws = draws._replace(turns=draws.turns[kept], populations=draws.populations[kept])
        return each._replace(rows=each.rows[kept], outcomes=each.outcomes[kept], draws=draws)

    return data, Ledger((*map(shortened, ledger.rounds),)), y, scores


def an_audit_comes_between(data, ledger, y, scores, rng):
    review = review_of(data, ledger)
    ranked = np.flatnonzero(review.open)[np.argsort(-scores[review.open])]
    audit = draw_round(ranked, 70, review.found, rng)
    audit = audit._replace(outcomes=y[audit.rows], number=4, pile=Pile.of(data.labeled))
    return data, ledger.appended(audit), y, scores


@pytest.mark.parametrize(
    "change",
    [
        positives_are_added,
        finds_become_known,
        negatives_are_checked_later,
        lines_of_positives_are_lost,
        an_audit_comes_between,
    ],
)
def test_the_bound_holds_when_things_change_halfway(change):
    assert failures(careful, change) <= binom.ppf(0.99, 150, 0.3) / 150


def test_finds_that_become_known_leave_the_bound_as_it_was():
    y = np.arange(1000) % 100 == 0
    each = drawn(range(1, 401), y[1:401], 999, 0.6)._replace(pile=Pile(1000, 1))
    before, after = (
        review_of(Data(None, y & (np.arange(1000) <= last)), Ledger((each,))) for last in (0, 400)
    )
    assert (before.found, after.found) == (4, 0)
    assert before.at_most_left == after.at_most_left < 20


def test_a_drawn_row_takes_its_duplicates_out_of_the_pool():
    X = np.random.default_rng(0).normal(size=(40, 3)).repeat([1, 3] * 20, axis=0)
    data = Data(X, np.arange(80) == 0)
    review = review_of(data, Ledger(), course=Course(4, 0.5, 0))
    chosen = review.next_round(X[:, 0], 30, 0.9, np.random.default_rng(0))
    assert len(np.unique(X[chosen.rows], axis=0)) == 30
    left = {*range(1, 80)}
    for at in np.argsort(chosen.draws.turns, kind="stable"):
        population = chosen.draws.populations[at]
        assert population == (len(left) if chosen.draws.turns[at] else 0)
        left -= {*np.flatnonzero(X[:, 0] == X[chosen.rows[at], 0])}
