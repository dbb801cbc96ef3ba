"""PULSCAR, PULSNAR and SAR-EM."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse, stats
from scipy.special import expit
from sklearn.metrics import adjusted_rand_score, roc_auc_score
from sklearn.mixture import GaussianMixture

from puprior import estimate_prior
from puprior.base.errors import InputError, NotApplicable
from puprior.base.seeds import derive_seed
from puprior.baselines import pulscar, pulsnar, sar_em
from puprior.baselines.support import balanced_trees
from puprior.prior.sample import Sample
from puprior.scoring.stack.growth import DAMPING
from tests.samples import gaussians

METHODS = ("pulscar", "pulsnar", "sar_em")


def two_subtypes():
    """One subtype has 1,500 labeled and 250 hidden rows, the other 500 and 1,750: alpha is 0.4."""
    kind = np.repeat([1, 2, 1, 2, 0], [1500, 500, 250, 1750, 3000])
    X = np.random.default_rng(0).normal(size=(len(kind), 3)) + 7 * np.eye(3)[kind]
    return Sample(X, np.arange(len(kind)) < 2000), kind


def logistic_labels(n):
    """SAR-EM's own model: the class follows column 0, and labeling column 1."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, 3))
    y = rng.random(n) < expit(6 * X[:, 0] - 2)
    return X, y & (rng.random(n) < expit(2 * X[:, 1] - 1)), y


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("alpha", [0.1, 0.5])
def test_random_labels_of_separate_classes_give_alpha(method, alpha):
    X, s, _ = gaussians(alpha, n_labeled=500, n_unlabeled=1500)
    assert estimate_prior(X, s, method).alpha == pytest.approx(alpha, abs=0.08)


@pytest.mark.parametrize("method", METHODS)
def test_threads_and_sparseness_change_nothing_and_gaps_are_filled(method):
    X, s, _ = gaussians(n_labeled=150, n_unlabeled=400, d=3)
    X[X[:, 1] < 0, 1] = 0
    alpha = estimate_prior(X, s, method, n_jobs=1).alpha
    assert estimate_prior(X, s, method, n_jobs=2).alpha == alpha
    assert estimate_prior(sparse.csr_matrix(X), s, method).alpha == pytest.approx(alpha)
    X[::40, 0] = np.nan
    filled = np.where(np.isnan(X), np.nanmedian(X[:, 0]), X)
    assert estimate_prior(X, s, method).alpha == estimate_prior(filled, s, method).alpha


def test_the_seed_draws_the_folds_and_trees():
    X, s, _ = gaussians(n_labeled=100, n_unlabeled=300, shift=2)
    sample = Sample(X, s == 1)
    alphas = [pulscar.estimate(replace(sample, seed=seed)).alpha for seed in (0, 0, 1)]
    assert alphas[0] == alphas[1] != alphas[2]


@pytest.mark.parametrize(
    ("method", "n_labeled", "advice"), [("pulscar", 4, "km2"), ("pulsnar", 9, "pulscar")]
)
def test_too_few_labels_name_a_method_that_works(method, n_labeled, advice):
    X, s, _ = gaussians(n_labeled=n_labeled, n_unlabeled=50)
    with pytest.raises(NotApplicable, match=advice):
        estimate_prior(X, s, method)
    assert 0 <= estimate_prior(X, s, advice).alpha <= 1


def test_the_trees_score_rows_that_they_have_not_seen_and_weigh_the_sides_equally():
    X, s, _ = gaussians(alpha=1, n_labeled=150, n_unlabeled=1500, d=1)
    chances = balanced_trees.held_out_chances(balanced_trees.binned(X), s == 1, seed=0)
    assert roc_auc_score(s, chances) == pytest.approx(0.5, abs=0.07)
    assert chances.mean() > 0.35  # without weights it would be 0.09


def test_the_gain_of_the_only_possible_split_follows_xgboosts_formula(monkeypatch):
    monkeypatch.setattr(balanced_trees, "TREES", 1)
    labeled = np.arange(400) < 100
    codes = balanced_trees.binned(labeled[:, None] * 1.0)
    drawn = np.random.default_rng(derive_seed(0, "gains")).random(400) < 0.5
    weights = np.where(labeled, 3, 1) * drawn

    def score(rows):
        return (weights @ (rows * (labeled - 0.5))) ** 2 / (weights @ rows / 4 + DAMPING)

    expected = score(labeled) + score(~labeled) - score(drawn)
    assert balanced_trees.mean_gains(codes, labeled, seed=0) == pytest.approx([expected])


def test_the_informative_column_has_the_highest_gain_and_a_constant_one_none():
    X, s, _ = gaussians(d=1)
    X = np.c_[np.random.default_rng(1).normal(size=len(X)), X, np.ones(len(X))]
    noise, informative, constant = balanced_trees.mean_gains(
        balanced_trees.binned(X), s == 1, seed=0
    )
    assert informative > 2 * noise > constant == 0


def test_the_beta_kernel_density_is_a_mean_of_scipys_densities():
    chances, grid = np.random.default_rng(0).beta(2, 5, 100), np.linspace(0, 1, 16)
    means = np.array(
        [stats.beta.pdf(chances, z / 0.05 + 1, (1 - z) / 0.05 + 1).mean() for z in grid]
    )
    assert pulscar.beta_density(chances, grid, 0.05) == pytest.approx(means / means.sum())


