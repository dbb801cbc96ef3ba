from puprior.study.jobs.script import Job, run
from puprior.study.outputs.save import save_table
from puprior.study.summaries.collect import collect_transforms


def main(job: Job) -> None:
    seconds = dict(zip(job.input.selected, job.input.seconds, strict=True))
    save_table(collect_transforms(job.params.work, seconds), job.output)


run(main)
