"""Checking the workflow's configuration before any job starts."""

import json
from collections.abc import Iterable, Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from puprior.base.errors import InputError, unknown

Config = dict[str, Any]

# These keys only say where files are read and written, so they do not rename the run.
_NEUTRAL_KEYS = {
    "preset",
    "run_name",
    "mirror",
    "offline",
    "strict",
    "own",
    "resume_from",
    "recompute",
}
_NARROWED = {
    "datasets": [
        "sweep.datasets",
        "forest.datasets",
        "forest.robustness.datasets",
        "forest.importance.maps",
        "forest.importance.ranking",
        "bias.datasets",
        "bias.natural",
        "bias.synthetic",
        "verify.datasets",
    ],
    "methods": ["sweep.methods", "bias.methods"],
}
"""For a key that can name a subset, the lists of the other studies that it cuts down."""


def preset_file(name: object, folder: Path) -> Path:
    check_names("preset", [name], sorted(file.stem for file in folder.glob("*.yaml")))
    return folder / f"{name}.yaml"


def check_config(config: Config, schemas: Path) -> Config:
    """Return ``config`` with its values in their schema's types, or raise at the first mistake.

    ``config.schema.yaml`` describes the top level; any other ``NAME.schema.yaml``, section NAME.
    """
    sections = {
        file.name.removesuffix(".schema.yaml"): yaml.safe_load(file.read_bytes())
        for file in sorted(schemas.glob("*.schema.yaml"))
    }
    schema = sections.pop("config")
    schema["properties"] |= sections
    config = _coerce(config, schema, "config")
    if error := best_match(Draft202012Validator(schema).iter_errors(config)):
        key = ".".join(map(str, error.absolute_path))
        raise InputError(f"Config key {key!r}: {error.message}. See config.yaml for what it takes.")
    holds = {"own": "your own files' results", "reference": "the published run"}
    if (preset := config["preset"].lower()) in holds:
        raise InputError(
            f"The preset {config['preset']!r} would write into the folders named {preset}/, which "
            f"hold {holds[preset]}. Give it another name."
        )
    return config


def narrow(config: Config, overrides: Config) -> None:
    """Make a subset in ``overrides`` hold in every study, unless they give that its own list."""
    for key, paths in _NARROWED.items():
        if key not in overrides or "paper" in config[key]:
            continue
        for *sections, name in (path.split(".") for path in paths):
            own, given = config, overrides
            for section in sections:
                own, given = own[section], given.get(section, {})
            if name not in given:
                own[name] = [each for each in own[name] if method_of(str(each)) in config[key]]


def method_of(name: str) -> str:
    """The study of bias runs ``auto`` in three ways."""
    return "auto" if name in ("auto_named", "auto_search") else name


def check_names(what: str, names: Iterable[object], choices: Iterable[str]) -> None:
    valid = list(choices)
    for name in names:
        if name not in valid:
            raise unknown(what, name, valid)


def default_run_name(overrides: Mapping[str, Any]) -> str:
    """Name a run after its overrides, so that it does not overwrite the preset's own tables."""
    changes = {key: value for key, value in overrides.items() if key not in _NEUTRAL_KEYS}
    digest = sha256(json.dumps(changes, sort_keys=True, default=str).encode()).hexdigest()
    return f"custom-{digest[:8]}" if changes else "default"


def _coerce(value: Any, schema: Config, where: str) -> Any:
    """Parse the strings that nested ``--config`` values arrive as, and name unknown keys."""
    kind = schema.get("type", [])
    if isinstance(value, str) and "string" not in kind and value not in schema.get("enum", ()):
        value = _parse(value)
    if kind == "array" and not isinstance(value, list):
        value = [value]
    if isinstance(value, list):
        return [_coerce(item, schema.get("items", {}), where) for item in value]
    if isinstance(value, dict):
        known, others = schema.get("properties", {}), schema.get("additionalProperties", {})
        if others is False:
            check_names(f"key of {where}", value, known)
        return {
            key: _coerce(item, known.get(key, others), f"{where}.{key}")
            for key, item in value.items()
        }
    return value


def _parse(text: str) -> Any:
    # JSON first: YAML 1.1 reads 1e-3 as a string.
    for parser in (json.loads, yaml.safe_load):
        try:
            return parser(text)
        except (ValueError, yaml.YAMLError):
            continue
    return text
