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
        return _boost(codes, labeled, train, derive_seed(seed, "trees", fold))

    log_odds = np.array(thread_map(fit, range(FOLDS), n_jobs))
    return expit(log_odds[folds, np.arange(len(folds))])


def mean_gains(codes: Ints, labeled: Mask, seed: int) -> Floats:
    """Each column's mean gain a split, in a fit to all rows; 0 if no tree splits on it."""
    totals = np.zeros((2, codes.shape[1]))
    _boost(codes, labeled, np.arange(len(codes)), derive_seed(seed, "gains"), totals)
    return totals[0] / totals[1].clip(1)


def split_gains(codes: Ints, steps: Floats, splits: Ints) -> Floats:
    """By how much each split of a tree lowers twice the loss, to second order.

    ``steps`` holds each row's gradient and curvature, and ``splits`` each node's column and cut.
    """
    node, sums = np.zeros(len(codes), np.intp), np.zeros((2, 2 * LEAVES - 1))
    sums[:, 0] = steps.sum(axis=0)
    for _ in range(DEPTH):
        node = 2 * node + 1 + (codes[np.arange(len(codes)), splits[0, node]] >= splits[1, node])
        sums += [np.bincount(node, values, sums.shape[1]) for values in steps.T]
    worth = sums[0] ** 2 / (sums[1] + DAMPING)
    return worth[1::2] + worth[2::2] - worth[: LEAVES - 1]


def _boost(
    codes: Ints, labeled: Mask, train: Ints, seed: int, totals: Floats | None = None
) -> Floats:
    """The log-odds of all rows. Each column's gains and count of splits are added to ``totals``."""
    rng, f = np.random.default_rng(seed), np.zeros(len(codes))
    weights = np.where(labeled, (~labeled[train]).sum() / labeled[train].sum(), 1.0)
    splits, leaves = np.empty((2, LEAVES - 1), np.int64), np.empty(LEAVES)
    sums = workspace(len(codes), min(codes.shape[1], MAX_COLUMNS))[2:]
    for _ in range(TREES):
        rows = train[rng.random(len(train)) < 0.5]
        columns = rng.permutation(codes.shape[1])[:MAX_COLUMNS]
        chance = expit(f[rows])
        steps = np.column_stack([labeled[rows] - chance, chance * (1 - chance)])
        steps *= weights[rows, None]
        offsets = rng.integers(BIN_WIDTH, size=len(columns))
        space, drawn = (rows.astype(np.uint32), steps, *sums), (columns.astype(np.uint32), offsets)
        add_tree(codes, f, space, drawn, splits, leaves)
        if totals is not None:
            gains = split_gains(codes[rows], steps, splits)
            made = gains > 1e-9
            totals += [np.bincount(splits[0, made], w, codes.shape[1]) for w in (gains[made], None)]
    return f
