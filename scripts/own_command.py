import json
from pathlib import Path

from puprior.cli import commands
from puprior.study.jobs.script import Job, run


def main(job: Job) -> None:
    line = [*job.params.line, f"--jobs={job.threads}"]
    for summary in job.input.get("prior", []):
        alpha = json.loads(Path(summary).read_bytes())["alpha"]
        line.append(f"--prior={min(max(alpha, 1e-9), 1 - 1e-9)}")
    try:
        commands.main(line, "puprior")
    except SystemExit as end:
        if end.code:
            raise


run(main)
