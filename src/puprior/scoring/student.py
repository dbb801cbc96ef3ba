"""The small model that carries out-of-sample probabilities over to new rows.

It is distilled from those probabilities, which are far less noisy than labels. A hidden positive's
missing label does not lower its target, so the predictions hold for the training rows too.
"""

from functools import partial

import numpy as np
from scipy import sparse
from scipy.special import expit

from puprior.base.arrays import MAX_DENSE_COLUMNS, Floats, Mask, Matrix, dense, fill_missing
from puprior.base.association import LARGEST, promising_columns
from puprior.base.sampling import capped_rows
from puprior.base.seeds import derive_seed
from puprior.scoring.boosted import Boosted
from puprior.scoring.calibration import Calibration, calibrate
from puprior.scoring.stack.boosting import fit_boosted
from puprior.scoring.stack.linear import fit_ridge
from puprior.scoring.stack.link import soft_loss
from puprior.scoring.student_model import Linear, Student, fill_and_clip, joint_log_odds

# These were set by hand.
TREES = 150
MAX_TREE_COLUMNS = 200
TAIL = 0.005
"""The share of a dense column's values that the linear part clips at each end."""
PENALTY = 1.0
"""On the weights of standardised columns."""
SPARSE_SPREAD = 0.2
"""Stands in for the standard deviation of a sparse column within [-1, 1]."""


def fit_student(
    X: Matrix,
    labeled: Mask,
    targets: Floats,
    alpha: float,
    seed: int,
    n_jobs: int | None,
    weights: Floats | None = None,
) -> Student:
    """Learn ``targets``, each row's out-of-sample probability of being positive.

    ``weights`` are those of :func:`.calibrate`.
    """
    linear, boosted = fit_log_odds(X, labeled, targets, seed)
    # The fitted log-odds are underconfident, as they average over the targets' noise. Calibrated
    # on the labels behind those targets, they are overconfident. The mean is better than either.
    knots, sure = calibrate(
        joint_log_odds(linear, boosted, X, n_jobs), labeled, alpha, weights=weights
    )
    return Student(linear, boosted, Calibration(knots, (expit(knots) + sure) / 2))


def fit_log_odds(
    X: Matrix, labeled: Mask, targets: Floats, seed: int, trees: int = TREES
) -> tuple[Linear, Boosted]:
    """The two parts whose log-odds add up."""
    rng = np.random.default_rng(derive_seed(seed, "student"))
    rows = capped_rows(labeled, rng)
    sample, targets = X[rows], targets[rows]
    if X.shape[1] <= MAX_DENSE_COLUMNS:
        sample = dense(sample)
    linear, kept = fit_linear(sample, targets), promising_columns(sample, targets, MAX_TREE_COLUMNS)
    boosted = fit_boosted(sample[:, kept], targets, linear.log_odds(sample), trees, rng)
    return linear, boosted._replace(features=kept[boosted.features])


def fit_linear(X: Matrix, targets: Floats) -> Linear:
    """Standardise the columns, and minimise the cross-entropy to ``targets``."""
    filled, is_sparse = fill_missing(X), sparse.issparse(X)
    if is_sparse:
        low, high = (dense(v).ravel() for v in (filled.min(axis=0), filled.max(axis=0)))
        fill = np.zeros_like(low)
    else:
        low, fill, high = np.quantile(filled, [TAIL, 0.5, 1 - TAIL], axis=0, method="nearest")
    low, fill, high = np.clip([low, fill, high], -LARGEST, LARGEST)
    X = fill_and_clip(X, low, high, fill)
    spread = SPARSE_SPREAD * np.maximum(high - low, 1) if is_sparse else X.std(axis=0)
    scale = np.divide(1, spread, out=np.zeros(len(low)), where=(high > low) & (spread > 1e-30))
    centre = np.zeros(len(low)) if is_sparse else X.mean(axis=0)
    X = X @ sparse.diags(scale) if is_sparse else np.multiply(X - centre, scale, out=X)
    X = X.astype(np.float32) if X.shape[1] > MAX_DENSE_COLUMNS else X
    loss, start = partial(soft_loss, targets=targets), np.zeros(len(low) + 2)
    theta = fit_ridge(X, loss, PENALTY, start, maxiter=100, ftol=1e-6)
    weights = theta[2:] * scale
    return Linear(low, high, fill, weights, theta[:1] - centre @ weights)
