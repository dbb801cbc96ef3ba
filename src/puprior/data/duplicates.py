"""Rows that are the same record twice, as in merged searches. One answer covers them all.

Equal rows need not be that: two patients may have the same age and sex. So they count as
duplicates only if they share values that no other row has, such as a text or exact measurements.
"""

import numpy as np
import pandas as pd
from pandas.util import hash_array
from scipy import sparse

from puprior.base.arrays import Ints, Mask, Matrix
from puprior.base.stored import blocks, row_slices

# Set by hand, and checked on the everyday tables.
LEAST_OWN_VALUES, WORD = 2, 1 / 3
"""How many values of their own duplicates have, and what a word of a text counts for."""


def first_copies(X: Matrix, kinds: Ints | None, is_word: Mask) -> Ints:
    """For each row, the position of the first of its duplicates, which may be itself.

    ``kinds`` is the result of :func:`row_kinds`, if that is at hand. ``is_word`` marks features.
    """
    rows, worths = np.arange(X.shape[0]), np.where(is_word, WORD, 1)
    _, firsts, kinds, sizes = np.unique(row_kinds(X) if kinds is None else kinds, True, True, True)
    if not len(repeated := np.sort(firsts[sizes > 1])):
        return rows
    owners, features, cells = _cells(X[repeated])
    codes, values = pd.factorize(cells)
    lookup, holders, is_first = pd.Index(values), np.zeros(len(values) + 1), firsts[kinds] == rows
    for stretch in row_slices(X):
        found = lookup.get_indexer(_cells(X[stretch][is_first[stretch]])[2])
        holders += np.bincount(found + 1, minlength=len(holders))
    own = np.bincount(repeated[owners], worths[features] * (holders[codes + 1] == 1), len(rows))
    return np.where(own[firsts[kinds]] > LEAST_OWN_VALUES - 1e-9, firsts[kinds], rows)


def row_kinds(X: Matrix) -> Ints:
    """A number for each row, from 0 up, that equal rows share."""
    return pd.factorize(row_hashes(X))[0]


def row_hashes(X: Matrix) -> Ints:
    """64 bits a row, equal for equal rows."""
    factors = hash_array(np.arange(1, X.shape[1] + 1)) | np.uint64(1)
    hashes = []
    for block in blocks(X):
        if sparse.issparse(block):
            cells = (hash_array(block.data + 0.0), block.indices, block.indptr)
            hashes.append(sparse.csr_matrix(cells, block.shape) @ factors)
        else:
            hashes.append(hash_array(block.ravel() + 0.0).reshape(block.shape) @ factors)
    return np.concatenate(hashes)


def _cells(X: Matrix) -> tuple[Ints, Ints, Ints]:
    """The row and the feature of each cell that is not 0, and a hash of its feature and value."""
    cells = sparse.coo_matrix(X)
    return cells.row, cells.col, hash_array(cells.data + 0.0) + cells.col.astype(np.uint64)
