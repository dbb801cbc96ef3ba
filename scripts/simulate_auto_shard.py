import numpy as np

from puprior.base.files import atomic
from puprior.study.jobs.script import Job, run
from puprior.study.training.score_sets import simulate_profiles


def main(job: Job) -> None:
    profiles, alphas = simulate_profiles(job.params.sets, job.params.seed)
    with atomic(job.output[0]) as scratch:
        np.savez(scratch, profiles=profiles, alphas=alphas)


run(main)
