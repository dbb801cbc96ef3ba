"""PULSNAR (Kumar and Lambert, arXiv:2303.08269): PULSCAR for each subtype of the positives.

Labeling is taken to be random within each cluster of the labeled rows. Every cluster is compared
with all unlabeled rows, and the shares are added.

Rows that resemble two clusters count twice. Departures from the authors' program, beside PULSCAR's:

- The number of clusters is the first minimum of BIC. If BIC only falls, it is the point furthest
  below the line from the first value to the last. They look for a knee by angles.
- The mixtures see at most 5,000 rows and the 50 columns of highest gain, and have at most one
  component for every 10 rows.
- A sum above 1 is capped, with a warning.
"""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

from puprior.base.arrays import Floats, Ints
from puprior.base.checks import check_count
from puprior.base.errors import Doubt, NotApplicable, use_method
from puprior.base.parallel import progress
from puprior.base.sampling import MAX_LABELED, subsample
from puprior.base.seeds import derive_seed
from puprior.baselines.pulscar import MAX_ROWS, share_like_labeled
from puprior.baselines.support.balanced_trees import binned, mean_gains
from puprior.baselines.support.reduction import Standardize, rows_for_folds
from puprior.prior.sample import Sample
from puprior.prior.share import Share

# Both limits were set by hand.
MIN_ROWS = 10
"""A smaller cluster is skipped."""
MAX_COLUMNS = 50
"""The clusters are found in no more than this many columns, those of the highest gain."""


def estimate(sample: Sample, *, max_clusters: int = 10, standardize: Standardize = False) -> Share:
    """Estimate ``alpha`` from the features, allowing for subtypes with different rates of labeling.

    Parameters
    ----------
    max_clusters
        The most subtypes to consider.
    standardize
        Z-score the columns. Otherwise their units affect the clusters, as in the authors' program.
    """
    max_clusters = check_count(max_clusters, "max_clusters")
    X, labeled, _ = rows_for_folds(sample, "pulsnar", MAX_ROWS, standardize)
    if sample.n_labeled < MIN_ROWS:
        raise NotApplicable(
            f"pulsnar needs {MIN_ROWS} labeled rows to form a cluster, not {sample.n_labeled}. "
            f"Use {use_method('pulscar')}."
        )
    codes = binned(X)
    gains = mean_gains(codes, labeled, sample.seed)
    used = np.argsort(-gains, kind="stable")[: min(np.count_nonzero(gains), MAX_COLUMNS)]
    clusters = np.full(len(X), -1)
    clusters[labeled] = subtypes(X[labeled][:, used] * gains[used], max_clusters, sample.seed)

    total = 0.0
    for cluster in progress(np.flatnonzero(np.bincount(clusters[labeled]) >= MIN_ROWS), "PULSNAR"):
        rows = ~labeled | (clusters == cluster)
        total += share_like_labeled(codes[rows], labeled[rows], sample.seed, sample.n_jobs)
    if total <= 1:
        return Share(total)
    warning = (
        f"The shares of pulsnar's clusters add up to {total:.2f}, so the clusters overlap and "
        f"count the same rows more than once. Use {use_method('auto')}."
    )
    return Share(1.0, doubts=(Doubt("clusters_overlap", warning),))


def subtypes(X: Floats, max_clusters: int, seed: int) -> Ints:
    """Each row's component in the Gaussian mixture at the first minimum of BIC, or its knee."""
    if not np.ptp(X, axis=0).any():
        return np.zeros(len(X), np.intp)
    # The mixture adds a constant to every variance, so the rows are brought to a common scale.
    X = (X - X.mean(axis=0)) / X.std(axis=0).max()
    seed = derive_seed(seed, "mixture")
    fitted = X[subsample(np.arange(len(X)), MAX_LABELED, np.random.default_rng(seed))]
    mixtures, bics = [], []
    # With this limit on their number, at least one cluster is large enough to be kept.
    most = min(max_clusters, len(X) // MIN_ROWS)
    quiet = warnings.catch_warnings(action="ignore", category=ConvergenceWarning)
    with threadpool_limits(1), quiet:
        for count in range(1, most + 1):
            mixtures.append(GaussianMixture(count, random_state=seed).fit(fitted))
            bics.append(mixtures[-1].bic(fitted))
            if count > 1 and bics[-1] >= bics[-2]:
                return mixtures[-2].predict(X)
        below_line = np.linspace(bics[0], bics[-1], most) - bics
        return mixtures[below_line.argmax() if below_line.max() > 0 else -1].predict(X)