def test_the_bandwidth_is_the_best_of_a_grid():
    chances, grid = np.random.default_rng(0).random(300), np.linspace(0, 1, 16)
    histogram = np.bincount((16 * chances).astype(int), minlength=16) / 300
    widths = np.linspace(0.01, 0.5, 491)
    gaps = [np.sum((pulscar.beta_density(chances, grid, w) - histogram) ** 2) for w in widths]
    assert pulscar.bandwidth(chances, grid) == pytest.approx(widths[np.argmin(gaps)], abs=0.001)


def test_the_grid_is_the_power_of_two_nearest_to_rices_rule():
    assert [pulscar.grid_size(n) for n in (1000, 2000, 8000, 10**9)] == [16, 32, 32, 512]


def test_the_kink_is_at_the_least_ratio_unless_that_lies_in_a_thin_tail():
    p, u = np.array([0.3, 0.4, 0.2]), np.array([0.2, 0.1, 0.08])
    assert pulscar.sharpest_kink(p, u, 1e-6) == pytest.approx(0.1 / 0.4, abs=1e-4)
    thin = pulscar.sharpest_kink(np.r_[p, 1e-4], np.r_[u, 1e-5], 1e-4)
    assert thin == pytest.approx(0.1 / 0.4, abs=1e-3)
    assert pulscar.sharpest_kink(p, 2 * p, 1e-6) == 1


def test_pulsnar_finds_subtypes_and_the_positives_that_pulscar_misses():
    sample, kind = two_subtypes()
    assert adjusted_rand_score(kind[:2000], pulsnar.subtypes(sample.positives, 10, seed=0)) == 1
    codes, labeled = balanced_trees.binned(sample.values), sample.labeled
    parts = [~labeled | (kind == k) for k in (1, 2)]
    shares = [pulscar.share_like_labeled(codes[rows], labeled[rows], 0, 1) for rows in parts]
    assert pulsnar.estimate(sample).alpha == pytest.approx(sum(shares))
    # The least of many noisy ratios is too low, with the authors' classifier as well.
    assert 0.8 * 0.4 < sum(shares) < 0.4
    # The well-labeled subtype is 0.75 of the labeled rows and 0.05 of the others.
    as_one = pulscar.estimate(sample).alpha
    assert as_one == pytest.approx(0.05 / 0.75, abs=0.03)
    assert pulsnar.estimate(sample, max_clusters=1).alpha == as_one
    with pytest.raises(InputError, match="max_clusters"):
        pulsnar.estimate(sample, max_clusters=0)


@pytest.mark.parametrize(
    ("bics", "count"),
    [([5], 1), ([5, 6], 1), ([5, 4], 2), ([9, 7, 4, 5, 1], 3), ([90, 60, 30, 29, 28, 27], 3)],
)
def test_the_number_of_clusters_is_the_first_minimum_or_the_knee(monkeypatch, bics, count):
    monkeypatch.setattr(GaussianMixture, "bic", lambda self, _: bics[self.n_components - 1])
    X = np.linspace(0, 1, 120)[:, None]
    assert len(np.unique(pulsnar.subtypes(X, len(bics), seed=0))) == count


def test_shares_that_add_up_to_over_one_are_capped_with_a_warning(monkeypatch):
    monkeypatch.setattr(pulsnar, "share_like_labeled", lambda *_: 0.7)
    finding = pulsnar.estimate(two_subtypes()[0])
    assert finding.alpha == 1
    assert "1.40" in finding.warnings[0]


def test_sar_em_ends_where_a_plain_em_loop_does():
    X, s, _ = logistic_labels(500)
    Z = X[:, [1]]

    def chances(features, targets, weights):
        """Logistic regression with a unit ridge on all but the intercept, by Newton's method."""
        A, ridge = np.c_[np.ones(500), features], np.diag([0] + [1] * features.shape[1])
        theta = np.zeros(A.shape[1])
        for _ in range(12):
            p = expit(A @ theta)
            slope = A.T @ (weights * (p - targets)) + ridge @ theta
            theta -= np.linalg.solve(A.T * (weights * p * (1 - p)) @ A + ridge, slope)
        return expit(A @ theta)

    f = chances(X, s, 250 / np.where(s, s.sum(), (~s).sum()))
    e = chances(Z, s, np.where(s, 1, f))
    for _ in range(150):
        w = np.where(s, 1, f * (1 - e) / (1 - f * e))
        e = chances(Z, s, w)
        f = chances(X, w, 1)
    assert sar_em.posteriors(X, Z, s) == pytest.approx(w, abs=1e-3)


def test_sar_em_recovers_its_own_model_only_if_the_propensity_sees_the_cause():
    X, s, y = logistic_labels(6000)
    # The constant column is dropped, which must not shift the positions.
    sample, alpha = Sample(np.c_[np.ones(len(X)), X], s), y[~s].mean()
    assert sar_em.estimate(replace(sample, bias=(2,))).alpha == pytest.approx(alpha, abs=0.02)
    assert sar_em.estimate(replace(sample, bias=(3,))).alpha < alpha - 0.1
    everything = sar_em.estimate(replace(sample, bias=(0, 1, 2, 3))).alpha
    assert sar_em.estimate(sample).alpha == everything
    with pytest.raises(NotApplicable, match="Name a column that varies"):
        sar_em.estimate(replace(sample, bias=(0,)))
