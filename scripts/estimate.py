import json
from collections.abc import Iterator

import numpy as np

from puprior.base.arrays import Ints, Matrix
from puprior.base.files import write_text
from puprior.base.seeds import derive_seed
from puprior.estimators.registry import REGISTRY, Reads
from puprior.estimators.types import Sample
from puprior.study.datasets.store import load_dataset
from puprior.study.jobs.estimates import estimate_row, warm_up
from puprior.study.jobs.script import Job, run
from puprior.study.jobs.splits import load_cases


def values(job: Job, rows: list[Ints]) -> Iterator[Matrix]:
    """What the method reads, for each split. True labels stay behind."""
    reads = REGISTRY[job.params.method].reads
    if reads is Reads.SCORE:
        yield from (selected["score"] for selected in load_cases(job.input.read).values())
    elif reads is Reads.ALL_SCORES:
        yield from (np.column_stack([*s.values()]) for s in load_cases(job.input.read).values())
    elif rows:
        X = load_dataset(job.input.read).X
        yield from (X[some] for some in rows)


def main(job: Job) -> None:
    method, options = job.params.method, dict(job.params.options)
    if job.input.weights:
        options["weights"] = job.input.weights[0]
    splits, results = load_cases(job.input.splits), []
    inputs = values(job, [split["rows"] for split in splits.values()])
    for (case, split), read in zip(splits.items(), inputs, strict=True):
        sample = Sample(read, split["labeled"], derive_seed(job.params.seed, *case), job.threads)
        if case == next(iter(splits)):
            warm_up(method, sample, options)
        results.append(
            {"dataset": job.wildcards.dataset, "method": job.wildcards.method}
            | case._asdict()
            | {"seed": sample.seed, "true_alpha": split["alpha"]}
            | {"n_labeled": sample.n_labeled, "n_unlabeled": sample.n_unlabeled}
            | estimate_row(method, sample, options, job.params.time_limit)
        )
    write_text(job.output[0], json.dumps(results))


run(main)
