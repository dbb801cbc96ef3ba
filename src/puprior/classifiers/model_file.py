"""Models that can be saved, and the file that they are saved in.

The file is a zip archive of ``puprior.json`` and one ``.npy`` array for each field of the model.
Loading it runs no code from it.
"""

import json
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np

from puprior import __version__
from puprior.base.arrays import Floats, Mask, Matrix
from puprior.base.checks import check_count, check_fraction, check_matrix
from puprior.base.errors import InputError, unknown
from puprior.base.files import atomic
from puprior.classifiers.calibration import Calibration
from puprior.classifiers.forest import PUExtraTrees
from puprior.classifiers.posterior import PosteriorClassifier
from puprior.classifiers.student.boosting import Boosted
from puprior.classifiers.student.linear import Linear
from puprior.classifiers.student.model import Student, check_student
from puprior.classifiers.trees.fitted import Trees, check_trees, vote_share

KINDS = ("posterior", "forest")
DEFAULT_KIND = "posterior"
FORMAT = 1
MAX_BYTES = 8 * 10**9  # once unpacked

_HEADER = "puprior.json"
_FIRST_NAME_AT = 30  # where a zip archive keeps the name of its first member


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted classifier, reduced to arrays. ``prior`` is the one it was fitted with."""

    fitted: Student | Trees
    prior: float
    n_features: int

    @property
    def kind(self) -> str:
        return "forest" if isinstance(self.fitted, Trees) else "posterior"

    def probabilities(self, X: Matrix, n_jobs: int | None = 1) -> Floats:
        """Each row's probability of being positive; of a forest, the share of its votes."""
        X = check_matrix(X)
        if X.shape[1] != self.n_features:
            raise InputError(
                f"The model was fitted on {self.n_features:,} features, but these rows have "
                f"{X.shape[1]:,}. Give it the same columns."
            )
        if isinstance(self.fitted, Trees):
            return vote_share(self.fitted, X, n_jobs)
        return self.fitted.probabilities(X, n_jobs)


def fit_model(
    kind: str, X: Matrix, labeled: Mask, prior: float | str, seed: int, n_jobs: int | None
) -> Model:
    """Fit a :class:`PosteriorClassifier` or a :class:`PUExtraTrees` with its defaults."""
    if kind not in KINDS:
        raise unknown("kind of model", kind, KINDS)
    family = PUExtraTrees if kind == "forest" else PosteriorClassifier
    classifier = family(prior=prior, random_state=seed, n_jobs=n_jobs).fit(X, labeled)
    fitted = classifier.trees_ if kind == "forest" else classifier.student_
    return Model(fitted, classifier.prior_, X.shape[1])


def save_model(path: str | PathLike[str], model: Model, extra: dict[str, Any]) -> None:
    """Write the model, and ``extra`` as JSON. The same model always gives the same bytes."""
    header = {
        "format": FORMAT,
        "written_by": __version__,
        "kind": model.kind,
        "prior": model.prior,
        "n_features": model.n_features,
        "extra": extra,
    }
    parts = [model.fitted] if isinstance(model.fitted, Trees) else model.fitted
    with atomic(path) as scratch, ZipFile(scratch, "w") as archive:
        archive.writestr(_member(_HEADER), json.dumps(header))
        for part in parts:
            for name, array in part._asdict().items():
                with archive.open(_member(f"{name}.npy"), "w") as file:
                    np.save(file, array, allow_pickle=False)


def load_model(path: str | PathLike[str]) -> tuple[Model, dict[str, Any]]:
    """Read a model and its ``extra``; a file that is not a sound one raises ``InputError``."""
    _check_signature(Path(path))
    try:
        with ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise ValueError(f"it unpacks to over {MAX_BYTES / 1e9:g} GB")
            header = json.loads(archive.read(_HEADER))
            if check_count(header["format"], "its format") <= FORMAT:
                return _read_model(archive, header), dict(header["extra"])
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
            "Model files are written by `puprior fit`."
        )


def _read_model(archive: ZipFile, header: dict[str, Any]) -> Model:
    # NumPy stops reading at an array's last byte, which can be before zipfile checks the sum.
    if (member := archive.testzip()) is not None:
        raise ValueError(f"{member} fails its checksum")

    def read(layout: Any) -> Any:
        return layout(*(_read_array(archive, name) for name in layout._fields))

    n_features = check_count(header["n_features"], "n_features")
    if header["kind"] == "forest":
        fitted = read(Trees)
        check_trees(fitted, n_features)
    elif header["kind"] == "posterior":
        fitted = Student(read(Linear), read(Boosted), read(Calibration))
        check_student(fitted, n_features)
    else:
        raise unknown("kind of model", header["kind"], KINDS)
    return Model(fitted, check_fraction(header["prior"], "prior"), n_features)


def _read_array(archive: ZipFile, name: str) -> np.ndarray:
    with archive.open(f"{name}.npy") as file:
        return np.lib.format.read_array(file, allow_pickle=False)
