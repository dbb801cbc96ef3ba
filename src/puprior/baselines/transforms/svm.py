"""Cross-validated SVMs with the kernel (x . y + 1) ** degree, and Platt's correction."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from puprior.base.arrays import Floats, Ints, Mask, Matrix
from puprior.base.parallel import thread_map
from puprior.base.sampling import draw_folds, fewest_groups
from puprior.baselines.transforms import hinge
from puprior.baselines.transforms.holdout import Pool

# With fewer rows than this to each degree-2 feature, the kernel matrix is faster than the features:
# its rows are longer, but are read only when a coefficient changes. Set by hand, from timings.
ROWS_PER_FEATURE = 8
_BLOCK_CELLS, _MIN_SLOPE = 2**22, 1e-3  # set by hand


def svm_scores(
    X: Matrix, pool: Pool, degree: int, folds: int, rng: np.random.Generator, n_jobs: int
) -> Floats:
    """Pr(labeled | x) from the SVM that held out each row. ``X`` may be sparse for degree 1."""
    count = min(folds, fewest_groups(pool.labeled, pool.groups))
    fold = draw_folds(pool.labeled, count, rng, pool.groups)
    values = decision_values(X, pool, degree, fold, rng, n_jobs)
    return platt(values[pool.rows], pool.labeled)(values)


def decision_values(
    X: Matrix, pool: Pool, degree: int, fold: Ints, rng: np.random.Generator, n_jobs: int
) -> Floats:
    """Out-of-fold decision values of SVMs that weigh both kinds of row equally.

    As in SVM-light, an error on an unlabeled row costs 1 / r ** 2, where r is the mean distance of
    the rows from the origin in the kernel's space.
    """
    train = X if len(pool.rows) == X.shape[0] else X[pool.rows]
    n_rows, width = train.shape
    use_kernel = degree == 2 and ROWS_PER_FEATURE * width * (width + 3) // 2 > n_rows

    def expand(rows: Matrix) -> Matrix:
        if use_kernel:
            return quadratic_kernel(rows, train)
        return quadratic_features(rows) if degree == 2 else rows

    design = hinge.lay_out(expand(train), use_kernel)
    cost = 1 / (np.sqrt(design.diagonal).mean() ** 2 or 1.0)
    signs = np.where(pool.labeled, 1.0, -1.0)
    seeds = rng.integers(2**32, size=fold.max() + 1)
    fold_of_row = fold[pool.twin]
    values = np.empty(X.shape[0])

    def hold_out(k: int) -> None:
        labeled, unlabeled = pool.labeled & (fold != k), ~pool.labeled & (fold != k)
        costs = cost * (unlabeled + labeled * (unlabeled.sum() / labeled.sum()))
        coefficients, combination, bias = hinge.solve(design, signs, costs, seeds[k])
        rows = np.flatnonzero(fold_of_row == k)
        if use_kernel:
            values[pool.rows[fold == k]] = combination[fold == k] + bias
            rows = np.setdiff1d(rows, pool.rows, assume_unique=True)
            combination = coefficients.astype(np.float32)
        step = len(rows) if sparse.issparse(X) else max(1, _BLOCK_CELLS // design.width)
        for start in range(0, len(rows), step):
            block = rows[start : start + step]
            values[block] = expand(X[block]) @ combination + bias

    thread_map(hold_out, range(len(seeds)), n_jobs, f"SVM of degree {degree}")
    return values


def quadratic_kernel(X: Floats, Y: Floats) -> Floats:
    """(x . y + 1) ** 2 - 1. The constant only repeats the bias, so it is left out."""
    kernel = X @ np.ascontiguousarray(Y.T)
    for block in np.array_split(kernel, max(1, kernel.size // 2**16)):
        block *= block + 2
    return kernel


def quadratic_features(X: Floats) -> Floats:
    """Rows whose dot products are :func:`quadratic_kernel`."""
    n_rows, width = X.shape
    features = np.empty((n_rows, width * (width + 3) // 2), X.dtype)
    stretched = X * X.dtype.type(np.sqrt(2))
    features[:, :width], features[:, width : 2 * width] = stretched, X * X
    start = 2 * width
    for j in range(1, width):
        np.multiply(stretched[:, :j], X[:, j, None], out=features[:, start : start + j])
        start += j
    return features


def platt(values: Floats, labeled: Mask) -> Callable[[Floats], Floats]:
    """Fit Platt's (1999) sigmoid, whose softened targets keep it finite on separable values.

    The slope stays positive. Without a signal, out-of-fold values lean against the labels, and a
    negative slope would turn that into an AUC above one half.
    """
    n_labeled, n_unlabeled = labeled.sum(), (~labeled).sum()
    targets = np.where(labeled, (n_labeled + 1) / (n_labeled + 2), 1 / (n_unlabeled + 2))
    centre = np.median(values)
    scale = np.abs(values - centre).mean() or 1.0
    scaled = (values - centre) / scale

    def loss(line: Floats) -> tuple[float, Floats]:
        logits = line[0] + line[1] * scaled
        errors = expit(logits) - targets
        gradient = np.array([errors.sum(), errors @ scaled])
        return (np.logaddexp(0, logits) - targets * logits).sum(), gradient

    start = [np.log(n_labeled / n_unlabeled), _MIN_SLOPE]
    bounds = [(None, None), (_MIN_SLOPE, None)]
    intercept, slope = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    return lambda new: expit(intercept + slope * (new - centre) / scale)
