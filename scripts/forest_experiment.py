from puprior.base.files import atomic
from puprior.base.seeds import derive_seed
from puprior.study.forest.experiments import run_block
from puprior.study.jobs.script import Job, run
from puprior.study.outputs.provenance import commit
from puprior.study.planning.blocks import block_repeats


def main(job: Job) -> None:
    name, block = job.wildcards.dataset, job.wildcards.block
    seeds = {i: derive_seed(job.params.seed, name, i, "forest") for i in block_repeats(block)}
    rows = run_block(job.wildcards.part, job.input[0], seeds, job.params.settings, job.threads)
    with atomic(job.output[0]) as scratch:
        rows.assign(dataset=name, commit=commit()).to_parquet(scratch)


run(main)
