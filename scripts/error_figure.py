from puprior.study.figures.errors import error_boxes
from puprior.study.jobs.script import Job, run
from puprior.study.outputs.save import save_results
from puprior.study.summaries.collect import read_estimates


def main(job: Job) -> None:
    estimates, groups = read_estimates(job.input[0]), job.params.groups
    tables = {name: group for name, group in groups.items() if group != "text"}
    figures = {
        "figure2_errors": error_boxes(estimates, groups, job.params.paper),
        "figure2_all_methods": error_boxes(estimates, groups, job.params.ranked),
        "figure4_inputs": error_boxes(estimates, tables, job.params.inputs),
    }
    save_results(job.output, figures=figures)


run(main)
