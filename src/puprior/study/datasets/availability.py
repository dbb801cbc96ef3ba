"""What becomes of a data set that cannot be had.

A job that cannot get its set writes the reason in place of its output, so that the run goes on.
Reading such a note raises `Unavailable`. The next run removes the notes, and so tries again.
"""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from puprior.base.files import write_text
from puprior.study.datasets import Unavailable

_MARK = b'{"unavailable": '


@contextmanager
def attempt(name: str, output: str, strict: bool) -> Iterator[None]:
    """Turn a failure into a note at ``output``; under ``strict``, let it end the job."""
    try:
        yield
    except Unavailable as error:
        reason = " ".join(str(error).split())
        if not isinstance(error, _Noted):
            announce(name, reason)
        if strict:
            raise
        write_text(output, json.dumps({"unavailable": reason}))


def noted_reason(path: str | PathLike[str]) -> str | None:
    """Why there is no data set at ``path``, or None if there is one."""
    with Path(path).open("rb") as file:
        is_note = file.read(len(_MARK)) == _MARK
    return json.loads(Path(path).read_bytes())["unavailable"] if is_note else None


def require(path: str | PathLike[str]) -> None:
    """Raise `Unavailable` if ``path`` holds a note in place of data."""
    if reason := noted_reason(path):
        raise _Noted(reason)


def forget_failures(outputs: Iterable[str]) -> None:
    for path in map(Path, outputs):
        if path.is_file() and noted_reason(path):
            path.unlink()


def announce(name: str, reason: str) -> None:
    # sys.stderr is redirected to the job's log, and this must reach the terminal.
    print(f"Data set {name} is unavailable. {reason}", file=sys.__stderr__, flush=True)


class _Noted(Unavailable):
    """A failure that an earlier job has announced."""
