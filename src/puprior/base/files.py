"""Writing files so that a crash leaves the old content or the new, never a part."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path


@contextmanager
def atomic(path: str | PathLike[str]) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, and move it onto ``path`` on success."""
    target = Path(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{secrets.token_hex(6)}.{target.name}")
    try:
        yield scratch
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: str | PathLike[str], text: str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8")
