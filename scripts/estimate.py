import json
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from puprior.base.files import write_text
from puprior.base.seeds import derive_seed
from puprior.data.object import Data
from puprior.prior.registry import REGISTRY, Reads, own_method
from puprior.prior.settings import Settings
from puprior.scoring.ranking import Ranking
from puprior.study.datasets.store import load_dataset
from puprior.study.jobs.estimates import estimate_rows, isolated, nearby, warm_up
from puprior.study.jobs.script import Job, run
from puprior.study.jobs.splits import load_cases
from puprior.study.outputs.provenance import commit


def inputs(
    job: Job, reads: Reads, splits: list[dict[str, Any]]
) -> Iterator[tuple[Data, Ranking | None]]:
    """For each split, the stored scores that the method reads, or else the features."""
    if reads in (Reads.SCORE, Reads.ALL_SCORES):
        for split, stored in zip(splits, load_cases(job.input.read).values(), strict=True):
            columns = [stored["score"]] if reads is Reads.SCORE else [*stored.values()]
            yield Data(None, split["labeled"]), Ranking.of(np.column_stack(columns))
    elif splits:
        X = load_dataset(job.input.read).X
        yield from ((Data(X[split["rows"]], split["labeled"]), None) for split in splits)


def main(job: Job) -> None:
    """Each output is in the folder of its method. All of a job's methods read the same input."""
    outputs, methods = {Path(file).parent.name: file for file in job.output}, []
    for name in outputs:
        method, reads, options = job.params.methods[name]
        entry = own_method(method, method, reads) if reads else REGISTRY[method]
        weights = {"weights": job.input.weights[0]} if job.input.weights else {}
        # The baselines keep the paper's protocol, which takes repeated rows to be independent.
        groups = entry.reads is Reads.BLEND
        how = Settings(entry, options | weights, n_jobs=job.threads, random_labels=True)
        methods.append(replace(how, finds_groups=groups))
    sys.path.insert(0, str(Path.cwd()))  # where a user's module may be
    splits = load_cases(job.input.splits)
    results: dict[str, list[dict[str, Any]]] = {name: [] for name in outputs}
    for (case, split), (data, ranking) in zip(
        splits.items(), inputs(job, entry.reads, [*splits.values()]), strict=True
    ):
        seed = derive_seed(job.params.seed, *case)
        methods = [replace(settings, seed=seed) for settings in methods]
        # A user's function may hang, so it runs only where the time limit holds.
        if case == next(iter(splits)) and not entry.own:
            for settings in methods:
                warm_up(data, ranking, settings)
        about = (
            {"dataset": job.wildcards.dataset, **case._asdict()}
            | {"seed": seed, "true_alpha": split["alpha"], "commit": commit()}
            | {"n_labeled": int(data.labeled.sum()), "n_unlabeled": int((~data.labeled).sum())}
        )
        rows = estimate_rows(data, ranking, methods, job.params.time_limit)
        for name, settings, row in zip(outputs, methods, rows, strict=True):
            is_verified = job.wildcards.design == "verify" and row["status"] == "ok"
            if is_verified and ranking and entry.reads is Reads.SCORE:
                row |= isolated(partial(nearby, data, ranking, settings), job.params.time_limit)
            results[name].append(about | {"method": name} | row)
    for name, file in outputs.items():
        write_text(file, json.dumps(results[name]))


run(main)
