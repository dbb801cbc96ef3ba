"""Causes worth trying when nobody has named one: a few columns, and subtypes of the positives."""

import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.cluster.vq import kmeans2, vq

from puprior.base.arrays import Floats, Ints, Matrix, dense
from puprior.base.association import LARGEST, correlations, promising_columns
from puprior.base.sampling import capped_rows
from puprior.data.causes import Cause, feature_cause
from puprior.data.object import Data
from puprior.prior.sample import Sample

# Chosen on seeds 0, 3 and 4 of the benchmark `bias`.
COLUMNS, SUBTYPES = 8, 4
SUBTYPE = "the kind of row"
"""The title of the one cause that is no column."""
DEPTH = 0.9
"""Suspects are looked for among the rows that rank above this share of the labeled ones."""
MAX_FEATURES = 64
CAPS = 1000, 2000

Suspect = Callable[[Matrix], Cause]
"""From the features of some rows to a cause with its values in those rows."""


def suspects(data: Data, sample: Sample) -> list[Suspect]:
    """The causes to try."""
    if data.X is None:
        return []
    scores, labeled, rng = sample.values, sample.labeled, np.random.default_rng(sample.seed)
    top = np.flatnonzero(scores >= np.quantile(scores[labeled], 1 - DEPTH))
    top = top[capped_rows(labeled[top], rng, CAPS)]
    X = data.X[top]
    features = promising_columns(X, labeled[top], MAX_FEATURES)
    block = _filled(X[:, features])
    strength = np.abs(correlations(pd.DataFrame(block).rank().to_numpy(), labeled[top]))
    best = features[np.argsort(-strength, kind="stable")[:COLUMNS]]
    found: list[Suspect] = [
        partial(feature_cause, encoder=data.encoder, feature=int(feature)) for feature in best
    ]
    if len(features) > 1 and len(top) >= 10 * SUBTYPES:
        found.append(_subtypes(data, features, block, rng))
    return found


def _subtypes(data: Data, features: Ints, top: Floats, rng: np.random.Generator) -> Suspect:
    """Clusters of the ``top`` rows, each named by the two features that mark it most."""
    middle, spread = top.mean(axis=0), top.std(axis=0)
    spread[spread == 0] = np.inf
    # A cluster may end up empty, or all rows be alike. Neither does harm here.
    with warnings.catch_warnings(action="ignore"):
        centres = kmeans2((top - middle) / spread, SUBTYPES, minit="points", seed=rng)[0]
    names, sources = data.names, data.sources
    marks = np.argsort(-np.abs(centres), axis=1, kind="stable")[:, :2]
    levels = [
        " and ".join(
            f"{'high' if centre[at] > 0 else 'low'} "
            + (repr(names[features[at]]) if names else f"column {features[at]}")
            for at in marked
        )
        for centre, marked in zip(centres, marks, strict=True)
    ]
    columns = [sources[j] if sources else int(j) for j in features[marks[:, 0]]]

    def cause(X: Matrix) -> Cause:
        nearest = vq((_filled(X[:, features]) - middle) / spread, centres)[0]
        return Cause((*dict.fromkeys(columns),), SUBTYPE, nearest.astype(float), (*levels,))

    return cause


def _filled(X: Matrix) -> Floats:
    """Dense, with 0 for a missing value."""
    values = dense(X) if sparse.issparse(X) else X
    return np.nan_to_num(values.astype(float)).clip(-LARGEST, LARGEST)
