from puprior.study.jobs.script import Job, run
from puprior.study.outputs.save import save_table
from puprior.study.summaries.collect import read_estimates, read_table
from puprior.study.summaries.costs import COMPUTE, JOB, MEMORY, cost_table


def main(job: Job) -> None:
    out = job.output
    table = cost_table(
        read_estimates(job.input.estimates),
        read_table(job.input.transforms),
        job.params.benchmarks,
        job.params.methods,
    )
    save_table(table, [out.csv, out.md, out.tex], {COMPUTE: ".2f", JOB: ".2f", MEMORY: ".0f"})


run(main)
