import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from puprior.base.files import write_text
from puprior.base.seeds import derive_seed
from puprior.data.object import Data
from puprior.estimators.registry import REGISTRY, Reads, own_method
from puprior.study.datasets.store import load_dataset
from puprior.study.jobs.estimates import estimate_row, warm_up
from puprior.study.jobs.script import Job, run
from puprior.study.jobs.splits import load_cases
from puprior.transforms.scorer import Scorer


def inputs(job: Job, reads: Reads, splits: list[dict[str, Any]]) -> Iterator[Data]:
    """For each split, the stored scores that the method reads, or else the features."""
    if reads in (Reads.SCORE, Reads.ALL_SCORES):
        for split, stored in zip(splits, load_cases(job.input.read).values(), strict=True):
            columns = [stored["score"]] if reads is Reads.SCORE else [*stored.values()]
            yield Data(None, split["labeled"], np.column_stack(columns))
    elif splits:
        X = load_dataset(job.input.read).X
        yield from (Data(X[split["rows"]], split["labeled"]) for split in splits)


def main(job: Job) -> None:
    name, reads, options = job.params.method, job.params.reads, dict(job.params.options)
    method = own_method(name, name, reads) if reads else REGISTRY[name]
    sys.path.insert(0, str(Path.cwd()))  # where a user's module may be
    if job.input.weights:
        options["weights"] = job.input.weights[0]
    splits, results = load_cases(job.input.splits), []
    for (case, split), data in zip(
        splits.items(), inputs(job, method.reads, [*splits.values()]), strict=True
    ):
        scorer = Scorer(data, derive_seed(job.params.seed, *case), job.threads)
        # The baselines keep the paper's protocol, which takes repeated rows to be independent.
        scorer.finds_groups = method.reads is Reads.BLEND
        # A user's function may hang, so it runs only where the time limit holds.
        if case == next(iter(splits)) and not reads:
            warm_up(method, scorer, options)
        results.append(
            {"dataset": job.wildcards.dataset, "method": job.wildcards.method}
            | case._asdict()
            | {"seed": scorer.seed, "true_alpha": split["alpha"]}
            | {"n_labeled": int(data.labeled.sum()), "n_unlabeled": int((~data.labeled).sum())}
            | estimate_row(method, scorer, options, job.params.time_limit)
        )
    write_text(job.output[0], json.dumps(results))


run(main)
