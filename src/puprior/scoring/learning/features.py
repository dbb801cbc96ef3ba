"""Any feature matrix, in the forms that the learning model reads.

A table's columns are reduced to ranks. Words, and the columns of a very wide matrix, are kept.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from puprior.base.arrays import MAX_DENSE_COLUMNS, Ints, Matrix
from puprior.data.columns.kinds import Text
from puprior.data.object import Data
from puprior.scoring.stack.bins import CODES, fit_bins

VALUE_SCALE = 0.45


class Features(NamedTuple):
    """Some rows: ``codes`` are ranks for the trees, and ``values`` are for the linear model."""

    codes: Ints
    values: Matrix


def fit_reader(data: Data, sample: Matrix) -> Callable[[Matrix], Features]:
    """A function that reads any rows of ``data.X``. It is fitted to the rows in ``sample``."""
    words = np.full(sample.shape[1], "", object)
    for column, span in data.spans:
        if isinstance(column, Text):
            words[span] = column.words
    narrow = np.flatnonzero(words == "")
    if len(narrow) > MAX_DENSE_COLUMNS:
        words[narrow], narrow = narrow.astype(str), narrow[:0]
    wide = np.flatnonzero(words != "")
    bins = fit_bins(sample[:, narrow])
    places = np.unique(words[wide].astype(str), return_inverse=True)[1]
    shape = len(words), places.max(initial=0) + 1
    joining = sparse.csr_matrix((np.ones(len(wide)), (wide, places)), shape)

    def read(X: Matrix) -> Features:
        codes = bins.codes(X[:, narrow])
        values = VALUE_SCALE * bins.levels.take(codes + CODES * np.arange(len(narrow)))
        if not len(wide):
            return Features(codes, values)
        counts = sparse.csr_matrix(X @ joining)
        counts.data = np.nan_to_num(counts.data)
        lengths = np.sqrt(counts.power(2) @ np.ones(shape[1])).clip(1e-12)
        counts.data /= lengths.repeat(np.diff(counts.indptr))
        both = [sparse.csr_matrix(values), counts]
        return Features(codes, sparse.hstack(both, "csr", np.float32))

    return read
