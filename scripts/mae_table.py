import pandas as pd

from puprior.study.job import Job, run
from puprior.study.results import read_estimates
from puprior.study.style import save_table
from puprior.study.tables import mae_table


def main(job: Job) -> None:
    estimates = read_estimates(job.input.estimates)
    datasets = pd.read_csv(job.input.datasets, dtype={"dataset": str})
    save_table(mae_table(estimates, datasets, job.params.titles, job.params.methods), job.output)


run(main)
