"""Counting the words of free text.

scikit-learn's TfidfVectorizer takes most of a second to import and counts ten times more slowly.
Polars is quick, but hangs in a forked process once its parent has used it.
"""

import re
from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from puprior.base.arrays import Ints, Matrix
from puprior.data.columns.cells import as_bytes, from_bytes, tidy, to_arrow

UNSPACED_SCRIPTS = "[\u3040-\u30ff\u4e00-\u9fff]"
_WORD = re.compile(rf"{UNSPACED_SCRIPTS}|\w\w+")


def count_words(column: pd.Series, known: Sequence[str] = ()) -> tuple[Matrix, pd.Index]:
    """How often each row holds each word, as CSR; and the words, which are ``known`` if given."""
    # The cells are cut before each space, so Python looks at each distinct piece only once.
    text, places = as_bytes(to_arrow(tidy(column)))
    is_cut = np.frombuffer(text + b" ", np.uint8) == ord(" ")
    is_cut[places] = True
    cuts = np.flatnonzero(is_cut)
    cut = pa.LargeListArray.from_arrays(cuts.searchsorted(places), from_bytes(text, cuts))
    return count_terms(cut, _WORD.findall, known)


def count_terms(
    cut: pa.Array, terms_in: Callable[[str], list[str]], known: Sequence[str]
) -> tuple[Matrix, pd.Index]:
    """As :func:`count_words`, for cells that are ``cut`` into lists of pieces."""
    pieces = cut.flatten().dictionary_encode()
    texts = pieces.dictionary.to_pylist()
    by_row = _counts(np.array(pieces.indices), np.array(cut.value_lengths()), len(texts))

    found = [terms_in(text) for text in texts]
    flat = pd.Index(chain.from_iterable(found), dtype=object)
    words = pd.Index(known, dtype=object) if len(known) else flat.unique()
    # One more column takes the words that are not known.
    places, width = words.get_indexer(flat), len(words) + 1
    counts = by_row @ _counts(places % width, np.array([*map(len, found)], int), width)[:, :-1]
    counts.sort_indices()
    return counts, words


def _counts(columns: Ints, lengths: Ints, width: int) -> Matrix:
    starts = np.r_[0, lengths.cumsum()]
    return sparse.csr_matrix((np.ones(len(columns)), columns, starts), (len(lengths), width))
