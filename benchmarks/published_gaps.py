"""Why TIcE and PE-DR do better here than in the DistCurve paper: undo our preparation of the data.

Run ``python -m benchmarks.published_gaps``. It draws one of the paper's splits of each data set.
"""

import sys

import numpy as np
import pandas as pd
from scipy import linalg, sparse

from benchmarks.data import ROOT, load
from puprior.base.arrays import Floats, Mask, Matrix
from puprior.base.priors import alpha_from_label_frequency, alpha_from_pooled_prior
from puprior.baselines import pe_dr, tice
from puprior.baselines.support.reduction import MAX_COLUMNS, deal_folds
from puprior.prior.sample import Sample
from puprior.study.datasets import Unavailable
from puprior.study.jobs.splits import draw_split


def dense(X: Matrix) -> Floats:
    return np.asarray(X.toarray() if sparse.issparse(X) else X, float)


def unprepared_tice(X: Matrix, labeled: Mask) -> float:
    """Cut the values as they are at 0.25, 0.5 and 0.75."""
    X = dense(X[:, np.asarray((X >= 0.25).sum(axis=0)).ravel() >= tice.MIN_ROWS])
    # A row of zeros and a row of ones make TIcE's own scaling do nothing.
    X = np.vstack([X.clip(0, 1), np.zeros(X.shape[1]), np.ones(X.shape[1])])
    labeled = np.append(labeled, [False, False])
    folds, frequency = deal_folds(np.zeros_like(labeled), 0), labeled.mean()
    if X.shape[1]:
        first = tice.label_frequency(X, labeled, folds, 0.5)
        frequency = tice.label_frequency(X, labeled, folds, first)
    return alpha_from_label_frequency(frequency, labeled.sum(), (~labeled).sum())


def unprepared_pooled_prior(X: Matrix, labeled: Mask) -> float:
    """PE-DR's own answer, on the distances between the rows as they are."""
    if X.shape[1] > MAX_COLUMNS:
        # The Gram matrix's factor has the same distances, and fits in memory.
        gram = dense(X.astype(float) @ X.T)
        gram[np.diag_indices_from(gram)] += 1e-8 * gram.diagonal().mean()
        X = linalg.cholesky(gram, lower=True, overwrite_a=True)
    bases = np.flatnonzero(labeled)[:300]
    prior = pe_dr.pooled_prior(dense(X), labeled, deal_folds(labeled, 0), bases, 1)
    return float(np.clip(prior, labeled.mean(), 1))


def errors(name: str, published: pd.Series) -> dict[str, float]:
    dataset = load(name)
    rows, labeled, alpha = draw_split(dataset.y, seed=0)
    X = dataset.X[rows]
    sample, pooled = Sample(X, labeled, 0, 1), unprepared_pooled_prior(X, labeled)
    converted = alpha_from_pooled_prior(pooled, sample.n_labeled, sample.n_unlabeled)
    return {
        "TIcE": abs(tice.estimate(sample).alpha - alpha),
        "TIcE, unprepared": abs(unprepared_tice(X, labeled) - alpha),
        "TIcE, published": published["tice"],
        "PE-DR": abs(pe_dr.estimate(sample, standardize="auto").alpha - alpha),
        "PE-DR, unprepared": abs(converted - alpha),
        "PE-DR, also unconverted": abs(pooled - alpha),
        "PE-DR, published": published["pe_dr"],
    }


def main() -> None:
    published = pd.read_csv(ROOT / "data/published/errors.csv", index_col="dataset")
    found = {}
    for name, row in published.iterrows():
        try:
            found[name] = errors(name, row)
        except Unavailable as error:
            print(error, file=sys.stderr)
    table = pd.DataFrame(found).T
    groups = (published["columns"] > MAX_COLUMNS).map({False: "tabular", True: "text"})
    means = table.groupby(groups).mean()
    print(pd.concat([table, means]).to_string(float_format="{:.3f}".format))


if __name__ == "__main__":
    main()
