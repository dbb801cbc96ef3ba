import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from puprior import InputError, estimate_prior, estimate_prior_from_scores
from puprior.review.segments import segments_of
from tests.samples import biased


@pytest.fixture(scope="module")
def run(scored):
    return scored(shift=2.5)


@settings(max_examples=15)
@given(st.integers(1, 200), st.floats(0, 1), st.integers(0, 99))
def test_the_counts_add_up_and_stay_within_their_segments(run, count, link, seed):
    (est, s, y), rng = run, np.random.default_rng(seed)
    segments = np.where((y == 1) & (rng.random(len(y)) < link), 0, rng.integers(count, size=len(y)))
    table = est.by(segments)
    assert table.hidden_positives.sum() == approx(est.alpha * est.n_unlabeled, rel=1e-3)
    assert table.n_unlabeled.to_dict() == pd.Series(segments[s == 0]).value_counts().to_dict()
    assert (np.diff(table.assign(a=0, z=1)[["a", "lower", "alpha", "upper", "z"]]) > -1e-9).all()


def test_a_risk_that_the_scores_miss_is_found_from_the_labels(scored):
    est, s, y = scored(shift=1.5, n_labeled=2000)
    risky = np.random.default_rng(1).random(len(y)) < np.where(y, 0.6, 0.15)
    table, truth = est.by(risky), y[risky & (s == 0)].mean()
    by_scores = est.probabilities[risky & (s == 0)].mean()
    assert abs(table.alpha[True] - truth) < abs(by_scores - truth) / 2
    assert table.lower[True] < truth < table.upper[True]


def test_small_segments_borrow_strength(run):
    est, s, y = run
    segments = np.random.default_rng(2).integers(150, size=len(y))
    table, truth = est.by(segments), pd.Series(y[s == 0]).groupby(segments[s == 0]).mean()
    alone = np.bincount(segments[s == 1], minlength=150) / 500 * 750 / table.n_unlabeled
    assert (table.alpha - truth).abs().mean() < 0.5 * (alone - truth).abs().mean()
    assert truth.between(table.lower - 1e-9, table.upper + 1e-9).mean() >= 0.85


@pytest.mark.filterwarnings("ignore:The labeled rows may not")
def test_an_audit_finds_the_segment_whose_positives_are_never_labeled():
    rng = np.random.default_rng(0)
    y, far = rng.random((2, 5000)) < [[0.3], [0.5]]
    s = y & ~far & (rng.random(5000) < 0.5)
    first = estimate_prior_from_scores(rng.normal(size=5000) + 1.5 * y, s)
    plan = first.plan_audit(400)
    table = plan.estimate(y[plan.rows]).by(far)
    assert first.by(far).alpha[True] < 0.1
    assert table.lower[True] < y[far].mean() < table.upper[True]
    assert table.alpha[True] > table.alpha[False]


def test_a_tables_column_is_found_by_name():
    X, s, y = biased("random", n=1500)
    est = estimate_prior(X, s)
    truth = pd.Series(y)[~s].groupby(X.town[~s]).mean()
    assert est.by("town").alpha.to_dict() == approx(truth.to_dict(), abs=0.04)
    assert list(est.by("opened").index) == [f"2020-{month:02d}" for month in range(1, 11)]
    assert len(est.by("amount")) == 5
    with pytest.raises(InputError, match="Did you mean 'town'"):
        est.by("twon")


@pytest.mark.parametrize(
    ("cells", "names", "codes"),
    [
        (["yes", "no", "Yes "], ["no", "yes"], [1, 0, 1]),
        (["10", "9", "100", "9.0"], [9, 10, 100], [1, 0, 2, 0]),
        (["Bonn", "", "bonn", None], ["Bonn", "(missing)"], [0, 1, 0, 1]),
    ],
)
def test_segments_keep_their_names_and_join_spellings(cells, names, codes):
    found, index = segments_of(pd.Series(cells, name="column"))
    assert ["(missing)" if pd.isna(name) else name for name in index] == names
    assert list(found) == codes


AGES = np.arange(900) % 45 + 18


@pytest.mark.parametrize(
    ("column", "count"),
    [
        (pd.Series(AGES, name="age"), 5),
        (pd.Series(AGES.astype(str), name="age"), 5),
        (pd.Series([None, *AGES], dtype="Int64", name="age"), 6),
        (pd.Series(np.arange(900) ** 2, name="column"), 5),
        (pd.Series(AGES % 24, name="hour"), 24),
        (pd.Series(AGES, name="store"), 45),
        (pd.Series(AGES, name="branch_no"), 45),
        (pd.Series(AGES, name="age", dtype="category"), 45),
    ],
)
def test_whole_numbers_go_in_fifths_if_they_are_measurements(column, count):
    assert len(segments_of(column)[1]) == count


def test_the_fifths_of_whole_numbers_end_at_whole_numbers():
    codes, names = segments_of(pd.Series(AGES, name="age"))
    assert all(age in names[code] for age, code in zip(AGES, codes, strict=True))
    assert (names[0].left, names[-1].right) == (17, 62)


def test_a_categorical_column_has_a_segment_for_each_value(run):
    est, s, _ = run
    ages = pd.Series(np.arange(len(s)) % 45 + 18, name="age")
    assert (len(est.by(ages)), len(est.by(ages.astype("category")))) == (5, 45)
