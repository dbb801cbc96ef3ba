"""The file that a model is saved in.

It is a zip archive of ``puprior.json`` and one ``.npy`` file for each of the model's arrays.
Reading it runs no code from it, and it may unpack to at most 8 GB.

- ``puprior.json`` comes first, with ``format``, ``written_by``, ``kind``, ``prior``,
  ``n_features``, ``settings`` and the ``encoder``.
- Kind ``posterior`` has a linear model (``low``, ``high``, ``fill``, ``weights``, ``bias``), trees
  (``features``, ``cuts``, ``leaves``) and a map to probabilities (``knots``, ``probabilities``).
- Kind ``forest`` has its nodes (``roots``, ``feature``, ``threshold``, ``left``, ``missing_left``,
  ``vote``) and the importances.
- Kind ``network`` has ``centre``, ``scale``, ``weights0``, ``bias0``, ... and ``risk_curve``.
- ``rates`` are those of labeling, for categories with many values. ``reference_*`` is what later
  batches are compared with; format 1 lacks it.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np

from puprior import __version__
from puprior.base.checks import check_count, check_fraction
from puprior.base.errors import InputError
from puprior.base.files import atomic

FORMAT = 2
MAX_BYTES = 8 * 10**9  # once unpacked

_HEADER = "puprior.json"
_FIRST_NAME_AT = 30  # where a zip archive keeps the name of its first member
_MAX_DEPTH_IN_FORMAT_1 = 8


class Stored(NamedTuple):
    """A file's content. ``n_features`` counts the features that ``encoder`` gives."""

    kind: str
    prior: float
    n_features: int
    settings: dict[str, Any]
    encoder: dict[str, Any]
    arrays: dict[str, np.ndarray]


def write_model(path: str | PathLike[str], stored: Stored) -> None:
    """The same model always gives the same bytes."""
    header = {"format": FORMAT, "written_by": __version__, **stored._asdict()}
    arrays = header.pop("arrays")
    with atomic(path) as scratch, ZipFile(scratch, "w") as archive:
        archive.writestr(_member(_HEADER), json.dumps(header, default=_plain))
        for name, array in arrays.items():
            with archive.open(_member(f"{name}.npy"), "w") as file:
                np.save(file, array, allow_pickle=False)


@contextmanager
def read_model(path: str | PathLike[str]) -> Iterator[Stored]:
    """Yield the content in today's format. An error in the caller's block counts as damage too."""
    _check_signature(Path(path))
    try:
        with ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise ValueError(f"it unpacks to over {MAX_BYTES / 1e9:g} GB")
            header = json.loads(archive.read(_HEADER))
            if check_count(header["format"], "its format") <= FORMAT:
                yield _read(archive, header)
                return
    # Damage surfaces from zipfile, zlib, json and NumPy as any of a dozen unrelated exceptions.
    except Exception as error:
        raise InputError(
            f"The model file {path} is damaged or incomplete ({str(error).rstrip('.')}). "
            "Copy it again, or fit the model again."
        ) from error
    raise InputError(
        f"The model file {path} is from a newer puprior: it has format {header['format']}, and "
        f"puprior {__version__} reads up to format {FORMAT}. Upgrade, or fit the model again."
    )


def _plain(setting: Any) -> Any:
    """A setting that JSON lacks a type for. A random generator is not kept."""
    return np.asarray(setting).tolist() if np.isscalar(setting) or np.iterable(setting) else None


def _member(name: str) -> ZipInfo:
    member = ZipInfo(name)  # dated 1980, not now
    member.compress_type = ZIP_DEFLATED
    return member


def _check_signature(path: Path) -> None:
    """Tell a foreign file from a damaged one by its start, which survives truncation."""
    try:
        with path.open("rb") as file:
            start = file.read(_FIRST_NAME_AT + len(_HEADER))
    except OSError as error:
        raise InputError(f"Cannot read the model file {path}: {error.strerror}.") from error
    if start[_FIRST_NAME_AT:] != _HEADER.encode():
        raise InputError(
            f"{path} is {'not a puprior model' if start else 'empty'}. "
            "Model files are written by `puprior fit` and by a classifier's save()."
        )


def _read(archive: ZipFile, header: dict[str, Any]) -> Stored:
    # NumPy stops reading at an array's last byte, which can be before zipfile checks the sum.
    if (member := archive.testzip()) is not None:
        raise ValueError(f"{member} fails its checksum")
    arrays = {}
    for name in archive.namelist()[1:]:
        with archive.open(name) as file:
            arrays[name.removesuffix(".npy")] = np.lib.format.read_array(file, allow_pickle=False)
    if header["format"] == 1:
        header |= {"settings": {}, "encoder": header["extra"].get("encoder") or {}}
        if header["kind"] == "posterior":
            arrays |= _complete_trees(arrays["features"], arrays["cuts"], arrays["leaves"])
    prior, width = check_fraction(header["prior"], "prior"), header["n_features"]
    settings, encoder = header["settings"], header["encoder"]
    return Stored(
        header["kind"], prior, check_count(width, "n_features"), settings, encoder, arrays
    )


def _complete_trees(features: np.ndarray, cuts: np.ndarray, leaves: np.ndarray) -> dict[str, Any]:
    """Format 1 has one question for each level of a tree, and answer k is bit k of the leaf."""
    count, depth = features.shape
    if depth > _MAX_DEPTH_IN_FORMAT_1:
        raise ValueError(f"its trees have depth {depth}")
    nodes = 2 ** np.arange(depth)
    by_answers = leaves.reshape(count, *[2] * depth).transpose(0, *range(depth, 0, -1))
    return {
        "features": features.repeat(nodes, axis=1),
        "cuts": cuts.repeat(nodes, axis=1),
        "leaves": by_answers.reshape(count, -1),
    }
