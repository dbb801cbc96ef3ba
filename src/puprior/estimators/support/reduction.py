"""Rows for KM, TIcE, PE-DR and penalised L1: cut down to a workable size, and dealt into folds."""

from typing import Literal

import numpy as np
from scipy import sparse
from sklearn.preprocessing import StandardScaler
from sklearn.utils.extmath import randomized_svd

from puprior.base.arrays import Floats, Ints, Mask
from puprior.base.errors import InputError, NotApplicable
from puprior.base.folds import stratified_folds
from puprior.base.seeds import derive_seed
from puprior.estimators.types import Sample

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
    kept = _subsample(sample, max_rows)
    X = sample.values[kept].astype(np.float64, copy=False)
    low, high = X.min(axis=0), X.max(axis=0)
    if sparse.issparse(X):
        low, high = low.toarray().ravel(), high.toarray().ravel()
    varies = np.flatnonzero(low < high)
    if not len(varies):
        raise NotApplicable(
            "This method compares rows, and all the rows that it read are the same. "
            "Add a feature that varies, or use method='auto'."
        )
    # No method minds a common factor. A power of two is exact, and keeps the squares finite.
    X = X[:, varies] * 2.0 ** -np.frexp(np.maximum(high, -low)[varies].max())[1].clip(-1000)
    wide = len(varies) > MAX_COLUMNS
    if not wide if standardize == "auto" else standardize:
        X = StandardScaler(with_mean=False).fit_transform(X)
    if wide:
        seed = derive_seed(sample.seed, "components")
        left, lengths, _ = randomized_svd(X, COMPONENTS, n_iter=3, random_state=seed)
        X = left * lengths
    return np.ascontiguousarray(X.toarray() if sparse.issparse(X) else X), sample.labeled[kept]


def _subsample(sample: Sample, max_rows: int) -> Mask:
    """Thin the larger sample, or both once they are the same size; ``alpha`` stays what it was."""
    limit = max(max_rows // 2, max_rows - min(sample.n_labeled, sample.n_unlabeled))
    rng = np.random.default_rng(derive_seed(sample.seed, "subsample"))
    kept = np.zeros_like(sample.labeled)
    for rows in np.flatnonzero(sample.labeled), np.flatnonzero(~sample.labeled):
        kept[rng.choice(rows, min(limit, len(rows)), replace=False)] = True
    return kept


def deal_folds(strata: Mask, seed: int) -> Ints:
    """Deal the rows of each stratum at random into ``FOLDS`` folds of equal size."""
    return stratified_folds(strata, FOLDS, np.random.default_rng(derive_seed(seed, "folds")))


def require_full_folds(sample: Sample, method: str) -> None:
    if min(sample.n_labeled, sample.n_unlabeled) < FOLDS:
        raise NotApplicable(
            f"{method} needs {FOLDS} labeled and {FOLDS} unlabeled rows to cross-validate, not "
            f"{sample.n_labeled:,} and {sample.n_unlabeled:,}. Use method='km2'."
        )
