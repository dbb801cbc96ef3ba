"""The first release, unpacked from git, as a baseline that runs on this machine."""

import subprocess
import sys
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from puprior.study.datasets import Unavailable

ROOT = Path(__file__).parents[1]
COMMIT = "527cec3"


@contextmanager
def release() -> Iterator[Path]:
    """A folder with its files, and no compiled kernel yet."""
    archive = subprocess.run(["git", "archive", COMMIT], cwd=ROOT, capture_output=True)
    if archive.returncode:
        raise Unavailable(f"The baseline is commit {COMMIT}. Run this in a clone with all history.")
    with TemporaryDirectory() as folder, tarfile.open(fileobj=BytesIO(archive.stdout)) as tar:
        tar.extractall(folder, filter="data")
        yield Path(folder)


def python(checkout: Path) -> list[str]:
    """The start of a command that imports puprior from this checkout."""
    return ["env", f"PYTHONPATH={checkout / 'src'}", sys.executable]
