import json
from pathlib import Path

from puprior.base.files import write_text
from puprior.study.datasets import Unavailable
from puprior.study.datasets.catalogue import Address, Recipe
from puprior.study.datasets.download import download
from puprior.study.datasets.failures import note_failure
from puprior.study.datasets.sources import is_offline
from puprior.study.jobs.script import Job, run


def main(job: Job) -> None:
    urls = tuple(Address(**address) for address in job.params.urls)
    forms = tuple(Recipe(**form) for form in job.params.forms)
    receipt: dict[str, object] = {"urls": [address.url for address in urls]}
    try:
        download(urls, forms, Path(job.output[0]).parent, offline=is_offline(job.config["offline"]))
    except Unavailable as error:
        log, strict = Path(job.params.failure_log), job.config["strict"]
        receipt["unavailable"] = note_failure(job.wildcards.dataset, error, log, strict)
    write_text(job.output[0], json.dumps(receipt, indent=2))


run(main)
