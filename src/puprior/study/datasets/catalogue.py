"""The catalogue of data sets, ``data/catalogue.yaml``, read and checked."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote, urlsplit

import yaml

from puprior.base.errors import InputError, unknown

GROUPS = ("tabular", "text", "forest")
FORMATS = (
    "table",
    "excel",
    "svmlight",
    "mat",
    "folders",
    "paired",
    "idx",
    "sequences",
    "matrix_market",
    "word_counts",
    "reuters",
)
COUNTS = ("rows", "columns", "positives")
THRESHOLDS = ("above_mean", "below_mean")

_TYPES: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(("title", "group", "rule", "rule_by", "credit", "terms"), (str,)),
    **dict.fromkeys(("folder", "format", "differs"), (str,)),
    **dict.fromkeys(("files", "drop", "negative", "urls", "other_forms"), (list,)),
    **dict.fromkeys(("options", "tfidf", "counts", "package"), (dict,)),
    **dict.fromkeys(("label", "text"), (str, int)),
    "positive": (list, dict),
    "test_rows": (int,),
    "in_paper": (bool,),
}
_WORDS = {
    str: "text",
    int: "a whole number",
    list: "a list",
    dict: "a mapping",
    bool: "true or false",
}


@dataclass(frozen=True)
class Recipe:
    """How one form of a set becomes a labeled matrix. ``docs/datasets.md`` explains each field."""

    files: list[str]
    positive: list[Any] | dict[str, float]
    format: str = "table"
    options: dict[str, Any] = field(default_factory=dict)
    label: str | int = -1
    drop: list[str | int] = field(default_factory=list)
    text: str | int | None = None
    negative: list[Any] | None = None
    tfidf: dict[str, Any] | None = None
    test_rows: int = 0
    counts: dict[str, int] = field(default_factory=dict)
    differs: str | None = None


@dataclass(frozen=True)
class Address:
    """A file to download, the name to keep it under, and its SHA-256 or ``md5:`` checksum."""

    url: str
    name: str
    checksum: str | None = None


@dataclass(frozen=True)
class Entry:
    """One data set.

    ``forms`` are the layouts that a copy may have, the preferred one first. The ``files`` of
    ``package`` are paths that begin with the name of an installed Python package.
    """

    name: str
    title: str
    folder: str
    forms: tuple[Recipe, ...]
    package: Recipe | None = None
    urls: tuple[Address, ...] = ()
    group: str = "tabular"
    in_paper: bool = False
    rule: str = ""
    rule_by: str = ""
    credit: str = ""
    terms: str = ""

    @property
    def differs(self) -> str | None:
        """How the set differs from the paper's; a note that holds for one form says for which."""
        notes = (recipe.differs for recipe in (*self.forms, self.package) if recipe)
        return " ".join(dict.fromkeys(filter(None, notes))) or None


_RECIPE_KEYS = [item.name for item in fields(Recipe)]


def read_catalogue(path: str | PathLike[str]) -> dict[str, Entry]:
    """The entries by name, in the file's order. A faulty entry is an `InputError` that names it."""
    try:
        with Path(path).open(encoding="utf-8") as stream:
            content = yaml.load(stream, _Loader)
    except (OSError, UnicodeError, yaml.YAMLError) as error:
        raise InputError(f"Cannot read the catalogue {path}: {error}") from error
    if not isinstance(content, dict):
        raise InputError(f"The catalogue {path} must map names of data sets to their entries.")
    entries = {}
    for name, settings in content.items():
        try:
            entries[name] = make_entry(name, settings)
        except InputError as error:
            raise InputError(f"{path}, entry {name!r}: {error}") from None
    return entries


def expand_names(names: Iterable[str], catalogue: dict[str, Entry]) -> list[str]:
    """Check ``names`` and drop repeats. "paper" stands for the sets of the paper's Table 2."""
    paper = [name for name, entry in catalogue.items() if entry.in_paper]
    expanded = []
    for name in names:
        if name != "paper" and name not in catalogue:
            raise unknown("data set", name, ["paper", *catalogue])
        expanded += paper if name == "paper" else [name]
    return list(dict.fromkeys(expanded))


