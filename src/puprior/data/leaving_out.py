"""Taking features out of encoded rows, so that the encoder makes the same of later ones."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import compress

import numpy as np
from scipy import sparse

from puprior.base.arrays import Floats, Ints, Mask, Matrix
from puprior.base.stored import by_blocks
from puprior.data.causes import Block
from puprior.data.columns.kinds import Column, Date, LeftOut, Text, Used
from puprior.data.object import Data


def leave_out(data: Data, features: Ints, note: str) -> Data:
    """Without these features. A word or a part of a date goes alone, and any other with its column.

    A plain matrix has no encoder to remember that, so its columns are set to 0 instead. So are a
    table's, if none would be left.
    """
    gone, changed = np.isin(np.arange(data.X.shape[1]), features), list[Column]()
    for column, span in data.spans:
        if gone[span].any():
            changed.append(_without(column, gone[span], note))
            gone[span] |= isinstance(changed[-1], LeftOut)
    if not (data.encoder and data.spans) or gone.all():
        X = blanked(data.X, np.ones(len(data.labeled), bool), gone)
        return replace(data, X=X, table=data.table if data.spans else X)
    whole = [column.name for column in changed if isinstance(column, LeftOut)]
    encoder, levels = data.encoder.with_columns(changed), _levels_without(data, whole)
    rest = replace(data, encoder=encoder, levels=levels, withheld=[*data.withheld, *whole])
    texts = [span for column, span in rest.spans if isinstance(column, Text) and column in changed]

    def narrowed(block: Matrix, _: slice) -> Matrix:
        block = block[:, np.flatnonzero(~gone)]
        # Each text's weights have length 1, which would otherwise still show what was taken out.
        for span in texts:
            part = sparse.csr_matrix(block[:, span.start : span.stop])
            lengths = np.sqrt(part.power(2) @ np.ones(len(span))).clip(1e-300)
            block = _scaled(block, 1 / lengths, np.isin(np.arange(block.shape[1]), span))
        return block

    return replace(rest, X=by_blocks(narrowed, data.X, int((~gone).sum())))


def without_blocks(data: Data, blocks: Iterable[Block]) -> Data:
    """Without the features that mark these blocks, to see what the others say."""
    return leave_out(data, np.concatenate([block.features for block in blocks]), "")


def blanked(X: Matrix, rows: Mask, features: Mask) -> Matrix:
    """A copy that has 0 where these rows and features meet."""
    return by_blocks(lambda block, at: _scaled(block, ~rows[at] * 1.0, features), X, X.shape[1])


def _without(column: Used, gone: Mask, note: str) -> Column:
    if isinstance(column, Text) and not gone.all():
        words, idf = [*compress(column.words, ~gone)], [*compress(column.idf, ~gone)]
        return replace(column, words=words, idf=idf)
    if isinstance(column, Date) and not gone.all():
        return replace(column, parts=[*compress(column.parts, ~gone)])
    return LeftOut(column.name, note)


def _levels_without(data: Data, names: list[str]) -> Ints | None:
    """The codes of the many-valued categories that stay, numbered on without a gap."""
    if data.levels is None or data.encoder is None:
        return None
    kept, freed = [], 0
    for column, codes in zip(data.encoder.many_valued, data.levels.T, strict=True):
        if column.name in names:
            freed += len(column.counts)
        else:
            kept.append(np.where(codes > 0, codes - freed, 0))
    return np.column_stack(kept) if kept else None


def _scaled(X: Matrix, factors: Floats, features: Mask) -> Matrix:
    """A copy with these features multiplied by a factor for each row. 0 also clears a NaN."""
    X = X.copy()
    if sparse.issparse(X):
        at, by = features[X.indices], factors.repeat(np.diff(X.indptr))
        X.data[at] = np.where(by == 0, 0, X.data * by)[at]
        X.eliminate_zeros()
    else:
        X[:, features] = np.where(factors[:, None] == 0, 0, X[:, features] * factors[:, None])
    return X
