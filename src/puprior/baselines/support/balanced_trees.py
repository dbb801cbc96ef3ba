"""The classifier of PULSCAR and PULSNAR: boosted trees that weigh both sides equally."""

import numpy as np
from scipy.special import expit

from puprior.base.arrays import Floats, Ints, Mask
from puprior.base.parallel import thread_map
from puprior.base.seeds import derive_seed
from puprior.baselines.support.reduction import FOLDS, deal_folds
from puprior.scoring.stack.bins import fit_bins
from puprior.scoring.stack.boosting import DAMPING, DEPTH, MAX_COLUMNS, add_tree, workspace

TREES = 130
"""At the booster's rate of 0.15, these go as far as the authors' 100 trees at 0.2."""
BIN_WIDTH = 16
LEAVES = 2**DEPTH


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
    rng, f = np.random.default_rng(seed), np.zeros(len(codes))
    weights = np.where(labeled, (~labeled[train]).sum() / labeled[train].sum(), 1.0)
    splits, leaves = np.empty((TREES, 2, LEAVES - 1), np.int64), np.empty(LEAVES)
    *_, node, sums, _ = workspace(len(codes), min(codes.shape[1], MAX_COLUMNS))
    totals = np.empty((TREES, 2 * LEAVES - 1, 2))  # each node's gradient and curvature
    for tree in range(TREES):
        rows = train[rng.random(len(train)) < 0.5]
        columns = rng.permutation(codes.shape[1])[:MAX_COLUMNS]
        chance = expit(f[rows])
        steps = np.column_stack([labeled[rows] - chance, chance * (1 - chance)])
        steps *= weights[rows, None]
        offsets = rng.integers(BIN_WIDTH, size=len(columns))
        space = rows.astype(np.uint32), steps, node, sums, totals[tree]
        add_tree(codes, f, space, (columns.astype(np.uint32), offsets), splits[tree], leaves)
    # XGBoost's gain: by how much a split lowers twice the loss, to second order.
    scores = totals[..., 0] ** 2 / (totals[..., 1] + DAMPING)
    gains = scores[:, 1::2] + scores[:, 2::2] - scores[:, : LEAVES - 1]
    return f, splits[:, 0][gains > 1e-9], gains[gains > 1e-9]
