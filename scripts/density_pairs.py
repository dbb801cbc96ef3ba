import numpy as np

from puprior.base.files import atomic
from puprior.study.jobs.script import Job, run
from puprior.study.training.beta_pairs import balanced_pairs


def main(job: Job) -> None:
    with atomic(job.output[0]) as scratch:
        np.save(scratch, balanced_pairs(job.params.pairs_per_bin, job.params.seed))


run(main)
