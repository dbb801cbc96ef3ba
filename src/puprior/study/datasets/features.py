"""Raw features as a finite matrix: one-hot categories, and tf-idf for text."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

from puprior.base.arrays import Matrix, fill_missing
from puprior.base.errors import InputError

MAX_LEVELS = 1000  # set by hand: a column with more values is probably an id or free text

NamedMatrix = tuple[Matrix, tuple[str, ...] | None]


def to_matrix(features: Any, tfidf: dict[str, Any] | None, n_train: int) -> NamedMatrix:
    """The matrix and, for a table, its column names.

    A Series of documents always becomes tf-idf, and a matrix of counts does if ``tfidf`` is not
    None. The vocabulary and its weights come from the first ``n_train`` rows.
    """
    X, names = features, None
    if isinstance(features, pd.Series):
        X = _count_words(features.tolist(), n_train, **tfidf or {})
    elif isinstance(features, pd.DataFrame):
        X, names = _one_hot(features)
    X = fill_missing(X)
    if np.isinf(X.data if sparse.issparse(X) else X).any():
        raise InputError("It holds infinite values. Remove them, or list them in `na_values`.")
    if isinstance(features, pd.Series) or tfidf is not None:
        X = TfidfTransformer().fit(X[:n_train]).transform(X)
    if sparse.issparse(X):
        X = sparse.csr_matrix(X, dtype=np.float64).sorted_indices()
    return X, names


def _count_words(
    documents: list[str], n_train: int, max_features: int | None = None, **options: Any
) -> Matrix:
    vectorizer = CountVectorizer(**options)
    train = vectorizer.fit_transform(documents[:n_train])
    counts = sparse.vstack([train, vectorizer.transform(documents[n_train:])], format="csr")
    if max_features is None:
        return counts
    # scikit-learn's own limit breaks ties by an unstable sort, which differs between machines.
    commonest = np.argsort(-np.ravel(train.sum(axis=0)), kind="stable")[:max_features]
    return counts[:, np.sort(commonest)]


def _one_hot(table: pd.DataFrame) -> NamedMatrix:
    blocks = []
    for name, column in table.items():
        if pd.api.types.is_numeric_dtype(column):
            blocks.append(column.rename(str(name)))
        else:
            levels = column.astype("string").str.strip().str.normalize("NFC")
            _check_categories(name, levels.dropna())
            blocks.append(pd.get_dummies(levels, prefix=str(name), prefix_sep="="))
    if not blocks:
        raise InputError("No column is left to be a feature. Check `drop`.")
    numbers = pd.concat(blocks, axis=1)
    return numbers.to_numpy(np.float64), tuple(numbers.columns)


def _check_categories(name: object, values: pd.Series) -> None:
    """Refuse columns that would become categories by accident."""
    levels = pd.Series(values.unique())
    numeric = levels.str.fullmatch(r"[-+]?[\d.,\s]*\d[.,]?([eE][-+]?\d+)?")
    if len(levels) > 2 and numeric.mean() > 0.5:
        odd = levels[pd.to_numeric(levels, errors="coerce").isna()]
        if len(odd):
            raise InputError(
                f"Column {name!r} holds numbers, but also {odd.iloc[0]!r}. "
                "Set `header`, `na_values`, `decimal` or `thousands` in `options`."
            )
    if len(levels) > MAX_LEVELS:
        raise InputError(
            f"Column {name!r} has {len(levels):,} different values, too many for categories. "
            "List it in `drop`, or name it as `text`."
        )
