"""The classifier of PULSCAR and PULSNAR: boosted trees that weigh both sides equally."""

import numpy as np
from scipy.special import expit

from puprior.base.arrays import Floats, Ints, Mask
from puprior.base.parallel import thread_map
from puprior.base.seeds import derive_seed
from puprior.baselines.support.reduction import FOLDS, deal_folds
from puprior.scoring.stack.bins import fit_bins
from puprior.scoring.stack.boosting import MAX_COLUMNS
from puprior.scoring.stack.growth import BIN_BITS, Drawn, grow

TREES = 130
"""At the booster's rate of 0.15, these go as far as the authors' 100 trees at 0.2."""


def binned(X: Floats) -> Ints:
    return fit_bins(X).codes(X)


def held_out_chances(codes: Ints, labeled: Mask, seed: int, n_jobs: int = 1) -> Floats:
    """Each row's probability of being labeled, were the sides of equal size, in five folds."""
    folds = deal_folds(labeled, seed)

    def fit(fold: int) -> Floats:
        train = np.flatnonzero(folds != fold)
        return _boost(codes, labeled, train, derive_seed(seed, "trees", fold))[0]

    log_odds = np.array(thread_map(fit, range(FOLDS), n_jobs))
    return expit(log_odds[folds, np.arange(len(folds))])


def mean_gains(codes: Ints, labeled: Mask, seed: int) -> Floats:
    """Each column's mean gain a split, in a fit to all rows; 0 if no tree splits on it."""
    _, columns, gains = _boost(codes, labeled, np.arange(len(codes)), derive_seed(seed, "gains"))
    total, count = (np.bincount(columns, weights, codes.shape[1]) for weights in (gains, None))
    return total / count.clip(1)


def _boost(codes: Ints, labeled: Mask, train: Ints, seed: int) -> tuple[Floats, Ints, Floats]:
    """The log-odds of all rows, and the column and the gain of every split."""
    rng, known = np.random.default_rng(seed), labeled[train]

    def draw() -> tuple[Ints, Ints, Mask]:
        bag, columns = rng.random(len(train)) < 0.5, rng.permutation(codes.shape[1])[:MAX_COLUMNS]
        return columns, rng.integers(1 << BIN_BITS, size=len(columns)), bag

    drawn = Drawn(*map(np.array, zip(*(draw() for _ in range(TREES)), strict=True)))
    weights = np.where(known, (~known).sum() / known.sum(), 1.0)
    trees, _, gains = grow(codes[train], known * 1.0, np.ones(len(train)), drawn, weights=weights)
    return trees.log_odds(codes), trees.features[gains > 1e-9], gains[gains > 1e-9]
