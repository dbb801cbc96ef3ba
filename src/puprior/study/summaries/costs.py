"""What a split costs, stage by stage."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from puprior.study.planning.blocks import block_repeats
from puprior.study.summaries.errors import Titles

COMPUTE, JOB, MEMORY = "CPU s per split", "Job s per split", "Peak MB"


def cost_table(
    estimates: pd.DataFrame,
    transforms: pd.DataFrame,
    benchmarks: Mapping[str, Sequence[str]],
    methods: Titles,
) -> pd.DataFrame:
    """Mean cost over all splits; one that a stage skips counts as free.

    ``benchmarks`` has Snakemake's benchmark files for each rule or method. They give the jobs' peak
    memory and elapsed time, which includes starting Python. Published results have no such files.
    """
    rows = []
    by_transform = transforms.filter(like="seconds_").fillna(0).mean()
    by_method = estimates["seconds"].fillna(0).groupby(estimates["method"]).mean()
    compute = {"transform": by_transform.sum(), **by_method}
    for stage, files in benchmarks.items():
        row = {"Stage": methods.get(stage, stage), COMPUTE: compute.get(stage)}
        if files:
            n_computed = sum(len(block_repeats(Path(file).stem)) for file in files)
            jobs = pd.concat(pd.read_csv(file, sep="\t") for file in files)
            row |= {JOB: jobs["s"].sum() / n_computed, MEMORY: jobs["max_rss"].max()}
        rows.append(row)
    table = pd.DataFrame(rows, columns=["Stage", COMPUTE, JOB, MEMORY])
    # Where every split is a published one, only some stages had jobs, and their sum is no total.
    summed = [COMPUTE, JOB] if benchmarks["transform"] else [COMPUTE]
    total = {"Stage": f"Total, over {len(transforms)} splits", **table[summed].sum()}
    parts = [
        {"Stage": f"Within transform: {name.removeprefix('seconds_')}", COMPUTE: seconds}
        for name, seconds in by_transform.items()
    ]
    return pd.DataFrame([*rows, total, *parts], columns=table.columns)
