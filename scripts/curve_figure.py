from puprior.study.figures.curves import example_curves, ideal_figure
from puprior.study.jobs.script import Job, run
from puprior.study.outputs.save import save_results
from puprior.study.summaries.collect import read_rows


def main(job: Job) -> None:
    rows = [row for row in read_rows(job.input) if row["repeat"] == 0 and "curve" in row]
    figures = {
        "figure1_ideal_curve": ideal_figure(),
        "figure3_curves": example_curves(rows, job.params.titles),
    }
    save_results(job.output, figures=figures)


run(main)
