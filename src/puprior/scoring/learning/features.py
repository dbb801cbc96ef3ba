"""Any feature matrix, in the form that the learning models read.

A table's columns are reduced to ranks. Words, and the rest of a very wide matrix, stay sparse, and
their leading singular directions are added as topics. Through those, a few positives speak for rows
that share their subject but not their words.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from puprior.base.arrays import MAX_DENSE_COLUMNS, Floats, Ints, Matrix, dense
from puprior.base.association import LARGEST
from puprior.base.kernels import kernel
from puprior.data.columns.kinds import Text
from puprior.data.object import Data
from puprior.scoring.stack.bins import fit_bins

# Chosen on the everyday tables and the screening sets.
RANK_SCALE, TOPIC_SCALE = 0.3, 1.5
"""Beside words of unit length. The larger a feature, the less its weight is penalised."""
TOPICS = 30
STEM = 6
"""Words that begin with the same so many letters count as one."""
LEAST_FILLED = 0.1
"""In a very wide matrix, a column that is nonzero less often than this is read like a word."""


class Features(NamedTuple):
    """Some rows. ``values`` holds their ranks and topics, and ``words`` may have no columns."""

    values: Floats
    words: Matrix
    has_ranks: bool = True


def fit_reader(data: Data, sample: Matrix, seed: int) -> Callable[[Matrix], Features]:
    """A function that reads any rows of ``data.X``. It is fitted to the rows in ``sample``."""
    texts = [(column, span) for column, span in data.spans if isinstance(column, Text)]
    ranked = _ranked_columns(sample, [span for _, span in texts])
    ranks = _fit_ranks(sample[:, ranked])
    if len(ranked) == sample.shape[1]:
        return lambda X: Features(ranks(X), sparse.csr_matrix((X.shape[0], 0), dtype=np.float32))

    # Imported here because it takes most of a second.
    from sklearn.utils.extmath import randomized_svd

    words = _fit_words(_finite(sample), ranked, texts)
    *_, directions = randomized_svd(words(sample), TOPICS, n_iter=3, random_state=seed)
    topics = np.ascontiguousarray(TOPIC_SCALE * directions.T)

    def read(X: Matrix) -> Features:
        own = words(X)
        return Features(np.hstack([ranks(X[:, ranked]), own @ topics]), own, len(ranked) > 0)

    return read


def _ranked_columns(X: Matrix, texts: list[range]) -> Ints:
    """All columns but the words; or, if that leaves too many, the most often filled of them."""
    columns = np.setdiff1d(np.arange(X.shape[1]), [at for span in texts for at in span])
    if len(columns) <= MAX_DENSE_COLUMNS:
        return columns
    filled = np.asarray((X != 0).sum(axis=0)).ravel()[columns] / X.shape[0]
    fullest = np.argsort(-filled, kind="stable")[:MAX_DENSE_COLUMNS]
    return columns[fullest[filled[fullest] >= LEAST_FILLED]]


def _fit_ranks(X: Matrix) -> Callable[[Matrix], Floats]:
    """Each column gets about the same spread, but a rare 0/1 column is not blown up to that."""
    bins = fit_bins(X)
    spans = np.ptp(bins.levels, axis=1, keepdims=True)
    is_binary = np.count_nonzero(bins.levels, axis=1, keepdims=True) <= 2
    levels = RANK_SCALE * bins.levels / np.where(is_binary & (spans > 0), spans, 1)

    def ranks(rows: Matrix) -> Floats:
        values = np.empty(rows.shape, np.float32)
        _look_up(np.ascontiguousarray(dense(rows), float), bins.cuts, levels, values)
        return values

    return ranks


@kernel(allocates=False)
def _look_up(X: Floats, cuts: Floats, levels: Floats, values: Floats) -> None:
    """Set ``values`` to the levels of :meth:`.Bins.codes`, by a quicker search without branches."""
    for row in range(X.shape[0]):
        for column in range(X.shape[1]):
            code = 0
            for bit in range(7, -1, -1):
                code += (X[row, column] > cuts[column, code + (1 << bit)]) << bit
            values[row, column] = levels[column, code]


def _fit_words(
    X: Matrix, ranked: Ints, texts: list[tuple[Text, range]]
) -> Callable[[Matrix], Matrix]:
    """The columns that are not ``ranked``, as one text of unit length.

    A title and an abstract are joined, each weighed by its usual length. Square roots then make
    which words a row has matter more than how often it has them.
    """
    scales, stems = np.ones(X.shape[1]), np.arange(X.shape[1])
    np.maximum.at(scales, X.indices, np.abs(X.data))
    scales, numbers = 1 / scales, dict[str, int]()
    for column, span in texts:
        scales[span] = np.sqrt(X[:, span.start : span.stop].nnz / X.shape[0])
        own = zip(column.words, span, strict=True)
        stems[span] = [numbers.setdefault(word[:STEM], at) for word, at in own]
    columns = np.setdiff1d(np.arange(X.shape[1]), ranked)
    kept, places = np.unique(stems[columns], return_inverse=True)
    joining = sparse.csr_matrix((scales[columns], (columns, places)), (X.shape[1], len(kept)))
    rarity = 1 + np.log((1 + X.shape[0]) / (1 + (X @ joining).getnnz(axis=0)))

    def words(rows: Matrix) -> Matrix:
        own = _finite(rows) @ joining
        own.data = np.sign(own.data) * np.sqrt(np.abs(own.data) * rarity[own.indices])
        lengths = np.sqrt(own.power(2) @ np.ones(len(kept)))
        own.data /= lengths.repeat(np.diff(own.indptr))
        return own.astype(np.float32)

    return words


def _finite(X: Matrix) -> Matrix:
    """As a CSR matrix, with 0 for NaN."""
    X = sparse.csr_matrix(X, dtype=float, copy=True)
    X.data = np.nan_to_num(X.data).clip(-LARGEST, LARGEST)
    return X
