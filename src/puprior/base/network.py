"""Trained networks as plain arrays: their file format, and their evaluation without torch."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np

from puprior.base.arrays import Floats, Matrix
from puprior.base.errors import InputError
from puprior.base.files import atomic

FORMAT_VERSION = 1
SHIPPED = Path(__file__).parents[1] / "weights"


class Layer(NamedTuple):
    """``(x @ matrix) * scale + shift``: the bias and any batch norm are folded into the vectors."""

    matrix: Floats
    scale: Any
    shift: Floats


def forward(layers: Iterable[Layer], x: Matrix) -> Floats:
    """Apply the layers, with ReLU between them, to dense or sparse rows."""
    for depth, (matrix, scale, shift) in enumerate(layers):
        x = ((np.maximum(x, 0) if depth else x) @ matrix) * scale + shift
    return x


@dataclass(frozen=True)
class Network:
    """Layers with ReLU between them, the features that they expect, and how they were trained."""

    layers: tuple[Layer, ...]
    recipe: str
    record: dict[str, Any]

    def __call__(self, features: Floats) -> Floats:
        return forward(self.layers, np.asarray(features, np.float32))

    def save(self, path: str | PathLike[str]) -> None:
        """Write an npz file with float16 matrices and float32 vectors."""
        header = {"format_version": FORMAT_VERSION, "recipe": self.recipe, "record": self.record}
        arrays: dict[str, Any] = {"header": json.dumps(header)}
        for depth, (matrix, scale, shift) in enumerate(self.layers):
            arrays[f"matrix{depth}"] = matrix.astype(np.float16)
            arrays[f"scale{depth}"] = scale.astype(np.float32)
            arrays[f"shift{depth}"] = shift.astype(np.float32)
        with atomic(path) as scratch, scratch.open("wb") as file:
            np.savez_compressed(file, **arrays)


def load_network(path: str | PathLike[str], *recipes: str) -> Network:
    """Read weights, which must have been trained on features made by one of the ``recipes``."""
    try:
        version, network = _read(Path(path).resolve(), Path(path).stat().st_mtime_ns)
    except (OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile) as error:
        raise InputError(
            f"Cannot read network weights from {path} ({error}). Pass a file made by the "
            "workflow's training rule, or leave the option out to use the shipped weights."
        ) from error
    if version > FORMAT_VERSION:
        raise InputError(f"{path} was written by a newer puprior. Upgrade puprior to read it.")
    if network.recipe not in recipes:
        raise InputError(
            f"The weights in {path} expect the features {network.recipe!r}, but this method "
            f"computes {recipes[0]!r}. Train them again, or use the shipped weights."
        )
    return network


@lru_cache(maxsize=4)
def _read(path: Path, _modified: int) -> tuple[int, Network]:
    with np.load(path) as file:
        header = json.loads(str(file["header"]))
        layers = tuple(
            Layer(*(file[f"{part}{depth}"].astype(np.float32) for part in Layer._fields))
            for depth in range(sum(name.startswith("matrix") for name in file))
        )
    return header["format_version"], Network(layers, header["recipe"], header["record"])
