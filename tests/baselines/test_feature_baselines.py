"""KM, TIcE, PE-DR and penalised L1, and the preparation that they share."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.optimize import nnls
from scipy.spatial.distance import cdist, pdist
from sklearn.model_selection import ParameterGrid

from puprior.base.errors import InputError, NotApplicable
from puprior.baselines import km, pe_dr, pen_l1
from puprior.baselines.support.gaussian import Distances
from puprior.baselines.support.hull import Hull
from puprior.baselines.support.reduction import COMPONENTS, deal_folds, reduce_features
from puprior.prior.registry import REGISTRY
from puprior.prior.sample import Sample
from tests.samples import gaussians

KERNEL_METHODS = ("km1", "km2", "pe_dr", "pen_l1")
METHODS = (*KERNEL_METHODS, "tice")


def run(method, sample, **options):
    return REGISTRY[method].load()(sample, **options).alpha


def separated(alpha=0.3, n_labeled=100, n_unlabeled=300, **settings):
    X, s, _ = gaussians(alpha, n_labeled, n_unlabeled, **settings)
    return Sample(X, s == 1)


def kernel(A, B, width):
    return np.exp(-cdist(A, B, "sqeuclidean") / (2 * width**2))


def exact_distance(K, labeled, stretch):
    """By Lawson and Hanson's active-set method on a factor of the kernel matrix."""
    values, vectors = np.linalg.eigh(K)
    factor = (vectors * np.sqrt(values.clip(0))).T
    u = np.where(labeled, (1 - stretch) / labeled.sum(), stretch / (~labeled).sum())
    A = factor - (factor @ u)[:, None]
    v, _ = nnls(np.vstack([A, np.ones(len(K))]), np.r_[np.zeros(len(K)), 1], maxiter=10**5)
    return np.linalg.norm(A @ v) / v.sum()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("alpha", [0.1, 0.4, 0.7])
def test_recovers_the_prior(method, alpha):
    # TIcE reports a confidence bound, which takes more rows to come close.
    sizes = (25_000, 25_000) if method == "tice" else (400, 1000)
    assert run(method, separated(alpha, *sizes)) == pytest.approx(alpha, abs=0.06)


@pytest.mark.parametrize("method", METHODS)
def test_layout_units_and_threads_do_not_matter(method):
    sample = separated(d=3)
    X = sample.values.clip(0)
    expected = run(method, replace(sample, values=X))
    for same in sparse.csr_matrix(X), np.c_[X, np.full(len(X), 7.0)], X * 2.0**600, X * 2.0**-600:
        assert run(method, replace(sample, values=same, n_jobs=2)) == expected


@pytest.mark.parametrize("method", KERNEL_METHODS)
def test_by_default_no_column_is_drowned_by_noise_in_large_units(method):
    sample = separated(0.3, 200, 500, d=3)
    noise = 1e4 * np.random.default_rng(1).normal(size=700)
    sample = replace(sample, values=np.c_[sample.values, noise])
    assert run(method, sample) == pytest.approx(0.3, abs=0.08)
    assert run(method, sample, standardize=False) != pytest.approx(0.3, abs=0.15)


@pytest.mark.parametrize("method", METHODS)
def test_one_binary_column(method):
    # Most pairs of rows coincide, so the median distance is 0.
    _, s, y = gaussians(0.1, 200, 1300)
    sample = Sample(y[:, None].astype(np.float32), s == 1)
    assert run(method, sample) == pytest.approx(0.1, abs=0.06)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("sizes", [(1, 1), (1, 60), (60, 1), (5, 5), (3, 47)])
def test_few_rows_give_a_share_or_name_another_method(method, sizes):
    try:
        assert 0 <= run(method, separated(0.5, *sizes)) <= 1
    except NotApplicable as error:
        assert "method='km2'" in str(error)
        assert 0 <= run("km2", separated(0.5, *sizes)) <= 1


def test_wide_text_is_reduced_without_becoming_dense():
    _, s, y = gaussians(0.3, 300, 700)
    rng = np.random.default_rng(0)
    topical = rng.integers(30, size=(1000, 20)) + 30 * y[:, None]
    words = np.c_[topical, rng.integers(60, 10**6, size=(1000, 10))]
    X = sparse.csr_matrix((np.ones(words.size), (np.arange(1000).repeat(30), words.ravel())))
    reduced, labeled = reduce_features(Sample(X, s == 1), 1000)
    assert reduced.shape == (1000, COMPONENTS)
    assert run("km2", Sample(reduced, labeled)) == pytest.approx(0.3, abs=0.06)


@pytest.mark.parametrize("standardize", [False, True])
def test_wide_sparse_and_dense_agree(standardize):
    X, labeled = sparse.random(80, 1500, 0.1, "csr", random_state=0), np.arange(80) < 20
    a, b = (reduce_features(Sample(A, labeled), 80, standardize)[0] for A in (X, X.toarray()))
    np.testing.assert_allclose(pdist(a), pdist(b), rtol=1e-8)


@pytest.mark.parametrize(
    ("sizes", "kept"),
    [((100, 5000), (100, 900)), ((5000, 100), (900, 100)), ((800, 5000), (500, 500))],
)
def test_long_input_is_subsampled_at_random(sizes, kept):
    rows = np.arange(sum(sizes), dtype=float)
    X, labeled = reduce_features(Sample(rows[:, None], rows < sizes[0]), 1000)
    assert (labeled.sum(), (~labeled).sum()) == kept
    assert len(np.unique(X)) == 1000
    assert np.median(X[~labeled]) / X.max() == pytest.approx(1 - sizes[1] / len(rows) / 2, abs=0.05)


