"""Rows for KM, TIcE, PE-DR and penalised L1: cut down to a workable size, and dealt into folds.

Constant columns are dropped. Over 1,000 varying columns are replaced by 50 singular components. Too
many rows are thinned at random, the larger side first: to 12,000 for KM, 20,000 for PE-DR and
penalised L1, and 50,000 for TIcE and the baselines for biased labels. Sparse and dense input give
the same answer.
"""

from typing import Literal

import numpy as np
from scipy import sparse

from puprior.base.arrays import Floats, Ints, Mask, Matrix, dense
from puprior.base.errors import InputError, NotApplicable, use_method
from puprior.base.sampling import draw_folds, thinned_rows
from puprior.base.seeds import derive_seed
from puprior.prior.sample import Sample

# Five folds are the default of TIcE, PE-DR and penalised L1. The limits on size were set by hand.
FOLDS = 5
MAX_COLUMNS = 1000
COMPONENTS = 50
"""More than ``MAX_COLUMNS`` varying columns are replaced by this many singular components."""

Standardize = bool | Literal["auto"]
"""Whether to z-score the columns. "auto" does, unless they are so many that they are reduced."""


def reduce_features(
    sample: Sample, max_rows: int, standardize: Standardize = False
) -> tuple[Floats, Mask]:
    """Return at most ``max_rows`` dense float64 rows without constant columns, and their labels."""
    if standardize not in (True, False, "auto"):
        raise InputError(f"standardize must be True, False or 'auto', not {standardize!r}.")
    key = "features", min(max_rows, len(sample.labeled)), standardize
    return sample.once(key, lambda: _reduce(sample, max_rows, standardize))


def _reduce(sample: Sample, max_rows: int, standardize: Standardize) -> tuple[Floats, Mask]:
    rng = np.random.default_rng(derive_seed(sample.seed, "subsample"))
    kept = thinned_rows(sample.labeled, max_rows, rng)
    X = sample.values[kept].astype(np.float64, copy=False)
    low, high = dense(X.min(axis=0)).ravel(), dense(X.max(axis=0)).ravel()
    varies = np.flatnonzero(low < high)
    if not len(varies):
        raise NotApplicable(
            "This method compares rows, and all the rows that it read are the same. "
            f"Add a feature that varies, or use {use_method('auto')}."
        )
    # Scaling by a power of two keeps the squares finite, and changes no method's answer.
    X = X[:, varies] * 2.0 ** -np.frexp(np.maximum(high, -low)[varies].max())[1].clip(-1000)
    wide = len(varies) > MAX_COLUMNS
    if not wide if standardize == "auto" else standardize:
        X = _unit_spread(X)
    if wide:
        # Imported here because it takes longer than these methods do on most tables.
        from sklearn.utils.extmath import randomized_svd

        seed = derive_seed(sample.seed, "components")
        left, lengths, _ = randomized_svd(X, COMPONENTS, n_iter=3, random_state=seed)
        X = left * lengths
    return np.ascontiguousarray(dense(X)), sample.labeled[kept]


def _unit_spread(X: Matrix) -> Matrix:
    if not sparse.issparse(X):
        return X / X.std(axis=0).clip(1e-300)
    X = sparse.csr_array(X)
    variances = (X * X).mean(axis=0) - X.mean(axis=0) ** 2
    return sparse.csr_matrix(X @ sparse.diags(variances.clip(1e-300) ** -0.5))


def deal_folds(strata: Mask, seed: int) -> Ints:
    """Deal the rows of each stratum at random into ``FOLDS`` folds of equal size."""
    return draw_folds(strata, FOLDS, np.random.default_rng(derive_seed(seed, "folds")))


def rows_for_folds(
    sample: Sample, method: str, max_rows: int, standardize: Standardize = False
) -> tuple[Floats, Mask, Ints]:
    """:func:`reduce_features`, and each row's fold, for a ``method`` that cross-validates."""
    if min(sample.n_labeled, sample.n_unlabeled) < FOLDS:
        raise NotApplicable(
            f"{method} needs {FOLDS} labeled and {FOLDS} unlabeled rows to cross-validate, not "
            f"{sample.n_labeled:,} and {sample.n_unlabeled:,}. Use {use_method('km2')}."
        )
    X, labeled = reduce_features(sample, max_rows, standardize)
    return X, labeled, deal_folds(labeled, sample.seed)
