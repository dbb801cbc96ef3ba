"""Reusing published results, so that only what is new has to run.

Each row of results has a ``key``: a hash of its data set, its method and all their settings. A
published row stands in for a job if key and repeat agree. Code is not part of the key, so each row
also records the ``commit`` that made it.
"""

import csv
import json
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple, TypedDict

from xopen import xopen

from puprior.base.errors import InputError
from puprior.study.planning.blocks import block_names, block_repeats

COMPRESSED = "main_estimates.csv"
"""This table is large, so its published copy is compressed."""


class Unit(NamedTuple):
    """One method on one data set. The path of a job's ``file`` has ``{block}`` to fill in."""

    method: str
    file: str
    key: str


class Work(TypedDict):
    """What a table is made from: the ``files`` of jobs with their keys, and ``published`` rows."""

    keys: list[str]
    repeats: int
    files: dict[str, str]
    published: list[str]


def key_of(*settings: Any) -> str:
    return sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:10]


def published_table(folder: str | Path | None, name: str) -> Path | None:
    """The table in a folder that was published, or in a run's own folder of tables."""
    if folder is not None and not Path(folder).is_dir():
        raise InputError(f"resume_from names no folder: {str(folder)!r}.")
    files = [] if folder is None else [Path(folder, name), Path(folder, f"{name}.gz")]
    return next((file for file in files if file.is_file()), None)


@cache
def results_in(table: Path | None) -> set[tuple[str, int]]:
    """The keys and repeats of a table's rows."""
    if table is None:
        return set()
    with xopen(table, encoding="utf-8-sig", newline="", threads=0) as file:
        rows = csv.DictReader(file)
        if "key" not in (rows.fieldnames or ()):
            raise InputError(
                f"{table} does not say which settings made its rows, so they cannot be reused. "
                "Run without resume_from, which writes the tables anew."
            )
        return {(r["key"], int(r["repeat"])) for r in rows if r.get("status") != "unavailable"}


def plan_work(
    units: Iterable[Unit],
    repeats: int,
    sizes: Sequence[int],
    table: Path | None = None,
    recompute: Collection[str] = (),
) -> Work:
    """A job for each block of repeats that the published ``table`` does not hold in full."""
    work, done = Work(keys=[], repeats=repeats, files={}, published=[]), results_in(table)
    for method, file, key in units:
        work["keys"].append(key)
        for block in block_names(repeats, sizes):
            wanted = {(key, repeat) for repeat in block_repeats(block) if repeat < repeats}
            if wanted <= done and method not in recompute:
                work["published"] = [str(table)]
            else:
                work["files"][file.replace("{block}", block)] = key
    return work
