"""What a run was made from: config, commit, package versions and input checksums."""

import platform
import subprocess
from functools import cache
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


@cache
def commit() -> str:
    """That of the running code, with a + if it has changes. Empty outside a repository."""
    checkout = Path(__file__).resolve().parents[4]
    changes = _git(checkout, "--no-optional-locks", "status", "--porcelain", "src", "scripts")
    return (_git(checkout, "rev-parse", "HEAD") or "")[:10] + "+" * bool(changes)


def _git(checkout: Path, *arguments: str) -> str | None:
    """None outside a repository, or without git."""
    try:
        command = ["git", "-C", str(checkout), *arguments]
        return subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL).strip()
    except (OSError, subprocess.CalledProcessError):
        return None
