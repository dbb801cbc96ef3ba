import json
from pathlib import Path

from puprior.base.files import write_text
from puprior.study.jobs.script import Job, run
from puprior.study.outputs.provenance import describe_stage


def main(job: Job) -> None:
    record = describe_stage(job.params.record, Path(job.params.checkout))
    write_text(job.output[0], json.dumps(record, indent=2) + "\n")


run(main)
