import json
from pathlib import Path

from puprior.study.datasets import Unavailable
from puprior.study.datasets.binarize import binarize
from puprior.study.datasets.catalogue import Recipe
from puprior.study.datasets.failures import note_failure
from puprior.study.datasets.sources import DatasetCopy
from puprior.study.datasets.store import save_dataset, save_unavailable
from puprior.study.jobs.script import Job, run


def main(job: Job) -> None:
    kind, paths = job.params.kind, tuple(map(Path, job.input))
    if kind == "upstream":
        (receipt,) = paths
        if reason := json.loads(receipt.read_bytes()).get("unavailable"):
            save_unavailable(job.output[0], reason)
            return
        paths = tuple(receipt.with_name(address["name"]) for address in job.params.urls)
    forms = tuple(Recipe(**form) for form in job.params.forms)
    try:
        save_dataset(job.output[0], *binarize(DatasetCopy(kind, paths, forms)))
    except Unavailable as error:
        log, strict = Path(job.params.failure_log), job.config["strict"]
        save_unavailable(job.output[0], note_failure(job.wildcards.dataset, error, log, strict))


run(main)
