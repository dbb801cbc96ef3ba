"""From the files of a source to a labeled matrix whose counts agree with the catalogue."""

import hashlib
from os.path import commonpath
from pathlib import Path
from typing import Any

import numpy as np
from scipy.io.matlab import MatReadError

from puprior.base.errors import InputError
from puprior.study.datasets import Unavailable, formats
from puprior.study.datasets.archives import Member, find_members
from puprior.study.datasets.catalogue import Recipe
from puprior.study.datasets.features import to_matrix
from puprior.study.datasets.labels import apply_rule
from puprior.study.datasets.sources import DatasetCopy
from puprior.study.datasets.store import Dataset


def binarize(source: DatasetCopy) -> tuple[Dataset, dict[str, Any]]:
    """Read a copy of a set in the first of its forms that is complete.

    Returns the set and a record: the kind of ``source``, the ``rows``, ``columns`` and
    ``positives`` found, how this form ``differs`` from the paper's set, and the input files'
    ``checksums``. Raises `Unavailable` for incomplete or unreadable files, or unexpected counts.
    """
    try:
        recipe, files = _first_complete_form(source)
        dataset = _apply(recipe, files)
        counts = _checked_counts(dataset, recipe)
    except (ValueError, TypeError, LookupError, OSError, MatReadError) as error:
        # The parsers of the many formats raise all of these for content that they cannot read.
        reason = " ".join(str(error).split())
        if not isinstance(error, InputError):
            reason = f"{type(error).__name__}: {reason.rstrip('.')}. Check `format` and `options`."
        raise Unavailable(f"The {source.kind} copy cannot be used. {reason}") from error
    record = {"source": source.kind, **counts, "differs": recipe.differs}
    return dataset, record | {"checksums": _checksums(source.paths)}


def _first_complete_form(source: DatasetCopy) -> tuple[Recipe, list[Member]]:
    found = find_members(source.paths, {name for form in source.forms for name in form.files})
    for form in source.forms:
        if all(found[pattern] for pattern in form.files):
            return form, [member for pattern in form.files for member in found[pattern]]
    missing = [pattern for pattern in source.forms[0].files if not found[pattern]]
    raise InputError(f"It lacks {', '.join(missing)}.")


def _apply(recipe: Recipe, files: list[Member]) -> Dataset:
    features, labels = getattr(formats, f"parse_{recipe.format}")(files, recipe)
    n = features.shape[0]
    if n != len(labels):
        raise InputError(f"It has {n:,} rows of features and {len(labels):,} labels.")
    keep, positive = apply_rule(labels, recipe)
    if not 0 <= recipe.test_rows < n:
        raise InputError(f"`test_rows` is {recipe.test_rows:,}, but it has {n:,} rows.")
    test = (np.arange(n) >= n - recipe.test_rows)[keep]
    if not keep.all():
        features = features[keep]
    X, names = to_matrix(features, recipe.tfidf, n_train=int((~test).sum()))
    return Dataset(X, positive[keep], names, test if recipe.test_rows else None)


def _checked_counts(dataset: Dataset, recipe: Recipe) -> dict[str, int]:
    rows, columns = dataset.X.shape
    counts = {"rows": rows, "columns": columns, "positives": int(dataset.y.sum())}
    wrong = [
        f"{counts[key]:,} {key} in place of {expected:,}"
        for key, expected in recipe.counts.items()
        if counts[key] != expected
    ]
    if wrong:
        raise InputError(f"It has {' and '.join(wrong)}.")
    return counts


def _checksums(paths: tuple[Path, ...]) -> dict[str, str]:
    """Each file's SHA-256, by its path below their common folder, so no machine's path shows."""
    shared = commonpath([path.parent for path in paths])
    return {
        path.relative_to(shared).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in paths
    }
