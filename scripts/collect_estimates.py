from puprior.study.job import Job, run
from puprior.study.results import collect_estimates
from puprior.study.style import save_table


def main(job: Job) -> None:
    save_table(collect_estimates(job.input, job.params.repeats), job.output)


run(main)
