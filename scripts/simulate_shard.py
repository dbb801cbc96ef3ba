import numpy as np

from puprior.base.files import atomic
from puprior.study.jobs.script import Job, run
from puprior.study.training.simulate import simulate_curves


def main(job: Job) -> None:
    pairs, settings = np.load(job.input[0]), job.params.simulation
    shard = np.array_split(np.arange(len(pairs)), settings["shards"])[int(job.wildcards.shard)]
    curves = simulate_curves(
        pairs,
        shard.tolist(),
        priors_per_pair=settings["priors_per_pair"],
        n_labeled=settings["n_labeled"],
        n_unlabeled=settings["n_unlabeled"],
        seed=job.params.seed,
        n_jobs=job.threads,
    )
    with atomic(job.output[0]) as scratch:
        np.savez(scratch, **curves._asdict())


run(main)
