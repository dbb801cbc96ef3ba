from pathlib import Path

from puprior.study.figures import forest as figures
from puprior.study.forest.runs import ARRAYS, collect, summary_table
from puprior.study.jobs.script import Job, run
from puprior.study.outputs.save import save_results

FIGURES = {
    "comparison": figures.comparison_figure,
    "training": figures.training_figure,
    "priors": figures.priors_figure,
    "robustness": figures.robustness_figure,
    "ranking": figures.ranking_figure,
    "maps": figures.maps_figure,
}


def main(job: Job) -> None:
    files, titles = list(job.input.new), job.params.titles
    datasets = [Path(file).parent.name for file in files]
    runs = collect(files, datasets, job.params.unavailable, job.params.repeats, job.input.earlier)
    tables = {"forest_runs": runs.drop(columns=ARRAYS)} | {
        f"forest_{name}": summary_table(runs, name, titles[name])
        for name in FIGURES
        if name not in ("maps", "training")
    }
    drawn = {f"forest_{name}": draw(runs, titles[name]) for name, draw in FIGURES.items()}
    save_results(job.output, tables, drawn, {"CPU seconds": ".2f"})


run(main)
