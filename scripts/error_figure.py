from puprior.study.figures import error_boxes
from puprior.study.job import Job, run
from puprior.study.results import read_estimates
from puprior.study.style import save_figure


def main(job: Job) -> None:
    estimates = read_estimates(job.input[0])
    save_figure(error_boxes(estimates, job.params.groups, job.params.methods), job.output)


run(main)
