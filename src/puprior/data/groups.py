"""Which rows belong together: groups that the caller names, and copies found in the rows.

Groups are numbered from 0 in the order of their first rows. None means that each row stands alone.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
from pandas.util import hash_array
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from puprior.base.arrays import Ints, Mask, Matrix
from puprior.base.sampling import numbered
from puprior.base.stored import blocks
from puprior.data.object import Data

# Chosen on seed 0 of the benchmark `groups`.
MAX_COPIES = 4
"""Equal rows are copies if they are at most this many times as many as is usual in the data."""
ONE_SIDED = 2 / 3
"""Least share of wholly labeled sets. Independent rows reach it only if 80 % are known."""
_MIN_SETS = 10


def with_found_groups(data: Data) -> Data:
    """``data`` with its groups joined to those that the rows show by themselves.

    These are the copies of a row, and the values of a category that is labeled all or none.
    """
    if data.X is None or data.kinds is not None:
        return data
    groups, names, kinds = data.groups, [], row_kinds(data.X)
    if data.encoder and data.levels is not None:
        for column, levels in zip(data.encoder.many_valued, data.levels.T, strict=True):
            if labeled_together(levels[levels > 0], data.labeled[levels > 0]):
                groups = joined(groups, numbered(levels - 1))
                names.append(column.name)
    groups = with_copies(groups, kinds, data.labeled)
    return replace(data, groups=groups, kinds=kinds, group_columns=names)


def joined(first: Ints | None, second: Ints | None) -> Ints | None:
    """The groups that keep together what either of two groupings keeps together."""
    if first is None or second is None:
        return second if first is None else first
    n = len(first)
    links = sparse.coo_array((np.ones(n), (first, n + second)), shape=(2 * n, 2 * n))
    return numbered(connected_components(links, directed=False)[1][first])


def with_copies(groups: Ints | None, kinds: Ints, labeled: Mask) -> Ints | None:
    """``groups``, joined wherever they hold copies of one row. See :func:`row_kinds`."""
    if kinds[-1] == len(kinds) - 1:
        return groups
    if groups is None:
        return numbered(_copies(kinds, labeled))
    # What a group repeats within itself is accounted for already.
    rows = np.unique(groups * len(groups) + kinds, return_index=True)[1]
    codes = np.full(len(groups), -1)
    codes[rows] = _copies(kinds[rows], labeled[rows])
    both = joined(groups, numbered(codes))
    # Among large groups, a few rows that are equal by chance would chain most of them into one.
    chained = both is not None and np.bincount(both).max() > MAX_COPIES * np.bincount(groups).max()
    return groups if chained else both


def labeled_together(codes: Ints, labeled: Mask) -> bool:
    """Whether rows that share a code are labeled all or none, as independent rows are not.

    The smallest sets of such rows are asked, because in larger ones copies and chance mix.
    """
    sizes, known = np.bincount(codes), np.bincount(codes, labeled)
    sizes, known = (counts[(sizes > 1) & (known > 0)] for counts in (sizes, known))
    if len(sizes) < _MIN_SETS / 2:
        return False
    smallest = sizes <= np.sort(sizes)[: max(_MIN_SETS, len(sizes) // 5)][-1]
    return bool((known == sizes)[smallest].mean() > ONE_SIDED)


def _copies(kinds: Ints, labeled: Mask) -> Ints:
    """A code shared by the copies of each row, or -1. ``kinds`` is equal for equal rows.

    In discrete data, equal rows are independent, and holding them out together would hide a whole
    pattern from the models. So they count as copies only where most rows have no equal, and
    nothing is hidden, or where their labels show it. Even then, a very common row is a pattern.
    """
    sizes, known = np.bincount(kinds), np.bincount(kinds, labeled)
    alone = max((sizes[kinds[side]] == 1).mean() for side in (labeled, ~labeled))
    if alone < 0.5 and not labeled_together(kinds, labeled):
        return np.full(len(kinds), -1)
    usual = int(np.quantile(sizes, 0.25, method="lower"))
    whole = ((sizes <= MAX_COPIES * usual) | (known == sizes))[kinds]
    # A very common row was copied as often as the others, so split it into sets of the usual size.
    sides = 2 * kinds + labeled
    turn = pd.Series(sides).groupby(sides).cumcount().to_numpy() // usual
    return np.where(whole, 2 * kinds, sides + (turn + 1) * 2 * len(kinds))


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
