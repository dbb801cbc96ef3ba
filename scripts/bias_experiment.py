import pandas as pd

from puprior.base.files import atomic
from puprior.base.seeds import derive_seed
from puprior.study.bias.experiment import COLUMNS, answers, problems
from puprior.study.jobs.script import Job, run
from puprior.study.outputs.provenance import commit
from puprior.study.planning.blocks import block_repeats


def main(job: Job) -> None:
    source, rows = job.wildcards.source, []
    for repeat in block_repeats(job.wildcards.block):
        seed = derive_seed(job.params.seed, source, repeat, "bias")
        for labels, name, problem in problems(source, list(job.input), job.params.settings, seed):
            case = {"labels": labels, "dataset": name, "repeat": repeat, "commit": commit()}
            rows += [case | answer for answer in answers(problem, job.params.methods, seed)]
    with atomic(job.output[0]) as scratch:
        pd.DataFrame(rows, columns=COLUMNS).to_parquet(scratch)


run(main)
