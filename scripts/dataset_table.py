from puprior.base.files import write_text
from puprior.study.datasets.store import load_record
from puprior.study.datasets.summary import summarize
from puprior.study.jobs.script import Job, run


def main(job: Job) -> None:
    records = {name: {"unavailable": reason} for name, reason in job.params.unavailable.items()}
    records |= dict(zip(job.params.stored, map(load_record, job.input), strict=True))
    write_text(job.output[0], summarize({name: records[name] for name in job.params.names}))


run(main)
