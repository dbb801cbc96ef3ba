"""What a split of the paper's run costs through the workflow, beside the first release.

Both run the release's methods on a small, a middling and a large table and on a text set. They
run side by side on a core each, so that a machine whose speed drifts slows both alike.
"""

import os
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import yaml

from benchmarks.data import load
from benchmarks.harness import Row
from benchmarks.release import ROOT, python, release
from puprior.base.parallel import thread_map
from puprior.study.datasets.sources import mirror_folder

DATASETS = ["pima", "landsat", "adult", "reuters"]
REPEATS = 5


def run() -> Iterator[Row]:
    for name in DATASETS:
        load(name)  # raises if there is no source
    with release() as old, TemporaryDirectory() as folder:
        methods = yaml.safe_load((old / "config.yaml").read_bytes())["methods"]
        pairs = (old, old), (ROOT, Path(folder))
        before, now = thread_map(lambda pair: job_seconds(*pair, methods), pairs, 2)
    detail = f"{now.sum():.3g} s; the release {before.sum():.3g} s. "
    detail += "; ".join(f"{stage} {now[stage]:.2f} and {before[stage]:.2f}" for stage in now.index)
    title = "Job seconds for a split, over the release's"
    yield Row(title, now.sum() / before.sum(), "<=", 0.54, "x", detail)


def job_seconds(checkout: Path, folder: Path, methods: list[str]) -> pd.Series:
    """The elapsed time that a split takes in the jobs of each stage."""
    line = [*python(checkout), "-m", "snakemake", "estimates", "--cores", "1", "--quiet", "all"]
    line += ["--snakefile", str(checkout / "Snakefile"), "--config", "network=shipped"]
    mirror = {"PUPRIOR_MIRROR": str(path.resolve())} if (path := mirror_folder()) else {}
    # The first run compiles the kernels, for dense and for sparse rows.
    for names, repeats in (["pima", "reuters"], 1), (DATASETS, REPEATS):
        settings = {"datasets": names, "methods": methods, "repeats": repeats, "blocks": [repeats]}
        given = [f"{key}={value}" for key, value in settings.items()]
        subprocess.run(
            line + given, cwd=folder, env=os.environ | mirror, check=True, capture_output=True
        )
    jobs = folder / "results/paper/benchmarks"
    seconds = Counter[str]()
    for job in jobs.rglob(f"0-{REPEATS - 1}.tsv"):
        rule = job.relative_to(jobs).parts[0].removesuffix("_together")
        seconds[rule] += pd.read_csv(job, sep="\t")["s"].item()
    return pd.Series(seconds).sort_index() / len(DATASETS) / REPEATS
