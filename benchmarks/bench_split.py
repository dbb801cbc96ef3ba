"""What a split of the paper's run costs through the workflow, beside the first release.

Both run the release's methods on a small, a middling and a large table and on a text set.
"""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import yaml

from benchmarks.data import load
from benchmarks.harness import Row
from benchmarks.release import ROOT, python, release
from puprior.study.datasets.sources import mirror_folder

DATASETS = ["pima", "landsat", "adult", "reuters"]
REPEATS = 5


def run() -> Iterator[Row]:
    for name in DATASETS:
        load(name)  # raises if there is no source
    with release() as old, TemporaryDirectory() as folder:
        methods = yaml.safe_load((old / "config.yaml").read_bytes())["methods"]
        before, now = job_seconds(old, old, methods), job_seconds(ROOT, Path(folder), methods)
    detail = f"{now:.3g} s; the release {before:.3g} s"
    yield Row("Job seconds for a split, over the release's", now / before, "<=", 0.54, "x", detail)


def job_seconds(checkout: Path, folder: Path, methods: list[str]) -> float:
    """The elapsed time of all jobs that work on splits, two at a time, for each split."""
    line = [*python(checkout), "-m", "snakemake", "estimates", "--cores", "2", "--quiet", "all"]
    line += ["--snakefile", str(checkout / "Snakefile"), "--config", "network=shipped"]
    mirror = {"PUPRIOR_MIRROR": str(path.resolve())} if (path := mirror_folder()) else {}
    # The first run compiles the kernels, for dense and for sparse rows.
    for names, repeats in (["pima", "reuters"], 1), (DATASETS, REPEATS):
        settings = {"datasets": names, "methods": methods, "repeats": repeats, "blocks": [repeats]}
        given = [f"{key}={value}" for key, value in settings.items()]
        subprocess.run(line + given, cwd=folder, env=os.environ | mirror, check=True)
    jobs = (folder / "results/paper/benchmarks").rglob(f"0-{REPEATS - 1}.tsv")
    return sum(pd.read_csv(job, sep="\t")["s"].item() for job in jobs) / len(DATASETS) / REPEATS
