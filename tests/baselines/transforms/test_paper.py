"""What holds for all six transforms."""

import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.special import expit

from puprior.base.association import auc_pu
from puprior.base.errors import InputError, NotApplicable
from puprior.baselines.transforms import paper
from puprior.baselines.transforms.paper import TRANSFORMS, Sizes, score_all, score_one
from tests.samples import gaussians

SMALL = Sizes(networks=10, trees=50, folds=5, device="cpu")
TINY = Sizes(networks=3, trees=5, folds=2, device="cpu")


def sample(**settings):
    X, s, y = gaussians(**settings)
    return X, s == 1, y == 1


def text_like(n_rows=600, n_columns=200_000):
    """Word counts; rows with ``y`` also use the first ten words."""
    rng = np.random.default_rng(0)
    y = np.arange(n_rows) < n_rows // 2
    words = rng.integers(10, n_columns, size=(n_rows, 8))
    words[y, :4] = rng.integers(10, size=(y.sum(), 4))
    where = np.arange(n_rows).repeat(8), words.ravel()
    X = sparse.csr_matrix((np.ones(words.size), where), shape=(n_rows, n_columns))
    return X, np.arange(n_rows) < n_rows // 4, y


def test_shuffled_labels_give_an_auc_near_one_half():
    # Wide enough for a model to memorise the rows that it saw.
    X, labeled, _ = sample(n_labeled=300, n_unlabeled=500, d=100)
    shuffled = np.random.default_rng(1).permutation(labeled)
    scores = score_all(X, shuffled, sizes=SMALL)
    assert tuple(scores) == TRANSFORMS
    for name, values in scores.items():
        assert auc_pu(values, shuffled) == pytest.approx(0.5, abs=0.06), name


def test_shuffled_labels_give_an_auc_near_one_half_on_text():
    X, labeled, _ = text_like()
    shuffles = [np.random.default_rng(seed).permutation(labeled) for seed in range(20)]
    aucs = [auc_pu(score_one("svm_linear", X, shuffled), shuffled) for shuffled in shuffles]
    assert np.mean(aucs) == pytest.approx(0.5, abs=0.025)


@pytest.mark.parametrize("name", ["net_1", "net_5", "net_25", "trees"])
def test_a_label_changes_other_scores_but_never_its_own(name):
    X, labeled, _ = sample(n_labeled=40, n_unlabeled=80, shift=1)
    flipped = labeled.copy()
    flipped[7] ^= True
    before, after = (score_one(name, X, s, sizes=SMALL) for s in (labeled, flipped))
    assert after[7] == pytest.approx(before[7], abs=1e-5)
    assert np.abs(after - before).max() > 0.01


def test_scores_are_near_the_true_chance_of_being_labeled():
    X, labeled, _ = sample(alpha=0.1, n_labeled=1000, n_unlabeled=2000, shift=1.5)
    positive = expit(1.5 * X.sum(axis=1) - 1.5**2)  # f1 / (f0 + f1)
    truth = 1000 * positive / (1200 * positive + 1800 * (1 - positive))
    for name, scores in score_all(X, labeled, sizes=SMALL).items():
        assert scores.mean() == pytest.approx(labeled.mean(), abs=0.015), name
        # Within each tenth of the rows: fully grown trees are noisy from row to row.
        errors = (scores - truth)[truth.argsort()].reshape(10, -1)
        assert np.abs(errors.mean(axis=1)).mean() < 0.05, name
        assert name == "trees" or np.abs(errors).mean() < 0.06, name


def test_only_the_flexible_transforms_learn_a_checkerboard():
    rng = np.random.default_rng(0)
    X = rng.uniform(-1, 1, size=(1000, 2))
    labeled = X.prod(axis=1) > 0
    auc = {name: auc_pu(s, labeled) for name, s in score_all(X, labeled, sizes=SMALL).items()}
    assert auc["svm_linear"] < 0.6
    assert min(auc[name] for name in ("net_5", "net_25", "svm_quadratic", "trees")) > 0.97


def test_scores_depend_on_the_seed_but_not_on_threads_or_the_other_transforms():
    X, labeled, _ = sample(n_labeled=40, n_unlabeled=80, shift=1)
    sizes = Sizes(networks=25, trees=30, folds=3, device="cpu")  # Several tasks each.
    for name, scores in score_all(X, labeled, sizes=sizes, seed=3).items():
        assert_array_equal(score_one(name, X, labeled, sizes=sizes, seed=3, n_jobs=3), scores)
        assert (score_one(name, X, labeled, sizes=sizes, seed=4) != scores).any()


