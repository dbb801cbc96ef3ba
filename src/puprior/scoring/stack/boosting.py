"""Gradient-boosted trees, under the likelihood of :mod:`.link` or the plain logistic one.

Each tree sees half of the rows and some of the columns, cut into 16 bins at a random offset. So
one tree is cheap, and many trees together can put a threshold anywhere.
"""

import math
from functools import partial

import numpy as np

from puprior.base.arrays import Floats, Ints, Mask, Matrix
from puprior.scoring.boosted import Boosted
from puprior.scoring.stack.bins import CODES, fit_bins
from puprior.scoring.stack.growth import BIN_BITS, Drawn, grow
from puprior.scoring.stack.link import START_BIAS, START_CEILING, log_odds, log_ratio
from puprior.scoring.stack.views import Predict, Views

# Chosen on the development list.
STAGES = (12, 25, 50, 100, 200)
"""Scores are taken after these numbers of trees."""
MAX_COLUMNS = 40
MIN_PLAIN_COLUMNS = 20
_SUREST = 50  # log-odds beyond this would change nothing, and might overflow


def boosted_trees(views: Views, labeled: Mask, rng: np.random.Generator) -> list[Predict]:
    against, odds = np.full(len(labeled), math.exp(-START_BIAS)), log_odds(labeled)
    top, targets, grown, stages = odds + START_CEILING, labeled * 1.0, [], list[Predict]()
    for count in np.diff(STAGES, prepend=0).tolist():
        trees, top, _ = grow(views.codes, targets, against, _draw(views.codes, count, 2, rng), top)
        grown.append(trees)
        trees = Boosted(*map(np.concatenate, zip(*grown, strict=True)))
        stages.append(partial(_predict, trees, top - odds))
    return stages


def _predict(trees: Boosted, ceiling: float, views: Views) -> Floats:
    return log_ratio(START_BIAS + trees.log_odds(views.codes), ceiling)


def fit_boosted(
    X: Matrix, targets: Floats, start: Floats, count: int, rng: np.random.Generator
) -> Boosted:
    """Trees to add to the log-odds ``start``, so as to lower the cross-entropy to ``targets``."""
    bins = fit_bins(X)
    codes, cuts = bins.codes(X), bins.cuts
    # A missing value mostly shares its bin with the lowest ones, so it gets a column of its own.
    gaps = np.flatnonzero((codes == 0).any(axis=0))
    codes = np.hstack([codes, (codes[:, gaps] > 0) * np.uint8(CODES - 1)])
    cuts = np.vstack([cuts, np.tile(np.r_[np.full(CODES, -np.inf), np.inf], (len(gaps), 1))])
    against = np.exp(-start.clip(-_SUREST, _SUREST), dtype=float)
    # Probabilities are far less noisy than labels, so a tree on them may see more columns.
    drawn = _draw(codes, count, MIN_PLAIN_COLUMNS, rng)
    columns, last_left, leaves = grow(codes, targets, against, drawn).trees
    features = np.r_[np.arange(X.shape[1]), gaps][columns]
    return Boosted(features, cuts[columns, last_left.astype(int) + 1], leaves)


def _draw(codes: Ints, count: int, least: int, rng: np.random.Generator) -> Drawn:
    n, d = codes.shape
    width = min(d, MAX_COLUMNS, max(least, (d + 1) // 2))
    columns = rng.permuted(np.tile(np.arange(d), (count, 1)), axis=1)[:, :width]
    offsets = rng.integers(1 << BIN_BITS, size=columns.shape)
    return Drawn(columns, offsets, rng.integers(2, size=(count, n), dtype=np.bool_))
