import pandas as pd

from puprior.study.bias.summary import bias_table
from puprior.study.figures.bias import bias_figure
from puprior.study.jobs.script import Job, run
from puprior.study.outputs.save import save_results


def main(job: Job) -> None:
    runs = pd.concat(map(pd.read_parquet, job.input), ignore_index=True)
    runs = runs[runs["repeat"] < job.params.repeats]
    tables = {"bias_runs": runs, "bias_table": bias_table(runs)}
    save_results(job.output, tables, {"bias_figure": bias_figure(runs)})


run(main)
