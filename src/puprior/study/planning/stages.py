"""Going on from a published stage of a run, when the files of its jobs are gone.

A stage's record says how many repeats its tables hold, and what code and settings made them.
"""

import json
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from puprior.base.errors import InputError
from puprior.study.planning.blocks import block_repeats


@dataclass(frozen=True)
class Earlier:
    """What is taken over from ``folder``: the first ``repeats`` repeats, and their history."""

    fingerprint: str
    folder: Path | None = None
    repeats: int = 0
    stages: tuple[dict[str, Any], ...] = ()

    def remaining(self, blocks: list[str]) -> list[str]:
        return [block for block in blocks if block_repeats(block).stop > self.repeats]

    def table(self, name: str) -> list[str]:
        """The path of a published table, if any of its rows are taken over."""
        return [str(self.folder / name)] if self.folder else []

    def record(self, repeats: int) -> dict[str, Any]:
        """The record of the stage that is being run, without its own commit."""
        stages = [stage for stage in self.stages if stage["repeats"] <= repeats]
        return {"fingerprint": self.fingerprint, "repeats": repeats, "stages": stages}


def read_earlier(folder: str | None, part: str, made_from: Any) -> Earlier:
    """The published stage of ``part``, which must have the code and settings ``made_from``."""
    fingerprint = sha256(json.dumps(made_from, sort_keys=True).encode()).hexdigest()[:16]
    if folder is None:
        return Earlier(fingerprint)
    if not Path(folder).is_dir():
        raise InputError(f"resume_from names no folder: {folder!r}.")
    file = Path(folder, f"{part}_stage.json")
    if not file.is_file():
        return Earlier(fingerprint)
    record = json.loads(file.read_bytes())
    if record["fingerprint"] != fingerprint:
        raise InputError(
            f"{file} was made with other code, data sets or settings, so its repeats cannot be "
            f"mixed with new ones. Go on at commit {record['stages'][-1]['commit']} with the "
            "config in run.json, or leave out resume_from to start again."
        )
    return Earlier(fingerprint, Path(folder), record["repeats"], tuple(record["stages"]))
