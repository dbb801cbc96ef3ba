"""A throwaway copy of the checkout, and Snakemake run in it."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
PUBLISHED = ("results/reference", "figures/reference")
PARTS = [
    "src",
    "scripts",
    "workflow",
    "profiles",
    "envs",
    "data/published",
    "data/catalogue.yaml",
    *PUBLISHED,
    "Snakefile",
    "config.yaml",
]
ENVIRONMENT = {k: v for k, v in os.environ.items() if not k.startswith("PUPRIOR_")}


def copy_checkout(folder, *, link_source=False):
    """With ``link_source``, jobs share their compiled kernels with the other tests."""
    for part in PARTS:
        (folder / part).parent.mkdir(parents=True, exist_ok=True)
        if part == "src" and link_source:
            (folder / part).symlink_to(ROOT / part)
        else:
            copy = shutil.copytree if (ROOT / part).is_dir() else shutil.copy2
            copy(ROOT / part, folder / part)
    return folder


def command(*arguments, config=(), preset="smoke", cores=2):
    options = ["--cores", str(cores), "--config", f"preset={preset}", *config]
    return [sys.executable, "-m", "snakemake", *arguments, *options]


def snakemake(folder, *arguments, succeeds=True, **settings):
    done = subprocess.run(
        command(*arguments, **settings),
        cwd=folder,
        env=ENVIRONMENT,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    assert (done.returncode == 0) == succeeds, done.stdout
    return done.stdout


def planned(folder, *arguments, **settings):
    """The files that a run would write."""
    listing = snakemake(folder, *arguments, "--dry-run", **settings)
    return {
        file for line in re.findall(r"^ +output: (.*)", listing, re.M) for file in line.split(", ")
    }
