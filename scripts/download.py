import json
from pathlib import Path

from puprior.base.files import write_text
from puprior.study.datasets.availability import attempt
from puprior.study.datasets.catalogue import Address, Recipe
from puprior.study.datasets.download import download
from puprior.study.datasets.sources import is_offline
from puprior.study.jobs.script import Job, run


def main(job: Job) -> None:
    urls = tuple(Address(**address) for address in job.params.urls)
    forms = tuple(Recipe(**form) for form in job.params.forms)
    receipt, offline = Path(job.output[0]), is_offline(job.config["offline"])
    with attempt(job.wildcards.dataset, job.output[0], job.config["strict"]):
        download(urls, forms, receipt.parent, offline=offline)
        write_text(receipt, json.dumps({"urls": [address.url for address in urls]}, indent=2))


run(main)
