import json
from pathlib import Path

import numpy as np
import torch

from puprior.base.files import write_text
from puprior.study.jobs.script import Job, run
from puprior.study.training.distcurve import train_network
from puprior.study.training.fit import Schedule
from puprior.study.training.simulate import Curves, join_curves


def main(job: Job) -> None:
    torch.set_num_threads(job.threads)
    # Not an output of the rule: Snakemake deletes the outputs of a killed job.
    checkpoint = Path(job.output.weights).with_suffix(".checkpoint")
    network = train_network(
        join_curves([Curves(**np.load(shard)) for shard in job.input]),
        Schedule(**job.params.schedule),
        **job.params.network,
        validation_share=job.params.validation_share,
        seed=job.params.seed,
        device=job.params.device,
        checkpoint=checkpoint,
    )
    network.save(job.output.weights)
    write_text(job.output.record, json.dumps(network.record, indent=2) + "\n")
    checkpoint.unlink()


run(main)
