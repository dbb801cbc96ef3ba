"""Run Snakemake with one progress bar in place of its lines for every job.

``python -m puprior.study.outputs.progress ARGUMENTS`` passes the arguments on. Errors and all that
the workflow itself prints still show.
"""

import re
import subprocess
import sys
from collections.abc import Iterable

from tqdm import tqdm

_PROGRESS = re.compile(r"(\d+) of (\d+) steps")
_ROUTINE = re.compile(r"$|\[\w{3} \w{3} .*\]$|Select jobs|Execute \d+ jobs|Finished job")


def show(lines: Iterable[str]) -> None:
    with tqdm(unit="job", mininterval=1, disable=None) as bar:
        for line in map(str.rstrip, lines):
            if done := _PROGRESS.match(line):
                bar.total = int(done[2])
                bar.update(int(done[1]) - bar.n)
            elif not _ROUTINE.match(line):
                tqdm.write(line)


if __name__ == "__main__":
    command = [sys.executable, "-m", "snakemake", "--quiet", "rules", "host", *sys.argv[1:]]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as run:
        show(run.stdout or ())
    sys.exit(run.returncode)
