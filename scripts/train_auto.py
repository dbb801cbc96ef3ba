import json

import numpy as np
import torch

from puprior.base.files import write_text
from puprior.study.jobs.script import Job, run
from puprior.study.training.auto import train_auto


def main(job: Job) -> None:
    torch.set_num_threads(job.threads)
    shards = [dict(np.load(shard)) for shard in job.input]
    network = train_auto(
        np.concatenate([shard["profiles"] for shard in shards]),
        np.concatenate([shard["alphas"] for shard in shards]),
        hidden=job.params.hidden,
        epochs=job.params.epochs,
        seed=job.params.seed,
    )
    network.save(job.output.weights)
    write_text(job.output.record, json.dumps(network.record, indent=2) + "\n")


run(main)
