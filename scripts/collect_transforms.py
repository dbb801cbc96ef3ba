from puprior.study.jobs.script import Job, run
from puprior.study.outputs.save import save_table
from puprior.study.summaries.collect import collect_transforms, with_earlier


def main(job: Job) -> None:
    table = collect_transforms(job.input.selected, job.input.seconds, job.params.repeats)
    save_table(with_earlier(table, job.input.earlier, job.params.repeats), job.output)


run(main)
