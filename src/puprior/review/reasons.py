"""Why a row ranks high: the columns or words that add most to its log-odds.

A small model learns the rows' probabilities. Its log-odds for a row, less those of a usual
row, split exactly into a part for each feature: the linear term, and the steps down each tree.
"""

import numpy as np
from scipy import sparse

from puprior.base.arrays import Floats, Ints, Matrix, by_columns, dense
from puprior.base.association import promising_columns
from puprior.base.sampling import subsample
from puprior.data.columns.cells import quote
from puprior.data.columns.kinds import Category, Date, Number, Text, Used
from puprior.data.object import Data
from puprior.scoring.boosted import Boosted
from puprior.scoring.student import fit_log_odds
from puprior.scoring.student_model import Linear

# Set by hand.
MOST, TREES, USUAL_ROWS = 3, 60, 1000
MAX_COLUMNS = 2000
"""Of a wider dense table, only those that follow the probabilities most can be reasons."""
LEAST_PART = 0.15
"""A reason must add at least this share of what the main one does."""


def main_reasons(data: Data, probabilities: Floats, rows: Ints, seed: int) -> list[str]:
    """A short text for each of ``rows``; empty if there are no features to speak of."""
    if data.X is None or not len(rows):
        return [""] * len(rows)
    rng = np.random.default_rng(seed)
    usual = data.X[subsample(np.flatnonzero(~data.labeled), USUAL_ROWS, rng)]
    X, wording, width = data.X[rows], _Wording(data, usual), usual.shape[1]
    if isinstance(data.X, np.ndarray) and width > MAX_COLUMNS:
        kept = promising_columns(data.X, probabilities, MAX_COLUMNS)
        fitted = fit_log_odds(data.X[:, kept], data.labeled, probabilities, seed, TREES)
        parts = contributions(*fitted, X[:, kept], usual[:, kept]) @ sparse.eye(width).tocsr()[kept]
    else:
        fitted = fit_log_odds(data.X, data.labeled, probabilities, seed, TREES)
        parts = contributions(*fitted, X, usual)
    spans = map(slice, parts.indptr, parts.indptr[1:])
    values = (row for at in range(0, len(rows), 50) for row in dense(X[at : at + 50]))
    return [
        wording.of(row, parts.indices[at], parts.data[at])
        for row, at in zip(values, spans, strict=True)
    ]


def contributions(linear: Linear, boosted: Boosted, X: Matrix, usual: Matrix) -> Matrix:
    """What each feature adds to each row's log-odds; a CSR matrix.

    In a sparse matrix, the linear part counts from 0: an absent word is no reason.
    """
    tamed = linear.tamed(X)
    centred = tamed if sparse.issparse(X) else tamed - linear.tamed(usual).mean(axis=0)
    total = sparse.csr_matrix(centred) @ sparse.diags(linear.weights)

    trees = np.arange(len(boosted.leaves))
    paths, usual_leaves = boosted.paths(X), boosted.paths(usual)[-1] - boosted.cuts.shape[1]
    # A node's value is the mean over the usual rows below it. The levels go from the leaves up.
    counts = np.full(boosted.leaves.shape, 1e-9)
    np.add.at(counts, (trees, usual_leaves), 1)
    sums, levels = counts * boosted.leaves, list[Floats]()
    while counts.size:
        levels.insert(0, sums / counts)
        sums, counts = (each[:, :-1:2] + each[:, 1::2] for each in (sums, counts))
    values = np.hstack(levels)
    steps = values[trees, paths[1:]] - values[trees, paths[:-1]]
    features = boosted.features[trees, paths[:-1]]
    owners = np.broadcast_to(np.arange(X.shape[0])[:, None], steps.shape)
    return total + sparse.csr_matrix((steps.ravel(), (owners.ravel(), features.ravel())), X.shape)


def _mean(X: Matrix) -> Floats:
    return np.asarray((X if sparse.issparse(X) else np.nan_to_num(X)).mean(axis=0)).ravel()


class _Wording:
    """Puts a row's contributions into the user's terms. A category's features count together."""

    def __init__(self, data: Data, usual: Matrix) -> None:
        self.names = data.names
        self.columns: list[tuple[Used, int]] = []
        for column in data.encoder.used if data.encoder else ():
            self.columns += [(column, len(self.columns))] * len(column.features)
        self.owners, self.is_word = np.arange(usual.shape[1]), np.zeros(usual.shape[1], bool)
        for feature, (column, start) in enumerate(self.columns):
            self.owners[feature] = start if isinstance(column, Category) else feature
            self.is_word[feature] = isinstance(column, Text)
        self.middle = by_columns(_mean, usual)

    def of(self, values: Floats, features: Ints, parts: Floats) -> str:
        # An absent word is no reason.
        shown = ~self.is_word[features] | (values[features] != 0)
        owners, places = np.unique(self.owners[features[shown]], return_inverse=True)
        added = np.bincount(places, parts[shown])
        best = np.argsort(-added)[:MOST]
        kept = owners[best[added[best] > LEAST_PART * added.max(initial=0)]]
        return "; ".join(self._phrase(feature, values) for feature in kept.tolist())

    def _phrase(self, feature: int, values: Floats) -> str:
        column, start = self.columns[feature] if self.columns else (None, feature)
        name, value = self.names[feature] if self.names else f"column {feature}", values[feature]
        if isinstance(column, Text):
            return f"{column.name} has {quote(column.words[feature - start])}"
        if isinstance(column, Category):
            marked = np.flatnonzero(values[start : start + len(column.levels)])
            return (
                self.names[start + marked[0]] if len(marked) else f"{column.name} is a rare value"
            )
        if np.isnan(value):
            return f"{name} is missing"
        if isinstance(column, Date) and feature == start:
            return f"{column.name} = {np.datetime64(int(value + column.origin), 'D')}"
        side = "high" if value > self.middle[feature] else "low"
        value = column.decode(value) if isinstance(column, Number) else value
        shown = f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.3g}"
        return f"{name} is {side} ({shown})"
