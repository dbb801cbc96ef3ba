"""The catalogue of data sets, ``data/catalogue.yaml``, read and checked against a schema."""

import re
from dataclasses import dataclass, field, fields
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote, urlsplit

import yaml
from jsonschema import Draft202012Validator

from puprior.base.errors import InputError, unknown
from puprior.study.planning.config import check_names

SCHEMA = yaml.safe_load(Path(__file__).with_name("entry.schema.yaml").read_bytes())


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

    @property
    def package_name(self) -> str:
        """For files inside an installed Python package, its name, which begins their paths."""
        return self.files[0].partition("/")[0]


@dataclass(frozen=True)
class Address:
    """A file to download, the name to keep it under, and its SHA-256 or ``md5:`` checksum.

    ``alternatives`` are other addresses of the same file, which are tried in turn.
    """

    url: str
    name: str
    checksum: str | None = None
    alternatives: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Entry:
    """One data set. ``forms`` are the layouts that a copy may have, the preferred one first."""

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


def expand_names(names: list[str], catalogue: dict[str, Entry]) -> list[str]:
    """Check ``names`` and drop repeats. "paper" stands for the sets of the paper's Table 2."""
    check_names("data set", names, ["paper", *catalogue])
    paper = [name for name, entry in catalogue.items() if entry.in_paper]
    expanded = (each for name in names for each in (paper if name == "paper" else [name]))
    return list(dict.fromkeys(expanded))


def make_entry(name: str, settings: dict[str, Any]) -> Entry:
    """Check the settings of one entry, as the catalogue spells them."""
    if not (isinstance(name, str) and re.fullmatch(r"[a-z][a-z0-9_]*", name)):
        raise InputError("A name is a lower-case letter, then letters, digits or underscores.")
    if name == "paper":
        raise InputError("The config uses this name for the sets of the paper. Choose another.")
    errors = Draft202012Validator(SCHEMA).iter_errors(settings)
    # A misspelt key also makes a required one absent. The misspelling is the better message.
    if error := min(errors, key=lambda error: error.validator == "required", default=None):
        raise _explain(error)
    rest: dict[str, Any] = {"title": name, "folder": name} | settings
    base = {key.name: rest.pop(key.name) for key in fields(Recipe) if key.name in rest}
    forms = (Recipe(**base), *(Recipe(**base | changes) for changes in rest.pop("other_forms", [])))
    package = Recipe(**base | rest.pop("package")) if "package" in rest else None
    urls = tuple(map(_address, rest.pop("urls", [])))
    return Entry(name, forms=forms, package=package, urls=urls, **rest)


def _explain(error: Any) -> InputError:
    """The error for a violation of the schema, with the key, its value and what would be valid."""
    key = next((part for part in reversed(error.path) if isinstance(part, str)), "entry")
    if error.validator == "additionalProperties":
        valid = error.schema["properties"]
        return unknown("key", next(given for given in error.instance if given not in valid), valid)
    if error.validator == "enum":
        return unknown(key, error.instance, error.validator_value)
    if error.validator == "required":
        return InputError(f"{error.message}.")
    return InputError(f"{key!r} must {error.schema['description']}; got {error.instance!r}.")


def _address(item: str | dict[str, str]) -> Address:
    given: dict[str, Any] = {"url": item} if isinstance(item, str) else item
    given = {"name": PurePosixPath(unquote(urlsplit(given["url"]).path)).name} | given
    address = Address(**given)
    if not re.fullmatch(r"[^./\\][^/\\]*", address.name):
        raise InputError(f"Give {address.url} a plain file name: {{url: ..., name: ...}}.")
    return address


class _Loader(yaml.SafeLoader):
    """YAML in which a repeated key is an error, and yes and no are text, as labels often are."""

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
