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

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from puprior.base.arrays import MAX_DENSE_COLUMNS, Floats, Ints, Mask, Matrix, dense, zscore
from puprior.base.checks import check_count
from puprior.base.errors import InputError, NotApplicable, unknown, use_method
from puprior.base.sampling import fewest_groups
from puprior.base.seeds import derive_seed
from puprior.baselines.transforms.backend import find_backend
from puprior.baselines.transforms.bagged_networks import network_scores
from puprior.baselines.transforms.bagged_trees import tree_scores
from puprior.baselines.transforms.holdout import draw_pool
from puprior.baselines.transforms.svm import svm_scores

TRANSFORMS = ("svm_linear", "net_1", "net_5", "net_25", "svm_quadratic", "trees")
"""Simplest first: the order in which selection meets them."""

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
    resamples
        Bootstrap samples of each comparison during selection.
    device
        Where the networks train: "cpu", "cuda", "cuda:N", or "auto" for a GPU if torch sees one.
    """

    networks: int = 100
    trees: int = 1000
    folds: int = 10
    resamples: int = 1000
    device: str = "auto"

    def __post_init__(self) -> None:
        # With one member or one fold, no model could both learn from a row and leave it out.
        for name in ("networks", "trees", "folds"):
            check_count(getattr(self, name), name, least=2)
        check_count(self.resamples, "resamples")
        if not (
            isinstance(self.device, str) and re.fullmatch(r"auto|cpu|cuda(:\d+)?", self.device)
        ):
            raise InputError(
                f"device must be 'auto', 'cpu', 'cuda' or 'cuda:N', not {self.device!r}."
            )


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
) -> dict[str, Floats]:
    """Score the rows with every transform that applies.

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
    return _score(applicable(X), X, labeled, sizes, seed, n_jobs, groups)


def score_one(
    name: str,
    X: Matrix,
    labeled: Mask,
    *,
    sizes: Sizes = PAPER_SIZES,
    seed: int = 0,
    n_jobs: int = 1,
) -> Floats:
    """The entry ``name`` of :func:`score_all`, without the work for the others."""
    if name not in TRANSFORMS:
        raise unknown("transform", name, TRANSFORMS)
    if name not in applicable(X):
        raise NotApplicable(
            f"The transform {name!r} needs dense rows, and this sparse matrix of {X.shape[0]:,} x "
            f"{X.shape[1]:,} is too large to be made dense. Use 'svm_linear'."
        )
    return _score([name], X, labeled, sizes, seed, n_jobs)[name]


def generator(name: str, seed: int) -> np.random.Generator:
    """A transform's own random stream. It draws the pool, then the bags or folds, then the rest."""
    return np.random.default_rng(derive_seed(seed, "transform", name))


def _score(
    names: Sequence[str],
    X: Matrix,
    labeled: Mask,
    sizes: Sizes,
    seed: int,
    n_jobs: int,
    groups: Ints | None = None,
) -> dict[str, Floats]:
    if fewest_groups(labeled, groups) < 2:
        raise NotApplicable(
            "Out-of-sample scores need at least 2 labeled and 2 unlabeled rows in different "
            f"groups, not {labeled.sum():,} and {(~labeled).sum():,}. Add rows, or use a method "
            f"that reads the features, such as {use_method('distcurve_raw')}."
        )
    features = _Features(X)
    if features.constant:
        return {name: np.full(len(labeled), labeled.mean()) for name in names}
    # BLAS threads would change the order of sums, and so the scores.
    with threadpool_limits(1, "blas"):
        return {
            name: _transform(name, features, labeled, sizes, seed, n_jobs, groups) for name in names
        }


class _Features:
    """The columns that vary, as given and z-scored. Wide sparse input stays as it is."""

    def __init__(self, X: Matrix) -> None:
        if _stays_sparse(X):
            self.raw = X
            self.constant = (X.max(axis=0) != X.min(axis=0)).nnz == 0
        else:
            X = dense(X)
            varies = X.max(axis=0) > X.min(axis=0)
            self.raw = X if varies.all() else X[:, varies]
            self.constant = not varies.any()

    @cached_property
    def scaled(self) -> Matrix:
        if sparse.issparse(self.raw):
            # One factor for all columns changes no score, and keeps the values within float32.
            return self.raw / np.abs(self.raw.data).max()
        scaled = np.empty(self.raw.shape, np.float32)
        for start in range(0, scaled.shape[1], _COLUMNS_AT_ONCE):
            columns = slice(start, start + _COLUMNS_AT_ONCE)
            block = np.ascontiguousarray(self.raw[:, columns], np.float64)
            # Squares of very large or very small values would leave the range of a float.
            scaled[:, columns] = zscore(block / np.abs(block).max(axis=0))
        return scaled


def _transform(
    name: str,
    features: _Features,
    labeled: Mask,
    sizes: Sizes,
    seed: int,
    n_jobs: int,
    groups: Ints | None,
) -> Floats:
    rng = generator(name, seed)
    pool = draw_pool(
        labeled, MAX_QUADRATIC_ROWS if name == "svm_quadratic" else MAX_ROWS, rng, groups
    )
    if name == "trees":
        scores = tree_scores(features.raw, pool, sizes.trees, rng, n_jobs)
    elif name in _HIDDEN_UNITS:
        hidden, backend = _HIDDEN_UNITS[name], find_backend(sizes.device)
        scores = network_scores(features.scaled, pool, hidden, sizes.networks, backend, rng, n_jobs)
    else:
        degree = 1 if name == "svm_linear" else 2
        scores = svm_scores(features.scaled, pool, degree, sizes.folds, rng, n_jobs)
    return pool.rescale(scores)


def _stays_sparse(X: Matrix) -> bool:
    n_rows, n_columns = X.shape
    return sparse.issparse(X) and (
        n_columns > MAX_DENSE_COLUMNS or n_rows * n_columns > MAX_DENSE_CELLS
    )
