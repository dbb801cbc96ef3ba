"""What a run was made from: config, commit, package versions and input checksums."""

import platform
import subprocess
from importlib.metadata import distributions
from pathlib import Path
from typing import Any


def describe_run(config: dict[str, Any], checkout: Path, inputs: dict[str, Any]) -> dict[str, Any]:
    changes = _git(checkout, "status", "--porcelain")
    return {
        "commit": _git(checkout, "rev-parse", "HEAD"),
        "uncommitted_changes": None if changes is None else bool(changes),
        "python": platform.python_version(),
        "platform": f"{platform.system()} {platform.machine()}",
        "packages": dict(sorted((package.name, package.version) for package in distributions())),
        "config": config,
        "inputs": inputs,
    }


def describe_stage(record: dict[str, Any], checkout: Path) -> dict[str, Any]:
    """A stage's ``record``, with this commit in its history if it added repeats."""
    own = {"repeats": record["repeats"], "commit": _git(checkout, "rev-parse", "HEAD")}
    is_new = all(stage["repeats"] < own["repeats"] for stage in record["stages"])
    return record | {"stages": record["stages"] + [own] * is_new}


def _git(checkout: Path, *arguments: str) -> str | None:
    """None outside a repository, or without git."""
    try:
        command = ["git", "-C", str(checkout), *arguments]
        return subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL).strip()
    except (OSError, subprocess.CalledProcessError):
        return None
