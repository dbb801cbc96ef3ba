"""Columns reduced to ranks of one byte, which the trees split and the other models look up."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from puprior.base.arrays import Floats, Ints, Matrix

CODES = 256


class Bins(NamedTuple):
    """A binned matrix.

    Attributes
    ----------
    codes : shape (n_rows, n_columns)
        A rank from 1 to 255, or 0 for a missing value.
    levels : shape (n_columns, 256)
        For each code, a centred value of about unit spread.
    cuts : shape (n_columns, 257)
        A value has at least the code ``c`` if it exceeds ``cuts[column, c]``, for ``c`` over 0.
    """

    codes: NDArray[np.uint8]
    levels: Floats
    cuts: Floats


def bin_columns(X: Matrix, sample: Ints) -> Bins:
    """Bin all rows of a dense or CSR matrix by the ranks among the rows ``sample``."""
    width = X.shape[1]
    codes, levels = np.empty(X.shape, np.uint8), np.empty((width, CODES), np.float32)
    cuts = np.empty((width, CODES + 1))
    for j, column in enumerate(_columns(X)):
        codes[:, j], levels[j], cuts[j] = _bin(column, sample)
    return Bins(codes, levels, cuts)


def _columns(X: Matrix) -> Iterator[Floats]:
    if not sparse.issparse(X):
        yield from (column.astype(np.float64) for column in X.T)
        return
    X = X.tocsc()
    for j in range(X.shape[1]):
        column, stored = np.zeros(X.shape[0]), slice(*X.indptr[j : j + 2])
        column[X.indices[stored]] = X.data[stored]
        yield column


def _bin(column: Floats, sample: Ints) -> tuple[Ints, Floats, Floats]:
    """A level is the mean of a rank and a z-score, so it is nearly linear but has no outliers."""
    known = column[sample]
    distinct, counts = np.unique(known[~np.isnan(known)], return_counts=True)
    if not len(distinct):
        return np.zeros(len(column), np.uint8), np.zeros(CODES), np.full(CODES + 1, np.inf)
    shares = counts / counts.sum()
    ranks = shares.cumsum() - shares / 2
    code_of = 1 + ((CODES - 1) * ranks).astype(np.uint8)
    scaled = distinct / (np.abs(distinct).max() or 1)
    centred = scaled - shares @ scaled
    z = (centred / (np.sqrt(shares @ centred**2) or 1)).clip(-3, 3)
    mixed = (np.sqrt(12) * (ranks - 0.5) + z) / 2
    totals, sizes = np.bincount(code_of, counts * mixed, CODES), np.bincount(code_of, counts, CODES)

    used, first = np.unique(code_of, return_index=True)
    starts = distinct[first[1:]]
    codes = np.where(np.isnan(column), 0, used[starts.searchsorted(column, "right")])
    edges = np.r_[-np.inf, np.nextafter(starts, -np.inf), np.inf]
    return codes, totals / sizes.clip(1), edges[used.searchsorted(np.arange(CODES + 1))]
