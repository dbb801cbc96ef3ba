import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse
from scipy.spatial.distance import cdist, chebyshev

from puprior import distance_curve
from puprior.curve.space import space_curve
from tests.curve.brute_force import algorithm_1
from tests.samples import gaussians


def yang(x, y, power):
    scale = np.max([abs(x), abs(y), abs(x - y)], axis=0).sum()
    sides = np.maximum(x - y, 0).sum() ** power + np.maximum(y - x, 0).sum() ** power
    return sides ** (1 / power) / scale if scale else 0


DEFINITIONS = {
    "euclidean": "euclidean",
    "cityblock": "cityblock",
    "yang1": lambda x, y: yang(x, y, 1),
    "yang2": lambda x, y: yang(x, y, 2),
}
shapes = st.tuples(st.integers(6, 40), st.integers(2, 4))
lattice = arrays(np.float64, shapes, elements=st.integers(-2, 2), fill=st.nothing())


@pytest.mark.parametrize("metric", DEFINITIONS)
@given(lattice, st.integers(1, 5), st.sampled_from([2, 40, 200, 10**6]), st.integers(0, 2**32 - 1))
def test_equals_algorithm_1_with_ties_under_any_budget(metric, X, n_labeled, budget, seed):
    labeled = np.arange(len(X)) < n_labeled
    # Rounded, so that distances that are equal on paper tie here too.
    distances = cdist(X[labeled], X[~labeled], DEFINITIONS[metric]).round(12)
    np.testing.assert_allclose(
        space_curve(X, labeled, metric, 2, seed, budget=budget),
        algorithm_1(distances, 2, seed),
        atol=1e-11,
    )


@pytest.mark.parametrize(("metric", "expected"), [("yang1", 0.875), ("yang2", 0.625)])
def test_yang_distances_of_a_worked_example(metric, expected):
    assert distance_curve([[1, -2, 3], [2, 1, 0]], [1, 0], metric) == pytest.approx([expected])


@pytest.mark.parametrize("metric", DEFINITIONS)
def test_sparse_input_and_threads_change_nothing(metric):
    X, s, _ = gaussians(n_labeled=20, n_unlabeled=700, d=8, shift=1)
    X[np.abs(X) < 0.3] = 0
    curve = distance_curve(X, s, metric, n_jobs=1)
    np.testing.assert_array_equal(distance_curve(X, s, metric, n_jobs=3), curve)
    np.testing.assert_allclose(distance_curve(sparse.csr_array(X), s, metric), curve)


def test_callable_and_both_precomputed_forms_equal_algorithm_1():
    X, s, _ = gaussians(n_labeled=8, n_unlabeled=40, shift=1)
    square = cdist(X, X, "chebyshev")
    block = square[s == 1][:, s == 0]
    for given_, metric in [(X, chebyshev), (square, "precomputed"), (block, "precomputed")]:
        np.testing.assert_allclose(distance_curve(given_, s, metric), algorithm_1(block, 10, 0))


def test_more_than_65536_unlabeled_rows_match_the_line_kernel():
    X, s, _ = gaussians(n_labeled=3, n_unlabeled=66_000, d=1)
    padded = np.column_stack((X, np.zeros(len(X))))
    np.testing.assert_allclose(
        distance_curve(padded, s, repeats=1), distance_curve(X, s, repeats=1)
    )


def test_memory_follows_the_budget_and_not_the_number_of_pairs():
    X, s, _ = gaussians(n_labeled=3000, n_unlabeled=3000)
    space_curve(X[:50], s[:50] == 1, repeats=1)
    tracemalloc.start()
    space_curve(X, s == 1, repeats=1, budget=1_000_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4_000_000  # the full lists would take 18 MB, the distances 72 MB


@pytest.mark.parametrize(
    ("X", "settings", "message"),
    [
        ([[0, 1], [1, 0]], {"metric": "euclidian"}, "Did you mean 'euclidean'"),
        ([[0, 1], [1, np.nan]], {}, "NaN"),
        ([[0, 1], [1, 0]], {"repeats": 0}, "repeats must be"),
        ([[0, 1], [1, 0]], {"metric": lambda x, y: -1}, "no distance"),
        ([[0, -1], [-1, 0]], {"metric": "precomputed"}, "no distance"),
        ([[0, 1, 2], [1, 0, 2]], {"metric": "precomputed"}, "labeled by unlabeled"),
    ],
)
def test_bad_input_is_named(X, settings, message):
    with pytest.raises(ValueError, match=message):
        distance_curve(X, [1, 0], **settings)
