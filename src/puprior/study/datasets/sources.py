"""Where a copy of a data set lies. Only names are looked at, so planning stays quick."""

import os
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path

from puprior.base.errors import InputError
from puprior.study.datasets import Unavailable
from puprior.study.datasets.archives import is_archive, matched_part, plain_name
from puprior.study.datasets.catalogue import Entry, Recipe


@dataclass(frozen=True)
class DatasetCopy:
    """A copy of a set: the ``kind`` of place, its files, and the forms that they may have.

    The kind is "mirror", "package", "upstream" or "supplied". Upstream's files are where the
    download puts them, and may not be there yet.
    """

    kind: str
    paths: tuple[Path, ...]
    forms: tuple[Recipe, ...]


def mirror_folder(configured: str | None = None) -> Path | None:
    """The mirror named by the config, or else by ``PUPRIOR_MIRROR``."""
    name = configured or os.environ.get("PUPRIOR_MIRROR")
    if not name:
        return None
    folder = Path(name).expanduser()
    if not folder.is_dir():
        raise InputError(
            f"The mirror {name!r} is not a folder. Correct or remove `mirror` in the config, "
            "or PUPRIOR_MIRROR."
        )
    return folder


def is_offline(configured: bool = False) -> bool:
    """Whether the config or ``PUPRIOR_OFFLINE`` forbids downloads."""
    value = os.environ.get("PUPRIOR_OFFLINE", "").strip().lower()
    return configured or value not in ("", "0", "false", "no")


def locate(
    entry: Entry, cache: Path, mirror: Path | None = None, offline: bool = False
) -> DatasetCopy:
    """The first of the mirror, an installed package and upstream that has ``entry``.

    ``cache`` holds a folder for each set, with earlier downloads, which serve offline too, or with
    files that the user put there. Raises `Unavailable` if there is no source.
    """
    if mirror and (paths := _copy_in(mirror / entry.folder, entry)):
        return DatasetCopy("mirror", paths, entry.forms)
    if entry.package and (source := _installed(entry.package)):
        return source
    folder = cache / entry.name
    downloads = tuple(folder / address.name for address in entry.urls)
    if downloads and all(path.is_file() for path in downloads):
        return DatasetCopy("upstream", downloads, entry.forms)
    if paths := _copy_in(folder, entry):
        return DatasetCopy("supplied", paths, entry.forms)
    if downloads and not offline:
        return DatasetCopy("upstream", downloads, entry.forms)
    obstacles = ["downloads are off" if downloads else "it has no public address"]
    if entry.package:
        obstacles.append(f"the package {entry.package.package_name} is not installed")
    raise Unavailable(
        f"No copy was found, and {' and '.join(obstacles)}. "
        f"Put {', '.join(entry.forms[0].files)} in {folder}/ or in the mirror's {entry.folder}/."
    )


def _copy_in(folder: Path, entry: Entry) -> tuple[Path, ...]:
    """The files that may hold the set: all of one form's, or archives."""
    files = [path for path in folder.rglob("*") if path.is_file()]
    files = [path for path in files if all(p[0] != "." for p in path.relative_to(folder).parts)]
    found = {path for path in files if is_archive(path.name)}
    complete = bool(found)
    for form in entry.forms:
        matches = [
            [path for path in files if matched_part(plain_name(path.as_posix()), pattern)]
            for pattern in form.files
        ]
        complete |= all(matches)
        found.update(*matches)
    return tuple(sorted(found)) if complete else ()


def _installed(recipe: Recipe) -> DatasetCopy | None:
    spec = find_spec(recipe.package_name)
    if spec is None or not spec.submodule_search_locations:
        return None
    site = Path(spec.submodule_search_locations[0]).parent
    paths = tuple(site / file for file in recipe.files)
    if not all(path.is_file() for path in paths):
        return None
    form = replace(recipe, files=[plain_name(path.name) for path in paths])
    return DatasetCopy("package", paths, (form,))
