import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from puprior.curve.draws import draw_positives
from puprior.curve.features import curve_features
from puprior.curve.line import line_curve
from tests.curve.brute_force import algorithm_1

# Few distinct values: duplicates, and neighbours equally far on both sides, in most examples.
lattice = st.lists(st.integers(-6, 6), min_size=1, max_size=40).map(lambda v: np.array(v) / 4)
seeds = st.integers(0, 2**32 - 1)


def expected(positives, unlabeled, repeats, seed):
    return algorithm_1(np.abs(positives[:, None] - np.sort(unlabeled)), repeats, seed)


@given(lattice, lattice, st.integers(1, 3), seeds)
def test_equals_algorithm_1_with_ties_and_duplicates(positives, unlabeled, repeats, seed):
    np.testing.assert_array_equal(
        line_curve(positives, unlabeled, repeats, seed),
        expected(positives, unlabeled, repeats, seed),
    )


@pytest.mark.parametrize("shift", [0, 2, 50, -50])
def test_equals_algorithm_1_on_continuous_scores(shift):
    rng = np.random.default_rng(0)
    positives, unlabeled = rng.normal(shift, 1, 60), rng.normal(0, 1, 400)
    np.testing.assert_array_equal(
        line_curve(positives, unlabeled, 2, 7), expected(positives, unlabeled, 2, 7)
    )


def test_threads_change_nothing_and_inputs_are_left_alone():
    positives, unlabeled = np.random.default_rng(0).random((2, 3000))
    original = unlabeled.copy()
    curves = [line_curve(positives, unlabeled, 10, 1, n_jobs) for n_jobs in (1, 2, 7)]
    assert all(np.array_equal(curves[0], curve) for curve in curves[1:])
    np.testing.assert_array_equal(unlabeled, original)


def test_draws_are_uniform_and_independent_across_steps_runs_and_seeds():
    first = draw_positives(0, 0, 7, 20_000)
    for other in (
        np.roll(first, 1),
        draw_positives(0, 1, 7, 20_000),
        draw_positives(1, 0, 7, 20_000),
    ):
        assert stats.chisquare(np.bincount(7 * first + other, minlength=49)).pvalue > 0.001


@given(st.lists(st.floats(0.01, 100), min_size=1, max_size=300))
def test_features_are_numpys_percentiles_with_unit_sum(curve):
    percentiles = np.percentile(curve, np.arange(100))
    np.testing.assert_allclose(curve_features(np.array(curve)), percentiles / percentiles.sum())


def test_a_curve_of_zeros_has_finite_features():
    assert not curve_features(np.zeros(10)).any()
