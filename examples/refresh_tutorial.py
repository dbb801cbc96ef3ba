"""Run the commands in the ``console`` blocks of Markdown pages, and paste in what they print.

Run ``python examples/refresh_tutorial.py [PAGE...]``; the default is docs/tutorial.md.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parent


def transcript(command: str, folder: Path) -> str:
    # As the reader does, carry the estimated share over to the later commands.
    if (estimate := folder / "findings/estimate.json").exists():
        found = json.loads(estimate.read_text())
        flags = "--prior {:.3f} --prior-interval {:.3f} {:.3f}"
        command = re.sub(r"--prior .*", flags.format(found["alpha"], *found["interval"]), command)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    output = subprocess.check_output(
        command,
        shell=True,
        cwd=folder,
        env=os.environ | {"PATH": path},
        stderr=subprocess.STDOUT,
        text=True,
    )
    return f"$ {command}\n{output}"


def refresh(page: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(EXAMPLES, folder / "examples")

        def rerun(block: re.Match[str]) -> str:
            commands = re.findall(r"(?m)^\$ (.*)", block[0])
            return "```console\n" + "".join(transcript(line, folder) for line in commands) + "```"

        text = re.sub(r"(?s)```console\n.*?```", rerun, page.read_text(encoding="utf-8"))
    page.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    for argument in sys.argv[1:] or [str(EXAMPLES.parent / "docs/tutorial.md")]:
        refresh(Path(argument))