def test_bad_input_is_explained():
    sample = separated()
    with pytest.raises(InputError, match="standardize must be True, False or 'auto', not 'no'"):
        run("km2", sample, standardize="no")
    with pytest.raises(InputError, match="centers must be a whole number of at least 5"):
        run("pe_dr", sample, centers=2)
    with pytest.raises(NotApplicable, match="are the same"):
        run("tice", replace(sample, values=np.ones((400, 2))))


def test_distances_survive_codes_for_missing_values():
    X = separated(d=3).values
    X[:40, 0] = 999_999_999
    squares = Distances(X).squared(slice(None), slice(None))
    np.testing.assert_allclose(squares, cdist(X, X, "sqeuclidean"), rtol=1e-9, atol=1e-9)


def test_median_distance_of_many_sorted_rows():
    X = np.sort(separated(0.3, 500, 3000, d=1).values, axis=0)
    assert Distances(X).median() == pytest.approx(np.median(pdist(X)), rel=0.005)


@given(st.integers(0, 999), st.integers(2, 40), st.floats(1, 8), st.sampled_from([0.2, 1, 3]))
def test_hull_distance_matches_an_active_set_solver(seed, n, stretch, width):
    X = np.random.default_rng(seed).normal(size=(n, 3)).round()
    K, labeled = kernel(X, X, width), np.arange(n) <= n // 3
    hull = Hull(K.astype(np.float32), labeled)
    point = hull.approach(hull.start, stretch, 200)
    assert point.weights.min() >= 0
    assert point.weights.sum() == pytest.approx(1)
    exact = exact_distance(K, labeled, stretch)
    assert hull.distance(point, stretch) ** 2 == pytest.approx(exact**2, abs=1e-6)


def test_km_matches_bisection_with_exact_distances():
    sample = separated(0.4, 200, 400, d=6, shift=1)
    K, width = km.kernel_matrix(sample.values, sample.labeled)
    exact = kernel(sample.values, sample.values, width)
    np.testing.assert_allclose(K, exact, atol=1e-6)
    # The exact slope must cross the threshold inside the interval that the bisection ended on.
    middle, slopes = 1 / (1 - run("km2", sample)), []
    for stretch in middle - 7 / 512, middle + 7 / 512:
        near, far = (exact_distance(exact, sample.labeled, stretch + d) for d in (0, 0.02))
        slopes.append((far - near) / 0.02)
    assert slopes[0] <= 200**-0.5 < slopes[1]


def test_pe_dr_matches_its_closed_form():
    sample = separated(0.4, 30, 70, shift=1.5)
    X, labeled, folds = sample.values, sample.labeled, deal_folds(sample.labeled, 0)
    median = np.sqrt(np.median(cdist(X, X, "sqeuclidean")))

    def loss(train, test, width, ridge):
        def moments(rows):
            phi = kernel(X[rows], X[train & labeled], width * median)
            return phi.T @ phi / len(phi), phi[labeled[rows]].mean(axis=0)

        (H, h), (H_test, h_test) = moments(train), moments(test)
        theta = np.linalg.solve(H + ridge * np.eye(len(h)), h)
        return theta @ H_test @ theta / 2 - theta @ h_test

    grid = ParameterGrid({"width": np.linspace(0.2, 5, 10), "ridge": np.logspace(-3, 1, 9)})
    best = min(grid, key=lambda g: sum(loss(folds != k, folds == k, **g) for k in range(5)))
    pooled = 1 / (-2 * loss(folds >= 0, folds >= 0, **best))
    assert run("pe_dr", sample, standardize=False) == pytest.approx(
        (100 * pooled - 30) / 70, rel=1e-8
    )


def test_pe_dr_needs_few_centers():
    sample = separated(0.4, 200, 500, shift=1.5)
    assert pe_dr.estimate(sample, centers=60).alpha == pytest.approx(run("pe_dr", sample), abs=0.01)


@pytest.mark.parametrize("index", [1, 8, 17])
def test_pen_l1_matches_its_closed_form(index):
    sample = separated(0.4, 30, 70, shift=1.5)
    X, labeled, folds = sample.values, sample.labeled, deal_folds(sample.labeled, 0)
    prior, bases = pen_l1.PRIORS[index], np.flatnonzero(~labeled)[:25]
    median = np.sqrt(np.median(cdist(X[~labeled], X[bases], "sqeuclidean")))

    def score(train, test, width, ridge):
        phi = kernel(X, X[bases], width * median)
        fitted, held = (
            prior * phi[rows & labeled].mean(axis=0) - phi[rows & ~labeled].mean(axis=0)
            for rows in (train, test)
        )
        return np.maximum(fitted, 0) @ held / ridge

    grid = ParameterGrid({"width": np.logspace(-2, 1, 10), "ridge": np.logspace(-3, 1, 10)})
    best = max(grid, key=lambda g: sum(score(folds != k, folds == k, **g) for k in range(5)))
    expected = score(folds >= 0, folds >= 0, **best) - prior + 1
    assert pen_l1.penalised_distances(X, labeled, folds, bases)[index] == pytest.approx(expected)


@pytest.mark.parametrize(("columns", "same_as"), [(5, True), (1200, False)])
def test_standardize_auto_scales_tables_and_leaves_wide_input(columns, same_as):
    X = np.random.default_rng(0).normal(size=(60, columns)) * np.arange(1, columns + 1)
    sample = Sample(X, np.arange(60) < 20)
    auto, fixed = (reduce_features(sample, 60, value)[0] for value in ("auto", same_as))
    np.testing.assert_array_equal(auto, fixed)
