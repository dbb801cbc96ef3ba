from puprior.study.jobs.script import Job, run
from puprior.study.outputs.save import save_table
from puprior.study.summaries.collect import collect_estimates


def main(job: Job) -> None:
    save_table(collect_estimates(job.input, job.params.repeats), job.output)


run(main)
