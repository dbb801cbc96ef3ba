"""Checks reach the share through the ledger, however they came about."""

import json

import numpy as np
import pytest

import puprior
from puprior.data.ledger import Ledger, Round
from puprior.pipeline import assess
from tests.samples import gaussians

X, S, Y = gaussians(d=1, shift=3)


def test_answers_that_disagree_leave_a_row_undecided_and_a_blank_does_not():
    first = Ledger.of(np.array([1, 0, 1, np.nan]))
    both = first.appended(Round(np.array([0, 1, 3]), np.array([0, np.nan, np.nan])))
    np.testing.assert_array_equal(both.outcomes(4), [np.nan, 0, 1, np.nan])
    np.testing.assert_array_equal(first.outcomes(4), [1, 0, 1, np.nan])


def test_the_share_follows_from_the_ledger_alone_and_earlier_estimates_stay_as_they_were():
    checked = np.where((S == 0) & (X[:, 0] > 4), Y, np.nan)
    steps = [puprior.estimate_prior_from_scores(X, S, checked=checked)]
    before = steps[0].to_dict()
    for _ in range(2):
        plan = steps[-1].plan_audit(40)
        steps.append(plan.estimate(Y[plan.rows]))
    assert steps[0].to_dict() == before
    assert [each.share.rests_on for each in steps] == ["checks", "sample", "sample"]

    last = steps[-1]
    at_once = assess(last.data, last.ledger, last.ranked, last.settings)
    assert (at_once.share.interval, at_once.share.audit) == (last.interval, last.audit)
    np.testing.assert_array_equal(at_once.row_probabilities, last.probabilities)


def test_a_doubt_has_a_code_and_its_facts():
    few = np.flatnonzero((S == 0) | (np.cumsum(S) <= 12))
    with pytest.warns(puprior.EstimateWarning, match="Too few labeled"):
        est = puprior.estimate_prior_from_scores(X[few], S[few])
    assert json.loads(json.dumps(est.to_dict()))["doubts"] == [{"code": "few_labeled", "count": 12}]
