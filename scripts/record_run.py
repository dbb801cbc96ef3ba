import json
from pathlib import Path

from puprior.base.files import write_text
from puprior.study.datasets.store import load_record
from puprior.study.jobs.script import Job, run
from puprior.study.outputs.provenance import describe_run


def main(job: Job) -> None:
    inputs = {Path(path).stem: load_record(path) for path in job.input.datasets}
    record = describe_run(job.params.config, Path(job.params.checkout), inputs)
    write_text(job.output[0], json.dumps(record, indent=2) + "\n")


run(main)
