import numpy as np

from puprior.base.files import atomic
from puprior.study.jobs.script import Job, run
from puprior.study.training.spaces import simulate_space_curves


def main(job: Job) -> None:
    count, shard = job.params.curves, int(job.wildcards.shard)
    curves = simulate_space_curves(range(shard * count, (shard + 1) * count), job.params.seed)
    with atomic(job.output[0]) as scratch:
        np.savez(scratch, **curves._asdict())


run(main)
