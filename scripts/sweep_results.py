from puprior.study.figures.sweep import coverage_panels, sweep_panels
from puprior.study.jobs.script import Job, run
from puprior.study.outputs.save import save_results
from puprior.study.summaries.collect import read_estimates
from puprior.study.summaries.errors import sweep_table


def main(job: Job) -> None:
    estimates, methods = read_estimates(job.input[0]), job.params.methods
    figures = {
        "sweep": sweep_panels(estimates, methods),
        "sweep_coverage": coverage_panels(estimates, methods),
    }
    save_results(job.output, {"sweep": sweep_table(estimates, methods)}, figures)


run(main)
