from puprior.base.network import load_network
from puprior.curve.features import RECIPE
from puprior.study.figures.training import training_curves
from puprior.study.jobs.script import Job, run
from puprior.study.outputs.save import save_results
from puprior.study.summaries.collect import read_rows
from puprior.study.summaries.network_sizes import size_table


def main(job: Job) -> None:
    large, small = (load_network(file, RECIPE) for file in (job.input.large, job.input.small))
    rows = read_rows(job.input.estimates)
    rows = [row for row in rows if row["repeat"] < job.params.repeats and "features" in row]
    save_results(
        job.output,
        tables={"network_sizes": size_table(rows, large, small, job.params.methods)},
        figures={"training_curve": training_curves({"Large": large, "Small": small})},
        formats={"p": ".2g"},
    )


run(main)
