"""Columns reduced to ranks of one byte, which the trees split and the other models look up."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from puprior.base.arrays import Floats, Ints, Matrix
from puprior.base.kernels import kernel

CODES = 256
_HALVES = np.array([128, 64, 32, 16, 8, 4, 2, 1], np.uint32)


class Bins(NamedTuple):
    """How to bin a matrix. A code is a rank from 1 to 255, or 0 for a missing value.

    Attributes
    ----------
    levels : shape (n_columns, 256)
        For each code, a centred value of about unit spread.
    cuts : shape (n_columns, 257)
        A value has at least the code ``c`` if it exceeds ``cuts[column, c]``, for ``c`` over 0.
    """

    levels: Floats
    cuts: Floats

    def codes(self, X: Matrix) -> NDArray[np.uint8]:
        """Of a dense or CSR matrix."""
        if sparse.issparse(X):
            codes = np.tile((self.cuts[:, 1:] < 0).sum(axis=1, dtype=np.uint8), (X.shape[0], 1))
            _search(X.data.astype(float, copy=False), X.indices, X.indptr, self.cuts, codes)
            return codes
        codes = np.empty(X.shape[::-1], np.uint8)
        for line, values, cuts in zip(codes, X.T, self.cuts, strict=True):
            line[:] = np.where(np.isnan(values), 0, cuts[1:].searchsorted(values))
        return np.ascontiguousarray(codes.T)


@kernel(allocates=False)
def _search(values: Floats, columns: Ints, starts: Ints, cuts: Floats, codes: Ints) -> None:
    """Find each value of a CSR matrix among the cuts of its column."""
    for row in range(len(codes)):
        for at in range(starts[row], starts[row + 1]):
            column, code = np.uint32(columns[at]), np.uint32(0)
            for step in _HALVES:
                code += step * np.uint32(cuts[column, code + step] < values[at])
            codes[row, column] = code


@kernel(allocates=False)
def look_up(codes: Ints, levels: Floats, values: Floats) -> None:
    for row in range(len(codes)):
        for column in range(len(levels)):
            values[row, column] = levels[column, codes[row, column]]


def fit_bins(X: Matrix) -> Bins:
    """Bins by the ranks in each column of a dense or CSR matrix."""
    levels, cuts = np.empty((X.shape[1], CODES), np.float32), np.empty((X.shape[1], CODES + 1))
    for j, values in enumerate(_stored_columns(X)):
        levels[j], cuts[j] = _bin(np.concatenate([values, np.zeros(X.shape[0] - len(values))]))
    return Bins(levels, cuts)


def _stored_columns(X: Matrix) -> Iterator[Floats]:
    """The values that each column stores."""
    if not sparse.issparse(X):
        return iter(X.T)
    X = X.tocsc()
    return (X.data[start:stop] for start, stop in pairwise(X.indptr))


def _bin(column: Floats) -> tuple[Floats, Floats]:
    """Levels and cuts. A level averages a rank and a z-score: nearly linear, but bounded."""
    distinct, counts = np.unique(column[~np.isnan(column)], return_counts=True)
    if not len(distinct):
        return np.zeros(CODES), np.full(CODES + 1, np.inf)
    shares = counts / counts.sum()
    ranks = shares.cumsum() - shares / 2
    code_of = 1 + ((CODES - 1) * ranks).astype(np.uint8)
    scaled = distinct / (np.abs(distinct).max() or 1)
    centred = scaled - shares @ scaled
    z = (centred / (np.sqrt(shares @ centred**2) or 1)).clip(-3, 3)
    mixed = (np.sqrt(12) * (ranks - 0.5) + z) / 2
    totals, sizes = np.bincount(code_of, counts * mixed, CODES), np.bincount(code_of, counts, CODES)

    used, first = np.unique(code_of, return_index=True)
    edges = np.r_[-np.inf, np.nextafter(distinct[first[1:]], -np.inf), np.inf]
    return totals / sizes.clip(1), edges[used.searchsorted(np.arange(CODES + 1))]
