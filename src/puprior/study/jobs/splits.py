"""PU splits of a fully labeled data set, and the files that hold a block of them."""

import json
from collections.abc import Mapping
from os import PathLike
from typing import Any, NamedTuple

import numpy as np

from puprior.base.arrays import Ints, Mask
from puprior.base.errors import InputError
from puprior.base.files import atomic


class Split(NamedTuple):
    """Rows of the data set, which of them are labeled, and the others' true share of positives."""

    rows: Ints
    labeled: Mask
    alpha: float


class Case(NamedTuple):
    """Identifies a split of a data set. ``target`` is the sweep's alpha, or else None."""

    repeat: int
    target: float | None


def draw_split(
    y: Mask,
    seed: int,
    alpha: float | None = None,
    *,
    labeled: int = 1000,
    labeled_if_few: int = 100,
    max_unlabeled: int = 10_000,
) -> Split:
    """Label random positives and leave the other rows unlabeled, as Zeiberg et al. (2020) do.

    The unlabeled rows keep their share of positives when capped. Given ``alpha``, they are instead
    the largest sample without replacement that has this share. The default sizes are the paper's.
    """
    rng = np.random.default_rng(seed)
    positives, negatives = (rng.permutation(np.flatnonzero(y == value)) for value in (1, 0))
    n_labeled = labeled if len(positives) > labeled else labeled_if_few
    spare = len(positives) - n_labeled
    if spare <= 0 or not len(negatives):
        raise InputError(
            f"A split needs negatives, and more than the {n_labeled} positives that it labels, but "
            f"the data set has {len(negatives)} and {len(positives)}. Lower splits.labeled_if_few."
        )
    if alpha is None:
        alpha, available = spare / (spare + len(negatives)), spare + len(negatives)
    else:
        available = int(min(spare / alpha, len(negatives) / (1 - alpha)))
    n_unlabeled = min(available, max_unlabeled)
    hidden = round(alpha * n_unlabeled)
    rows = np.concatenate((positives[: n_labeled + hidden], negatives[: n_unlabeled - hidden]))
    # Shuffled, because a row's position would otherwise give its true label away.
    order = rng.permutation(len(rows))
    return Split(rows[order].astype(np.int32), order < n_labeled, hidden / n_unlabeled)


def warm_up_rows(labeled: Mask) -> Ints:
    """A few rows of each kind: enough to load a method's kernels before it is timed."""
    return np.concatenate([np.flatnonzero(side)[:40] for side in (labeled, ~labeled)])


def save_cases(path: str | PathLike[str], cases: Mapping[Case, Mapping[str, Any]]) -> None:
    """Store named arrays and numbers for each case in one npz file."""
    index = json.dumps([[case, list(values)] for case, values in cases.items()])
    arrays = {
        f"{i}/{name}": value
        for i, values in enumerate(cases.values())
        for name, value in values.items()
    }
    with atomic(path) as scratch, scratch.open("wb") as file:
        np.savez_compressed(file, index=index, **arrays)


def load_cases(path: str | PathLike[str]) -> dict[Case, dict[str, Any]]:
    with np.load(path) as file:
        return {
            Case(*case): {name: file[f"{i}/{name}"][()] for name in names}
            for i, (case, names) in enumerate(json.loads(str(file["index"])))
        }
