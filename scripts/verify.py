import sys

from puprior.study.jobs.script import Job, run
from puprior.study.summaries.collect import collect_estimates, read_table
from puprior.study.summaries.verification import beside_published

TERMINAL = sys.stdout


def main(job: Job) -> None:
    fresh = collect_estimates(job.params.work, "nearby")
    table = beside_published(fresh, read_table(job.input.published))
    print(table.to_string(index=False, float_format="{:.4f}".format), file=TERMINAL, flush=True)
    if differing := [*table["Method"][table["Verdict"] == "DIFFERS"].unique()]:
        print(f"These methods no longer give the published estimates: {', '.join(differing)}.")
        sys.exit(1)
    print(f"Every method agrees with the published run, on {len(table)} estimates.", file=TERMINAL)


run(main)