def make_entry(name: str, settings: dict[str, Any]) -> Entry:
    """Check the settings of one entry, as the catalogue spells them."""
    if not (isinstance(name, str) and re.fullmatch(r"[a-z][a-z0-9_]*", name)):
        raise InputError("A name is a lower-case letter, then letters, digits or underscores.")
    if name == "paper":
        raise InputError("The config uses this name for the sets of the paper. Choose another.")
    _check_keys(settings, list(_TYPES))
    if settings.get("group", GROUPS[0]) not in GROUPS:
        raise unknown("group", settings["group"], GROUPS)
    base = {key: value for key, value in settings.items() if key in _RECIPE_KEYS}
    rest = {key: value for key, value in settings.items() if key not in _RECIPE_KEYS}
    others = rest.pop("other_forms", [])
    rest["forms"] = (_recipe(base, {}), *(_recipe(base, changes) for changes in others))
    if "package" in rest:
        rest["package"] = _recipe(base, rest["package"])
    rest["urls"] = tuple(map(_address, rest.get("urls", [])))
    return Entry(name, rest.pop("title", name), rest.pop("folder", name), **rest)


def _check_keys(settings: Any, valid: list[str]) -> None:
    if not isinstance(settings, dict):
        raise InputError(f"Expected lines of the form 'key: value', got {settings!r}.")
    for key, value in settings.items():
        if key not in valid:
            raise unknown("key", key, valid)
        types = _TYPES.get(key, (str,))
        if type(value) not in types:
            wanted = " or ".join(_WORDS[kind] for kind in types)
            raise InputError(f"{key!r} must be {wanted}, got {value!r}.")


def _recipe(base: dict[str, Any], changes: Any) -> Recipe:
    _check_keys(changes, _RECIPE_KEYS)
    settings = base | changes
    for key in ("files", "positive"):
        if not settings.get(key):
            raise InputError(f"{key!r} is required.")
    recipe = Recipe(**settings)
    if recipe.format not in FORMATS:
        raise unknown("format", recipe.format, FORMATS)
    if not all(isinstance(name, str) and name for name in recipe.files):
        raise InputError(f"'files' must list names of files, got {recipe.files!r}.")
    for key, value in recipe.counts.items():
        if key not in COUNTS:
            raise unknown("count", key, COUNTS)
        if not isinstance(value, int):
            raise InputError(f"The count of {key} must be a whole number, got {value!r}.")
    if isinstance(recipe.positive, dict):
        (side, margin), *others = recipe.positive.items()
        if others or side not in THRESHOLDS or not isinstance(margin, int | float):
            raise InputError(
                "'positive' must be a list of labels, {above_mean: K} or {below_mean: K}, "
                f"with K in standard deviations; got {recipe.positive!r}."
            )
    return recipe


def _address(item: Any) -> Address:
    settings = {"url": item} if isinstance(item, str) else item
    _check_keys(settings, ["url", "name", "checksum"])
    parts = urlsplit(settings.get("url", ""))
    if parts.scheme not in ("http", "https"):
        raise InputError(f"An address must begin with http:// or https://, got {item!r}.")
    address = Address(**{"name": PurePosixPath(unquote(parts.path)).name} | settings)
    if not re.fullmatch(r"[^./\\][^/\\]*", address.name):
        raise InputError(f"Give {address.url} a plain file name: {{url: ..., name: ...}}.")
    if address.checksum and not re.fullmatch(r"(?i)[\da-f]{64}|md5:[\da-f]{32}", address.checksum):
        raise InputError(f"A checksum is a SHA-256, or md5: and an MD5; got {address.checksum!r}.")
    return address


class _Loader(yaml.SafeLoader):
    """Refuses a repeated key, which would silently replace an entry, and keeps yes and no text."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(None, None, f"{key.value!r} is repeated", key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)

    def construct_boolean(self, node: yaml.ScalarNode) -> bool | str:
        return {"true": True, "false": False}.get(node.value.lower(), node.value)


_Loader.add_constructor("tag:yaml.org,2002:bool", _Loader.construct_boolean)
