from pathlib import Path

from puprior.study.figures import forest as figures
from puprior.study.forest.runs import ARRAYS, collect, summary_table
from puprior.study.jobs.script import Job, run
from puprior.study.outputs.save import save_results
from puprior.study.summaries.collect import gather, read_parquet

FIGURES = {
    "comparison": figures.comparison_figure,
    "training": figures.training_figure,
    "priors": figures.priors_figure,
    "robustness": figures.robustness_figure,
    "ranking": figures.ranking_figure,
    "maps": figures.maps_figure,
}


def main(job: Job) -> None:
    runs = collect(gather(job.params.work, read_parquet), job.params.unavailable)
    titles, wanted = job.params.titles, {Path(file).stem for file in job.output}
    tables = {"forest_runs": runs.drop(columns=ARRAYS)} | {
        f"forest_{name}": summary_table(runs, name, titles[name])
        for name in FIGURES
        if name not in ("maps", "training")
    }
    drawn = {
        f"forest_{name}": draw(runs, titles[name])
        for name, draw in FIGURES.items()
        if f"forest_{name}" in wanted
    }
    save_results(job.output, tables, drawn, {"CPU seconds": ".2f"})


run(main)
