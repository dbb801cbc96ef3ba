"""Stratified folds."""

import numpy as np

from puprior.base.arrays import Ints, Mask


def stratified_folds(strata: Mask, count: int, rng: np.random.Generator) -> Ints:
    """Each row's fold, dealing the rows of each stratum at random into ``count`` equal parts."""
    order = rng.permutation(len(strata))
    folds = np.empty(len(strata), np.intp)
    folds[order[np.argsort(strata[order], kind="stable")]] = np.arange(len(strata)) % count
    return folds
