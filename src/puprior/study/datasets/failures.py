"""A log of the failed attempts at a data set, which makes the workflow try again.

A failed attempt leaves an output, so that the run goes on. The number of lines here is a parameter
of the rules: it grows with each failure and stands still after a success, so Snakemake runs the
jobs again exactly when their last attempt failed.
"""

import sys
from pathlib import Path

from puprior.study.datasets import Unavailable


def count_failures(log: Path) -> int:
    return len(log.read_bytes().splitlines()) if log.exists() else 0


def note_failure(name: str, error: Unavailable, log: Path, strict: bool) -> str:
    """Log and announce a failed attempt and return its reason; under ``strict``, raise it."""
    reason = " ".join(str(error).split())
    log.parent.mkdir(parents=True, exist_ok=True)
    with log.open("a", encoding="utf-8") as stream:
        print(reason, file=stream)
    announce(name, reason)
    if strict:
        raise error
    return reason


def announce(name: str, reason: str) -> None:
    # A job's own standard error goes to its log.
    print(f"Data set {name} is unavailable. {reason}", file=sys.__stderr__, flush=True)