def test_narrow_sparse_and_dense_input_agree():
    X, labeled, _ = sample(n_labeled=40, n_unlabeled=80, d=6, shift=1)
    X[X < 0.5] = 0
    dense = score_all(X, labeled, sizes=TINY)
    for twin in (sparse.csr_matrix(X), np.asfortranarray(X)):
        scores = score_all(twin, labeled, sizes=TINY)
        assert list(scores) == list(dense)
        assert_array_equal(list(scores.values()), list(dense.values()))


def test_wide_sparse_input_gets_the_linear_svm_and_stays_sparse(monkeypatch):
    X, labeled, y = text_like()
    monkeypatch.setattr(sparse.csr_matrix, "toarray", lambda *_: pytest.fail("made dense"))
    scores = score_all(X, labeled)
    assert list(scores) == ["svm_linear"]
    assert auc_pu(scores["svm_linear"], y) > 0.99
    assert_allclose(score_one("svm_linear", X * 1e60, labeled), scores["svm_linear"], atol=0.01)
    with pytest.raises(NotApplicable, match="svm_linear"):
        score_one("trees", X, labeled)


def test_constant_columns_and_units_change_nothing():
    X, labeled, _ = sample(n_labeled=40, n_unlabeled=80, shift=1)
    other = np.column_stack([np.full(len(X), 0.1), X * [2.0**900, 2.0**-900]])
    expected, found = (score_all(values, labeled, sizes=TINY) for values in (X, other))
    assert_array_equal(list(found.values()), list(expected.values()))


@pytest.mark.parametrize("X", [np.ones((20, 3)), sparse.csr_matrix((20, 1000))])
def test_without_any_variation_every_score_is_the_labeled_share(X):
    scores = score_all(X, np.arange(20) < 5)
    assert_array_equal(list(scores.values()), 0.25)


@pytest.mark.parametrize(("n_labeled", "n_unlabeled"), [(2, 2), (2, 30), (30, 2)])
def test_the_smallest_samples_get_probabilities(n_labeled, n_unlabeled):
    X, labeled, _ = sample(n_labeled=n_labeled, n_unlabeled=n_unlabeled)
    scores = np.array(list(score_all(X, labeled, sizes=Sizes(2, 2, 10, device="cpu")).values()))
    assert scores.shape == (6, len(X))
    assert ((scores >= 0) & (scores <= 1)).all()


def test_a_handful_of_positives_is_enough_for_distant_classes():
    X, labeled, y = sample(alpha=0.05, n_labeled=6, n_unlabeled=200)
    for name, scores in score_all(X, labeled, sizes=SMALL).items():
        assert auc_pu(scores, y) > 0.85, name


def test_one_labeled_row_is_refused_with_a_way_out():
    X, labeled, _ = sample(n_labeled=1, n_unlabeled=30)
    with pytest.raises(NotApplicable, match=r"at least 2 labeled.*distcurve_raw"):
        score_all(X, labeled)


@pytest.mark.parametrize("d", [2, 20], ids=["features", "kernel"])
def test_rows_beyond_the_limit_get_calibrated_scores(monkeypatch, d):
    monkeypatch.setattr(paper, "MAX_ROWS", 800)
    monkeypatch.setattr(paper, "MAX_QUADRATIC_ROWS", 800)
    X, labeled, y = sample(alpha=0.02, n_labeled=300, n_unlabeled=5000, d=d)
    for name, scores in score_all(X, labeled, sizes=SMALL).items():
        # In the pool, 97 % of the positives are labeled; among all rows, 75 %.
        assert 0.6 < scores[y].mean() < 0.93, name
        assert scores[~y].mean() < 0.01, name


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"networks": 1}, "networks .* 2, not 1"),
        ({"trees": 10.5}, "trees must be a whole number"),
        ({"folds": "5"}, "folds must be a whole number"),
        ({"device": "gpu"}, "device must be.*gpu"),
        ({"device": None}, "device must be"),
    ],
)
def test_bad_sizes_are_named(settings, message):
    with pytest.raises(InputError, match=message):
        Sizes(**settings)


def test_a_misspelt_transform_gets_a_suggestion():
    X, labeled, _ = sample()
    with pytest.raises(InputError, match="Did you mean 'trees'"):
        score_one("tree", X, labeled)


def test_scores_are_the_same_without_torch():
    code = """
import sys
sys.modules["torch"] = None
import numpy as np
from puprior.baselines.transforms.paper import Sizes, score_one
X = np.random.default_rng(0).normal(size=(60, 2))
print(score_one("net_5", X, X[:, 0] > 1, sizes=Sizes(networks=3)).tolist())
"""
    X = np.random.default_rng(0).normal(size=(60, 2))
    expected = score_one("net_5", X, X[:, 0] > 1, sizes=TINY).tolist()
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == str(expected)
