from puprior.study.datasets.store import load_record
from puprior.study.jobs.script import Job, run
from puprior.study.outputs.save import save_table
from puprior.study.summaries.collect import collect_datasets


def main(job: Job) -> None:
    records = {name: {"unavailable": reason} for name, reason in job.params.unavailable.items()}
    records |= dict(zip(job.params.stored, map(load_record, job.input), strict=True))
    save_table(collect_datasets({name: records[name] for name in job.params.names}), job.output)


run(main)
