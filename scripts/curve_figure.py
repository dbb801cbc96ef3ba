from puprior.study.figures import example_curves
from puprior.study.job import Job, run
from puprior.study.results import read_rows
from puprior.study.style import save_figure


def main(job: Job) -> None:
    rows = [row for row in read_rows(job.input) if row["repeat"] == 0 and "curve" in row]
    save_figure(example_curves(rows, job.params.titles), job.output)


run(main)
