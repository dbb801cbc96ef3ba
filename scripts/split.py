from contextlib import suppress
from itertools import product

from puprior.base.seeds import derive_seed
from puprior.study.datasets import Unavailable
from puprior.study.datasets.store import load_dataset
from puprior.study.jobs.script import Job, run
from puprior.study.jobs.splits import Case, draw_split, save_cases
from puprior.study.planning.blocks import block_repeats


def main(job: Job) -> None:
    splits = {}
    # A set whose download failed has no splits, and so the later stages have nothing to do.
    with suppress(Unavailable):
        y = load_dataset(job.input[0]).y
        for case in product(block_repeats(job.wildcards.block), job.params.targets):
            seed = derive_seed(job.params.seed, *case)
            splits[Case(*case)] = draw_split(y, seed, case[1], **job.params.sizes)._asdict()
    save_cases(job.output[0], splits)


run(main)
