"""Run the commands in the manual's ``console`` blocks, and paste in what they print."""

import re
import shlex
import subprocess
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from click.testing import CliRunner

from puprior import cli, example

PAGES = [Path(__file__).parents[1] / name for name in ("README.md", "docs/tutorial.md")]
# These run in this process, which spares each its imports.
_PROGRAMS = {"puprior": cli.main, "python -m puprior.example": example.main}


def printed_by(command: str) -> str:
    for start, program in _PROGRAMS.items():
        if command.startswith(start):
            result = CliRunner().invoke(program, shlex.split(command.removeprefix(start)))
            if result.exit_code:
                raise RuntimeError(f"{command}\n{result.output}")
            return result.output
    return subprocess.check_output(command, shell=True, text=True)


def refreshed(page: str) -> str:
    """All of a page's commands run one after another, in the current folder."""

    def rerun(block: re.Match[str]) -> str:
        commands = re.findall(r"(?m)^\$ (.*)", block[0])
        return (
            "```console\n" + "".join(f"$ {line}\n{printed_by(line)}" for line in commands) + "```"
        )

    return re.sub(r"(?s)```console\n.*?```", rerun, page)


if __name__ == "__main__":
    for path in PAGES:
        with TemporaryDirectory() as folder, chdir(folder):
            path.write_text(refreshed(path.read_text("utf-8")), "utf-8")
