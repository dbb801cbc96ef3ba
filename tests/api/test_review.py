"""A review from Python."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import sparse

import puprior
from puprior.example import past_payments, payments
from puprior.inputs import Inputs, read_data
from tests.samples import gaussians

pytestmark = pytest.mark.filterwarnings("ignore::puprior.EstimateWarning")

X, S, Y = gaussians(alpha=0.1, n_labeled=60, n_unlabeled=1000, shift=2.5)


@pytest.fixture(scope="module")
def first():
    return puprior.estimate_prior(X, S)


def reviewed(est, y, size=100, recall=0.9, most_rounds=30):
    steps = [est]
    while not steps[-1].progress.done and len(steps) <= most_rounds:
        plan = steps[-1].plan_review(size, recall)
        steps.append(plan.estimate(y[plan.rows]))
    return steps


def test_a_review_stops_with_a_proof_before_the_end(first):
    steps = reviewed(first, Y)
    last, progress = steps[-1], steps[-1].progress
    assert progress.done and progress.n_checked <= 500
    assert 100 - progress.found <= progress.at_most_left
    in_hand = 60 + progress.found
    assert progress.recall_at_least == in_hand / (in_hand + progress.at_most_left) >= 0.9
    assert last.interval == approx(
        [progress.found / 1000, (progress.found + progress.at_most_left) / 1000]
    )
    assert last.to_dict()["rests_on"] == "review"
    assert last.probabilities[S == 0].mean() == approx(last.alpha)
    assert steps[2].progress.checks_needed == approx(progress.n_checked - 200, abs=200)
    assert last.review.history()[-1].tolist() == [
        progress.n_checked,
        progress.found,
        progress.at_most_left,
    ]


def test_without_a_recall_all_rows_are_picked_and_the_last_ends_the_review(first):
    steps = reviewed(first, Y, 400, None)
    assert [each.progress.at_most_left for each in steps] == [1000, 600, 200, 0]
    assert steps[1].progress.found >= 97
    assert steps[-1].interval == (0.1, 0.1)
    with pytest.raises(puprior.InputError, match="nothing to review"):
        steps[-1].plan_review()


def test_no_row_is_drawn_while_the_picks_are_rich():
    rows, s, y = gaussians(alpha=0.3, n_labeled=100, n_unlabeled=200)
    steps = reviewed(puprior.estimate_prior_from_scores(rows.sum(axis=1), s), y, 40)
    assert steps[2].progress.found == 60


def test_blank_rows_come_first_next_time_and_unsure_ones_wait(first):
    plan = first.plan_review(40)
    answers = [*Y[plan.rows[:20]], *["unsure"] * 5, *[np.nan] * 15]
    est = plan.estimate(answers)
    assert (est.progress.n_checked, est.progress.n_undecided) == (20, 20)
    following = est.plan_review(40).rows
    assert set(following[:15]) == set(plan.rows[25:])
    assert not set(following) & set(plan.rows[:25])


def test_a_review_ends_although_some_rows_stay_unsure(first):
    answers = np.where(np.arange(len(Y)) % 10 == 0, "unsure", Y.astype(str))
    progress = reviewed(first, answers, 300)[-1].progress
    assert progress.done and progress.recall_at_least < 0.9
    assert Y[::10][S[::10] == 0].sum() <= progress.at_most_left
    assert progress.n_undecided == (S[::10] == 0).sum()


def test_outcomes_with_the_rows_names_are_matched_by_them(first):
    plan = first.plan_review(30)
    named = pd.Series(Y).iloc[np.sort(plan.rows)]
    np.testing.assert_array_equal(plan.estimate(named).outcomes[plan.rows], Y[plan.rows])


def two_kinds():
    """Known positives are all of one kind. The other kind lies elsewhere."""
    rng = np.random.default_rng(0)
    kind = rng.choice(3, 3000, p=[0.85, 0.05, 0.1])
    rows = rng.normal(size=(3000, 4)) + np.array([[0, 0, 0, 0], [4, 0, 0, 0], [0, 4, 0, 0]])[kind]
    s = (kind == 1) & (rng.random(3000) < 0.6)
    checked = np.where(~s & (np.arange(3000) < 400), kind > 0, np.nan)
    return rows, s, kind, checked


def test_checks_change_the_order_but_not_the_scores():
    rows, s, kind, checked = two_kinds()
    before, after = (puprior.estimate_prior(rows, s, checked=c) for c in (None, checked))
    tops = [est.ranking().query("not labeled").index[:250] for est in (before, after)]
    assert (kind[tops[0]] > 0).mean() < 0.4 < 0.7 < (kind[tops[1]] > 0).mean()
    np.testing.assert_array_equal(before.scores, after.scores)
    assert before.interval[1] < (kind[~s] > 0).mean() < after.interval[1]


@pytest.mark.parametrize(
    "family", [puprior.PosteriorClassifier, puprior.PUExtraTrees, puprior.PUNetwork]
)
def test_saved_models_learn_from_the_checks(family, tmp_path):
    rows, s, kind, checked = two_kinds()
    assert family(prior=0.127).fit(rows, s).predict(rows[kind == 2]).mean() < 0.15
    family(prior=0.127).fit(rows, s, checked=checked).save(tmp_path / "model.pu")
    predicted = puprior.load(tmp_path / "model.pu").predict(rows[400:])
    assert predicted[kind[400:] == 2].mean() > 0.45
    assert predicted[kind[400:] == 0].mean() < 0.05


def test_one_known_positive_is_enough_to_start():
    s = np.arange(len(Y)) == Y.argmax()
    plan = puprior.estimate_prior(X, s).plan_review(50)
    assert Y[plan.rows].mean() > 0.7


def test_one_answer_covers_duplicates_but_not_rows_that_are_equal_by_chance():
    rows, s = np.r_[X, X[S == 0]], np.r_[S, S[S == 0]]
    y = np.r_[Y, Y[S == 0]]
    for features, covered in (rows, 100), (rows.round(), 50):
        plan = puprior.estimate_prior(features, s).plan_review(50)
        assert plan.estimate(y[plan.rows]).progress.n_checked == covered


FORMS = {
    "array": lambda order: X[order],
    "sparse": lambda order: sparse.csr_matrix(X[order]),
    "table": lambda order: pd.DataFrame(X[order]),
    "table with an index": lambda order: pd.DataFrame(X.round(1)).rename("r{}".format).iloc[order],
}


@pytest.mark.parametrize("form", FORMS)
def test_saved_sheets_resume_on_sorted_rows(form, tmp_path):
    same, other = np.arange(len(Y)), np.argsort(X[:, 0])
    est = puprior.estimate_prior(FORMS[form](same), S)
    for number in 1, 2, 3:
        plan = est.plan_review(100, 0.9)
        plan.save(tmp_path / f"round-{number}.csv", outcomes=Y[plan.rows])
        est = plan.estimate(Y[plan.rows])
    resumed = puprior.estimate_prior(FORMS[form](other), S[other]).resume(tmp_path)
    assert resumed.progress == est.progress == est.resume(tmp_path).resume(tmp_path).progress
    np.testing.assert_array_equal(resumed.outcomes, est.outcomes[other])


def test_an_audit_of_scores_is_saved_and_resumed_and_never_overwritten(tmp_path):
    est, path = puprior.estimate_prior_from_scores(X[:, 0], S), tmp_path / "sheet.csv"
    plan = est.plan_audit(60)
    sheet = pd.read_csv(plan.save(path))
    sheet.assign(outcome=Y[sheet.row - 1]).to_csv(path, index=False)
    assert est.resume(path).interval == plan.estimate(Y[plan.rows]).interval
    with pytest.raises(puprior.InputError, match="someone's checks"):
        plan.save(path)


@pytest.mark.parametrize("how", [{"size": 0}, {"recall": 1}, {"recall": 90}])
def test_bad_arguments_are_refused(first, how):
    with pytest.raises(puprior.InputError, match=next(iter(how))):
        first.plan_review(**how)


def test_rows_that_share_a_short_list_of_codes_are_no_duplicates():
    rng = np.random.default_rng(0)
    lists = ["|".join(f"C{n}" for n in rng.choice(30, 2 + at % 3, False)) for at in range(300)]
    data = read_data(pd.DataFrame({"diagnoses": lists * 2}), np.arange(600) < 20)
    assert data.treatments[0][1] == "codes"
    np.testing.assert_array_equal(data.first_copies, np.arange(600))


def test_a_model_that_has_learned_from_a_review_finds_a_later_batchs_share():
    past, later = past_payments(), payments(10_000, "2024-04-01", days=7, first_id=5000, seed=5)
    y, X = past.pop("fraud").to_numpy(), past.drop(columns="transaction_id")
    s = y & (np.random.default_rng(2).random(len(y)) < 0.5)
    est = puprior.estimate_prior(X, s)
    for _ in range(3):
        plan = est.plan_review(400, recall=0.9)
        est = plan.estimate(y[plan.rows])
    model = puprior.PosteriorClassifier().fit(Inputs(est.data, est.ledger, est.ranked), s)
    assert model.posterior_[~s].mean() == pytest.approx(y[~s].mean(), abs=0.003)
    assert model.estimate_share(later).alpha == pytest.approx(later["fraud"].mean(), abs=0.01)
