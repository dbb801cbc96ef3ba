"""A binarized data set as one ``.npz`` file, or in its place the reason why there is none."""

import json
from os import PathLike
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from puprior.base.arrays import Mask, Matrix
from puprior.base.files import atomic
from puprior.study.datasets.availability import noted_reason, require

File = str | PathLike[str]


class Dataset(NamedTuple):
    """Fully labeled rows: finite features, true classes, column names and the official test rows.

    ``X`` is a CSR matrix or an array. An array is float32 if that loses nothing, or else float64.
    """

    X: Matrix
    y: Mask
    names: tuple[str, ...] | None = None
    test: Mask | None = None


def save_dataset(path: File, dataset: Dataset, record: dict[str, Any] | None = None) -> None:
    """Write ``dataset``, with a ``record`` of its origin that `load_record` gives back."""
    arrays = {name: value for name, value in dataset._asdict().items() if value is not None}
    X = arrays.pop("X")
    if sparse.issparse(X):
        X = X.tocsr()
        arrays |= {"data": X.data, "indices": X.indices, "indptr": X.indptr, "shape": X.shape}
    else:
        arrays["X"] = _narrowest(X)
    with atomic(path) as scratch, scratch.open("wb") as stream:
        np.savez(stream, record=json.dumps(record or {}), **arrays)


def load_record(path: File) -> dict[str, Any]:
    """Source, input checksums and counts of a stored set, or ``{"unavailable": reason}``."""
    if reason := noted_reason(path):
        return {"unavailable": reason}
    with np.load(path) as stored:
        return json.loads(stored["record"].item())


def load_dataset(path: File) -> Dataset:
    """Read a stored set, or raise `Unavailable` with the reason that was stored instead."""
    require(path)
    with np.load(path) as stored:
        if "X" in stored:
            X = stored["X"]
            X = X.astype(np.result_type(X.dtype, np.float32), copy=False)
        else:
            parts = stored["data"], stored["indices"], stored["indptr"]
            X = sparse.csr_matrix(parts, shape=tuple(stored["shape"]))
        names = tuple(stored["names"].tolist()) if "names" in stored else None
        return Dataset(X, stored["y"], names, stored.get("test"))


def _narrowest(X: Matrix) -> Matrix:
    # Every job loads its whole data set. A narrow dtype saves as much space as compression does,
    # and is faster to read.
    for dtype in (np.uint8, np.int16, np.float32):
        with np.errstate(invalid="ignore", over="ignore"):
            narrow = X.astype(dtype, order="C")
        if np.array_equal(narrow, X):
            return narrow
    return np.ascontiguousarray(X, dtype=np.float64)
