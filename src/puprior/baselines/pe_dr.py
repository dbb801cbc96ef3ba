"""Pearson-divergence matching (du Plessis and Sugiyama, IEICE Transactions E97-D, 2014).

The ratio of the positives' density to that of all rows is fitted by least squares. The multiple of
the positives' density nearest to that of all rows, in Pearson divergence, then has a closed form.

Departures from the authors' program:

- The bases sit on at most ``centers`` random labeled rows, with the ridge scaled to match. They use
  every labeled row.
- The method estimates the share of positives among all rows, which is converted to alpha. The
  DistCurve paper reports no such conversion.
"""

import numpy as np
from threadpoolctl import threadpool_limits

from puprior.base.arrays import Floats, Ints, Mask
from puprior.base.checks import check_count
from puprior.base.parallel import thread_map
from puprior.base.priors import alpha_from_pooled_prior
from puprior.baselines.support.gaussian import Distances, gaussian
from puprior.baselines.support.reduction import FOLDS, Standardize, rows_for_folds
from puprior.prior.sample import Sample
from puprior.prior.share import Share

MAX_ROWS = 20_000
# The authors' grids. A width is a multiple of the median distance.
WIDTHS = np.linspace(0.2, 5, 10)
RIDGES = np.logspace(-3, 1, 9)


def estimate(sample: Sample, *, centers: int = 300, standardize: Standardize = "auto") -> Share:
    """Estimate ``alpha`` with Gaussian bases on up to ``centers`` of the labeled rows.

    ``standardize`` z-scores the columns first.
    """
    check_count(centers, "centers", least=FOLDS)
    with threadpool_limits(1):
        X, labeled, folds = rows_for_folds(sample, "pe_dr", MAX_ROWS, standardize)
        bases = np.random.default_rng(sample.seed).permutation(np.flatnonzero(labeled))[:centers]
        prior = pooled_prior(X, labeled, folds, bases, sample.n_jobs)
    return Share(alpha_from_pooled_prior(prior, labeled.sum(), (~labeled).sum()))


def pooled_prior(X: Floats, labeled: Mask, folds: Ints, bases: Ints, n_jobs: int) -> float:
    """The share of positives among all rows, at the width and ridge that cross-validate best."""
    held_out = [np.flatnonzero(folds == fold) for fold in range(FOLDS)]
    # Fewer bases need larger coefficients for the same function, so they get a lighter ridge.
    ridges = RIDGES * len(bases) / labeled.sum()
    distances = Distances(X)
    squares = [distances.squared(rows, bases) for rows in held_out]
    n_rows, n_labeled = np.bincount(folds), np.bincount(folds[labeled])

    def try_width(width: float) -> tuple[float, float]:
        features = [gaussian(block, width) for block in squares]
        grams = np.array([phi.T @ phi for phi in features])
        sums = np.array([labeled[rows] @ phi for rows, phi in zip(held_out, features, strict=True)])
        losses = np.zeros(len(ridges))
        for fold in range(FOLDS):
            train, own = np.arange(FOLDS) != fold, np.flatnonzero(folds[bases] != fold)
            block = np.ix_(own, own)
            H = grams[train].sum(axis=0)[block] / n_rows[train].sum()
            h = sums[train].sum(axis=0)[own] / n_labeled[train].sum()
            held = grams[fold][block] / n_rows[fold], sums[fold, own] / n_labeled[fold]
            values, vectors = np.linalg.eigh(H)  # solves (H + ridge I) theta = h for all ridges
            losses += _loss((h @ vectors / (values + ridges[:, None])) @ vectors.T, *held)
        H, h = grams.sum(axis=0) / n_rows.sum(), sums.sum(axis=0) / n_labeled.sum()
        theta = np.linalg.solve(H + ridges[losses.argmin()] * np.eye(len(h)), h)
        return losses.min(), float(-0.5 / _loss(theta, H, h))

    return min(thread_map(try_width, WIDTHS * distances.median(), n_jobs, "PE-DR"))[1]


def _loss(theta: Floats, H: Floats, h: Floats) -> Floats:
    """Squared error of the fitted ratio, up to a constant."""
    return ((theta @ H / 2 - h) * theta).sum(axis=-1)
