from pathlib import Path

from puprior.study.figures import forest as figures
from puprior.study.forest.runs import ARRAYS, collect, summary_table
from puprior.study.jobs.script import Job, run
from puprior.study.outputs.save import save_figure, save_table

FIGURES = {
    "comparison": figures.comparison_figure,
    "priors": figures.priors_figure,
    "robustness": figures.robustness_figure,
    "ranking": figures.ranking_figure,
    "maps": figures.maps_figure,
}


def main(job: Job) -> None:
    files, out = list(job.input), job.output
    datasets = [Path(file).parent.name for file in files]
    runs = collect(files, datasets, job.params.unavailable, job.params.repeats)
    save_table(runs.drop(columns=ARRAYS), [out.runs])
    for name, draw in FIGURES.items():
        titles = job.params.titles[name]
        save_figure(draw(runs, titles), [out[f"{name}_{kind}"] for kind in ("pdf", "png")])
        if name != "maps":
            paths = [out[f"{name}_{kind}"] for kind in ("csv", "md", "tex")]
            save_table(summary_table(runs, name, titles), paths, {"CPU seconds": ".2f"})


run(main)
