"""Columns reduced to ranks of one byte, which the trees split and the other models look up."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from puprior.base.arrays import Floats, Matrix

CODES = 256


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
        codes = np.empty(X.shape[::-1], np.uint8)
        if not sparse.issparse(X):
            for line, column, cuts in zip(codes, X.T, self.cuts, strict=True):
                line[:] = _codes(column, cuts)
            return np.ascontiguousarray(codes.T)
        X, codes[:] = X.tocsc(), (self.cuts[:, 1:] < 0).sum(axis=1)[:, None]
        for j, line in enumerate(codes):
            stored = slice(*X.indptr[j : j + 2])
            line[X.indices[stored]] = _codes(X.data[stored], self.cuts[j])
        return np.ascontiguousarray(codes.T)


def fit_bins(X: Matrix) -> Bins:
    """Bins by the ranks in each column of a dense or CSR matrix."""
    levels, cuts = np.empty((X.shape[1], CODES), np.float32), np.empty((X.shape[1], CODES + 1))
    for j, column in enumerate(_columns(X)):
        levels[j], cuts[j] = _bin(column)
    return Bins(levels, cuts)


def _codes(values: Floats, cuts: Floats) -> NDArray[np.intp]:
    return np.where(np.isnan(values), 0, cuts[1:].searchsorted(values))


def _columns(X: Matrix) -> Iterator[Floats]:
    if not sparse.issparse(X):
        yield from (column.astype(np.float64) for column in X.T)
        return
    X = X.tocsc()
    for j in range(X.shape[1]):
        values = X.data[slice(*X.indptr[j : j + 2])]
        yield np.r_[values, np.zeros(X.shape[0] - len(values))]


def _bin(column: Floats) -> tuple[Floats, Floats]:
    """A level is the mean of a rank and a z-score, so it is nearly linear but has no outliers."""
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
