from puprior.study.jobs.script import Job, run
from puprior.study.outputs.save import save_table
from puprior.study.summaries.collect import read_estimates, read_table
from puprior.study.summaries.errors import mae_table


def main(job: Job) -> None:
    estimates = read_estimates(job.input.estimates)
    datasets = read_table(job.input.datasets)
    save_table(mae_table(estimates, datasets, job.params.titles, job.params.methods), job.output)


run(main)
