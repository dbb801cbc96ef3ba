"""The six univariate transforms of Zeiberg, Jain and Radivojac (2020).

Each gives every row an out-of-sample estimate of Pr(labeled | x).

A sparse matrix of over 500 columns gets the linear SVM alone. The models train on at most 50,000
rows, or 12,000 for the quadratic SVM, and score every row. Small ensembles give noisier scores,
which makes selection favour the SVMs.

Departures from the paper and its authors' programs:

- The networks have one hidden layer, which is the usual reading of "two-layer". The authors' later
  programs have two.
- They are trained by Adam on the log loss in batches, and not by full-batch Rprop on the squared
  error, which needs more passes. Steps are limited as well as epochs, because a large sample takes
  many steps an epoch.
- The trees cut at 64 to 256 quantiles of each feature, for speed, and break ties at random.
- A row that is in every bag is taken out of one, so that it gets a real score.
- Z-scores are taken once over all rows, which uses no labels and lets the folds share a kernel.
  Folds are stratified and have one cost, so their decision values share a scale.
- The SVM solver stops after the work of 300 passes over the rows. Heavy tails or a lack of signal
  can reach that limit, and the solution is then approximate.
- Platt's sigmoid has his softened targets, and a positive slope.
- Selection uses the paper's bootstrap test, where the programs take the highest AUC. The order of
  complexity is that in which the paper lists how often each transform won.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from puprior.base.arrays import MAX_DENSE_COLUMNS, Floats, Ints, Mask, Matrix, dense, zscore
from puprior.base.checks import check_count
from puprior.base.devices import check_device
from puprior.base.errors import NotApplicable, unknown, use_method
from puprior.base.sampling import fewest_groups
from puprior.base.seeds import derive_seed
from puprior.baselines.transforms.backend import find_backend
from puprior.baselines.transforms.bagged_networks import network_scores
from puprior.baselines.transforms.bagged_trees import tree_scores
from puprior.baselines.transforms.holdout import draw_pool
from puprior.baselines.transforms.svm import svm_scores

TRANSFORMS = ("svm_linear", "net_1", "net_5", "net_25", "svm_quadratic", "trees")
"""Simplest first: the order in which selection meets them."""

# These limits on memory and time were set by hand.
MAX_DENSE_CELLS = 100_000_000
"""A larger sparse matrix stays sparse, however narrow it is."""
# Most rows to train on. The quadratic SVM may hold a square matrix of that side.
MAX_ROWS = 50_000
MAX_QUADRATIC_ROWS = 12_000

_HIDDEN_UNITS = {"net_1": 1, "net_5": 5, "net_25": 25}
_COLUMNS_AT_ONCE = 16


@dataclass(frozen=True)
class Sizes:
    """How much work the transforms do. The defaults are the paper's.

    Attributes
    ----------
    networks
        Members of each of the three ensembles of networks.
    trees
        Members of the ensemble of trees.
    folds
        Cross-validation folds of the two SVMs.
    device
        Where the networks train: "cpu", "cuda", "cuda:N", or "auto" for a GPU if torch sees one.
    """

    networks: int = 100
    trees: int = 1000
    folds: int = 10
    device: str = "auto"

    def __post_init__(self) -> None:
        # With one member or one fold, no model could both learn from a row and leave it out.
        for name in ("networks", "trees", "folds"):
            check_count(getattr(self, name), name, least=2)
        check_device(self.device)


PAPER_SIZES = Sizes()


def applicable(X: Matrix) -> tuple[str, ...]:
    """The transforms that apply to ``X``: all six, or on wide sparse input the linear SVM."""
    return TRANSFORMS[:1] if _stays_sparse(X) else TRANSFORMS


def score_all(
    X: Matrix,
    labeled: Mask,
    *,
    sizes: Sizes = PAPER_SIZES,
    seed: int = 0,
    n_jobs: int = 1,
    groups: Ints | None = None,
    only: str | None = None,
) -> dict[str, Floats]:
    """Score the rows with every transform that applies, or with ``only`` that one.

    Parameters
    ----------
    X : array or CSR matrix of shape (n_rows, n_features)
        Finite values.
    labeled : shape (n_rows,)
        True for the labeled positives.
    groups : shape (n_rows,)
        Rows that no fold or bag may split. The paper has none.

    Returns
    -------
    dict
        By name, simplest first: each row's Pr(labeled | x) from models that never saw its label.
    """
    names = applicable(X) if only is None else (only,)
    if fewest_groups(labeled, groups) < 2:
        raise NotApplicable(
            "Out-of-sample scores need at least 2 labeled and 2 unlabeled rows in different "
            f"groups, not {labeled.sum():,} and {(~labeled).sum():,}. Add rows, or use a method "
            f"that reads the features, such as {use_method('distcurve_raw')}."
        )
    X = X if _stays_sparse(X) else dense(X)
    varies = dense(X.max(axis=0)) > dense(X.min(axis=0))
    if not varies.any():
        return {name: np.full(len(labeled), labeled.mean()) for name in names}
    X = X if sparse.issparse(X) or varies.all() else X[:, varies]
    scaled = cache(lambda: _scale(X))  # the trees do without this copy

    def score(name: str) -> Floats:
        rng, quadratic = generator(name, seed), name == "svm_quadratic"
        pool = draw_pool(labeled, MAX_QUADRATIC_ROWS if quadratic else MAX_ROWS, rng, groups)
        if name == "trees":
            scores = tree_scores(X, pool, sizes.trees, rng, n_jobs)
        elif name in _HIDDEN_UNITS:
            hidden, backend = _HIDDEN_UNITS[name], find_backend(sizes.device)
            scores = network_scores(scaled(), pool, hidden, sizes.networks, backend, rng, n_jobs)
        else:
            scores = svm_scores(scaled(), pool, 2 if quadratic else 1, sizes.folds, rng, n_jobs)
        return pool.rescale(scores)

    # BLAS threads would change the order of sums, and so the scores.
    with threadpool_limits(1, "blas"):
        return {name: score(name) for name in names}


def score_one(name: str, X: Matrix, labeled: Mask, **settings: Any) -> Floats:
    """The entry ``name`` of :func:`score_all`, without the work for the others."""
    if name not in TRANSFORMS:
        raise unknown("transform", name, TRANSFORMS)
    if name not in applicable(X):
        raise NotApplicable(
            f"The transform {name!r} needs dense rows, and this sparse matrix of {X.shape[0]:,} x "
            f"{X.shape[1]:,} is too large to be made dense. Use 'svm_linear'."
        )
    return score_all(X, labeled, only=name, **settings)[name]


def generator(name: str, seed: int) -> np.random.Generator:
    """A transform's own random stream. It draws the pool, then the bags or folds, then the rest."""
    return np.random.default_rng(derive_seed(seed, "transform", name))


def _scale(X: Matrix) -> Matrix:
    """Z-scores in float32, or a sparse matrix divided by its largest value."""
    if sparse.issparse(X):
        # One factor for all columns changes no score, and keeps the values within float32.
        return X / np.abs(X.data).max()
    scaled = np.empty(X.shape, np.float32)
    for start in range(0, X.shape[1], _COLUMNS_AT_ONCE):
        columns = slice(start, start + _COLUMNS_AT_ONCE)
        block = np.ascontiguousarray(X[:, columns], np.float64)
        # Squares of very large or very small values would leave the range of a float.
        scaled[:, columns] = zscore(block / np.abs(block).max(axis=0))
    return scaled


def _stays_sparse(X: Matrix) -> bool:
    n, d = X.shape
    return sparse.issparse(X) and (d > MAX_DENSE_COLUMNS or n * d > MAX_DENSE_CELLS)
