"""The flags of one run, checked against each other."""

import shlex
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

import click

from puprior.base.files import free_path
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
    random_labels: bool = False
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


def audit_command(size: int) -> str:
    """The command that draws ``size`` rows, with those of this run's flags that it shares."""
    context, words = click.get_current_context(), ["puprior", "audit"]
    audit = context.find_root().command.commands["audit"]  # type: ignore[attr-defined]
    for option in audit.params:
        value = context.params.get(option.name)
        if option.name in ("out", "jobs") or value in (None, False, option.default):
            continue
        for each in value if isinstance(value, tuple) else [value]:
            if option.name == "data":
                words.append(f"./{each}" if str(each).startswith("-") else str(each))
            else:
                words += option.opts if each is True else [*option.opts, str(each)]
    line = shlex.join([*words, "--size", str(size), "--out", str(free_path(Path("sheet.csv")))])
    return line.encode(errors="replace").decode()  # a file name need not be valid Unicode
