import pandas as pd

from puprior.study.bias.summary import bias_table
from puprior.study.figures.bias import bias_figure
from puprior.study.jobs.script import Job, run
from puprior.study.outputs.save import save_results
from puprior.study.summaries.collect import gather, read_parquet


def main(job: Job) -> None:
    runs = pd.DataFrame(row for work in job.params.works for row in gather(work, read_parquet))
    tables = {"bias_runs": runs, "bias_table": bias_table(runs)}
    save_results(job.output, tables, {"bias_figure": bias_figure(runs)})


run(main)
