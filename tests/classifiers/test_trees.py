import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.optimize import minimize_scalar

from puprior import PUExtraTrees
from puprior.base.errors import InputError
from puprior.base.seeds import derive_seed
from puprior.classifiers.trees.fitted import check_trees
from puprior.classifiers.trees.grow import node_risk
from tests.classifiers.plain_tree import plain_splits, plain_tree, plain_vote
from tests.samples import gaussians


@pytest.mark.parametrize("non_negative", [False, True])
@pytest.mark.parametrize("logistic", [False, True])
@pytest.mark.parametrize(
    ("positive", "total"), [(0.1, 0.4), (0.35, 0.5), (0, 0.3), (0.2, 0.2), (0.3, 0.2), (0.2, 0)]
)
def test_node_risk_equals_direct_minimisation(positive, total, logistic, non_negative):
    def loss(margin):
        return np.logaddexp(0, -margin) if logistic else (1 - margin) ** 2

    def risk(v):
        of_negatives = total * loss(-v) - positive * loss(-v)
        return positive * loss(v) + (max(of_negatives, 0) if non_negative else of_negatives)

    least = minimize_scalar(risk, bounds=(-500, 500), options={"xatol": 1e-9}).fun
    expected = -np.inf if least < -10 else pytest.approx(least, abs=1e-8)
    assert node_risk(float(positive), float(total), logistic, non_negative) == expected


def awkward_matrix(rng, n, missing):
    """Continuous, few-valued, mostly zero and constant columns, and two neighbouring floats."""
    columns = [
        rng.normal(size=n),
        rng.integers(-2, 3, n),
        rng.integers(0, 2, n) * -1.0,  # holds -0.0
        np.full(n, 7),
        1 + rng.integers(0, 2, n) * np.finfo(np.float32).eps,
        *(rng.normal(size=(4, n)) * (rng.random((4, n)) < 0.15)),
    ]
    X = np.column_stack(columns).astype(np.float32)
    X[rng.random(X.shape) < missing] = np.nan
    return X


def stored_splits(trees, node):
    if trees.feature[node] < 0:
        return []
    children = stored_splits(trees, trees.left[node]) + stored_splits(trees, trees.left[node] + 1)
    return [(trees.feature[node], trees.threshold[node], trees.missing_left[node]), *children]


@settings(max_examples=120)
@given(
    seed=st.integers(0, 2**32 - 1),
    n=st.sampled_from([4, 30, 100, 400]),  # past 256 rows, a continuous column is not coded
    missing=st.sampled_from([0, 0.2]),
    layout=st.sampled_from([np.asarray, sparse.csr_array]),
    model=st.builds(
        PUExtraTrees,
        prior=st.sampled_from([0.1, 0.37, 0.5, 0.8]),
        risk=st.sampled_from(["nnpu", "upu", "pn"]),
        loss=st.sampled_from(["quadratic", "logistic"]),
        max_features=st.sampled_from([1, 3, 9]),
        n_thresholds=st.integers(1, 2),
        max_depth=st.sampled_from([None, None, 3]),
        min_samples_split=st.sampled_from([2, 9]),
        min_samples_leaf=st.sampled_from([1, 1, 4]),
    ),
)
def test_a_plain_tree_makes_the_same_splits_on_the_same_draws(seed, n, missing, layout, model):
    rng = np.random.default_rng(seed)
    X, new = awkward_matrix(rng, n, missing), awkward_matrix(rng, 150, 0.1)
    labeled = rng.permutation(n) < max(1, n // 5)
    model.set_params(n_estimators=1, random_state=seed).fit(layout(X), labeled)
    tree = plain_tree(X, labeled, model, np.random.default_rng(derive_seed(seed, "tree", 0)))

    splits = plain_splits(tree)
    assert stored_splits(model.trees_, 0) == [split[:3] for split in splits]
    assert model.predict(layout(new)).tolist() == [plain_vote(tree, x) for x in new]
    reduction, normalized = np.zeros((2, X.shape[1]))
    for feature, _, _, gain, weight in splits:
        reduction[feature] += gain
        normalized[feature] += gain / weight
    np.testing.assert_allclose(model.feature_importances_, reduction, atol=1e-12)
    np.testing.assert_allclose(model.normalized_importances_, normalized, atol=1e-10)


def test_votes_equal_a_row_by_row_descent_across_batches_and_tasks():
    X, s, _ = gaussians(n_unlabeled=5000, shift=1)
    model = PUExtraTrees(0.3, n_estimators=3, n_jobs=2).fit(X, s)
    trees, votes = model.trees_, np.zeros(len(X))
    for i, x in enumerate(X.astype(np.float32)):
        for node in trees.roots:
            while trees.feature[node] >= 0:
                node = trees.left[node] + (x[trees.feature[node]] > trees.threshold[node])
            votes[i] += trees.vote[node]
    np.testing.assert_array_equal(model.predict_proba(X)[:, 1], votes / 3)


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("left", np.zeros_like),
        ("left", lambda left: left + len(left)),
        ("feature", lambda feature: np.where(feature >= 0, 2, feature)),
        ("roots", lambda roots: roots - 1),
        ("roots", lambda roots: roots[:0]),
        ("vote", lambda vote: vote[1:]),
        ("threshold", lambda threshold: threshold.astype(float)),
    ],
)
def test_damaged_trees_are_refused(name, damage):
    X, s, _ = gaussians()
    trees = PUExtraTrees(0.3, n_estimators=2).fit(X, s).trees_
    check_trees(trees, 2)
    with pytest.raises(InputError, match="not a forest"):
        check_trees(trees._replace(**{name: damage(getattr(trees, name))}), 2)
