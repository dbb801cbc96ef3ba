from pathlib import Path

from puprior.study.datasets.availability import attempt, require
from puprior.study.datasets.binarize import binarize
from puprior.study.datasets.catalogue import Recipe
from puprior.study.datasets.sources import DatasetCopy
from puprior.study.datasets.store import save_dataset
from puprior.study.jobs.script import Job, run


def main(job: Job) -> None:
    kind, paths = job.params.kind, tuple(map(Path, job.input))
    forms = tuple(Recipe(**form) for form in job.params.forms)
    with attempt(job.wildcards.dataset, job.output[0], job.config["strict"]):
        if kind == "upstream":
            require(paths[0])
            paths = tuple(paths[0].with_name(address["name"]) for address in job.params.urls)
        save_dataset(job.output[0], *binarize(DatasetCopy(kind, paths, forms)))


run(main)
