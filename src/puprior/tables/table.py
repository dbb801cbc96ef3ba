"""A file's content, and the limits on its size."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from puprior.base.arrays import Matrix
from puprior.base.errors import InputError

LIMITS = {
    "bytes": 2_000_000_000,
    "rows": 20_000_000,
    "columns": 50_000,
    "cells": 500_000_000,
    "sparse columns": 10_000_000,
}


@dataclass(frozen=True, eq=False)
class Table:
    """The rows of one file.

    Attributes
    ----------
    frame
        The named columns. Text is as the file gave it, and the index says where each row stood.
    sparse
        The features of an SVMlight file or a sparse npz file, which have no names.
    """

    frame: pd.DataFrame
    sparse: Matrix | None = None

    def features(self, without: Sequence[str] = ()) -> Matrix:
        return self.frame.drop(columns=list(without)) if self.sparse is None else self.sparse


def check_limit(count: int, what: str) -> None:
    if count > LIMITS[what]:
        raise InputError(
            f"It holds more than {LIMITS[what]:,} {what}, which is the limit. "
            "Use a random sample of the rows, or fewer columns."
        )


def check_shape(n_rows: int, n_columns: int) -> None:
    check_limit(n_rows, "rows")
    check_limit(n_columns, "columns")
    check_limit(n_rows * n_columns, "cells")
