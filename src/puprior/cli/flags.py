"""The flags of one run, checked against each other."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

import click

from puprior.files.reading import Forms
from puprior.files.source import Source


@dataclass(frozen=True)
class Flags:
    """Each command has some of these; see its ``--help``. The others keep their defaults."""

    source: Source
    forms: Forms
    jobs: int
    seed: int = 0
    level: float = 0.9
    method: str = "auto"
    noisy: bool = False
    audit: Path | None = None
    by: tuple[str, ...] = ()
    fdr: float | None = None
    prior: float | None = None
    as_json: bool = False
    out: Path | None = None

    @classmethod
    def of(cls, given: dict[str, Any]) -> Self:
        def those_of(owner: type) -> dict[str, Any]:
            return {each.name: given[each.name] for each in fields(owner) if each.name in given}

        return cls(
            Source(_files(given), **those_of(Source)), Forms(**those_of(Forms)), **those_of(cls)
        )


def _files(given: dict[str, Any]) -> tuple[Path, ...]:
    data, pair = given["data"], (*filter(None, map(given.get, ("positives", "unlabeled"))),)
    if len(pair) != (0 if data else 2):
        raise click.UsageError("Pass either DATA with --label, or --positives and --unlabeled.")
    if not data and (given["label"] or given["positive"]):
        raise click.UsageError(
            "--label and --positive go with DATA. With two files, use --drop for a label column."
        )
    if not data and pair[0].samefile(pair[1]):
        raise click.UsageError("--positives and --unlabeled name the same file.")
    if given.get("score") and any(map(given.get, ("text", "category", "drop"))):
        raise click.UsageError("--score uses no other column: omit --text, --category and --drop.")
    return (data,) if data else pair
