from puprior.study.figures import sweep_panels
from puprior.study.job import Job, run
from puprior.study.results import read_estimates
from puprior.study.style import save_figure, save_table
from puprior.study.tables import sweep_table


def main(job: Job) -> None:
    estimates, out = read_estimates(job.input[0]), job.output
    save_table(sweep_table(estimates, job.params.methods), [out.csv, out.md, out.tex])
    save_figure(sweep_panels(estimates, job.params.methods), [out.pdf, out.png])


run(main)
