"""Scores that learn from checked rows."""

import numpy as np
from scipy import sparse
from scipy.special import expit

from puprior.base.arrays import Floats, Ints, Matrix
from puprior.base.parallel import thread_map
from puprior.base.sampling import draw_folds, subsample
from puprior.base.seeds import derive_seed
from puprior.base.stored import row_slices
from puprior.data.object import Data
from puprior.scoring.learning.features import fit_reader
from puprior.scoring.stack.linear import fit_ridge
from puprior.scoring.stack.link import softplus

FOLDS, CAP, MANY_KNOWN = 5, 3000, 50


def learned_scores(data: Data, first: Floats, outcomes: Floats, seed: int, n_jobs: int) -> Floats:
    """Every row's score, from the ``first`` scores and the checks. Higher is more positive."""
    checked, known = ~np.isnan(outcomes), data.labeled
    if data.X is None or (not checked.any() and known.sum() >= MANY_KNOWN and np.ptp(first)):
        return first
    rng = np.random.default_rng(derive_seed(seed, "learning"))
    sides = known, ~known & (outcomes != 1), checked
    parts = [subsample(np.flatnonzero(side), CAP, rng) for side in sides]
    rows, positive = np.concatenate(parts), known | (outcomes == 1)
    read, folds = fit_reader(data, data.X[rows]), draw_folds(positive, FOLDS, rng, data.groups)
    blocks = np.array([b.rows for b in data.blocks or ()], bool).reshape(-1, len(known)).T

    def design(rows: Ints, is_check: Floats) -> Matrix:
        values, on = sparse.csr_matrix(read(data.X[rows]).values), is_check[:, None]
        levels = np.hstack([3 * on, 3 * blocks[rows] * (1 - on), 1.5 * blocks[rows] * on])
        return sparse.hstack([values, values.multiply(on / 2), levels], "csr", np.float32)

    train = design(rows, np.repeat([0.0, 0.0, 1.0], [*map(len, parts)]))

    def fit(fold: int) -> Floats:
        kept, y = folds[rows] != fold, positive[rows]

        def loss(f: Floats, _: float) -> tuple[float, Floats, float]:
            return float(kept @ (softplus(f) - y * f)), kept * (expit(f) - y), 0.0

        return fit_ridge(train, loss, 1.0, np.zeros(train.shape[1] + 2), maxiter=30)

    thetas = np.array(thread_map(fit, range(FOLDS + 1), n_jobs))
    own = np.where(known | checked, folds, FOLDS)

    def score(part: slice) -> Floats:
        rows = np.arange(*part.indices(len(known)))
        lines = design(rows, np.ones(len(rows))) @ thetas[:, 2:].T + thetas[:, 0]
        return lines[np.arange(len(rows)), own[rows]]

    return np.concatenate(thread_map(score, row_slices(data.X), n_jobs))
