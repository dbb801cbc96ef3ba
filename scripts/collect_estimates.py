from puprior.study.jobs.script import Job, run
from puprior.study.outputs.save import save_table
from puprior.study.summaries.collect import collect_estimates


def main(job: Job) -> None:
    save_table(collect_estimates(job.params.work), job.output)


run(main)
