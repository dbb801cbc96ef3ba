"""Real data for the benchmarks, from the same catalogue and sources as the workflow's."""

import hashlib
from io import BytesIO
from pathlib import Path

import pandas as pd

from puprior.base.errors import unknown
from puprior.study.datasets import Unavailable
from puprior.study.datasets.archives import find_members
from puprior.study.datasets.binarize import binarize
from puprior.study.datasets.catalogue import read_catalogue
from puprior.study.datasets.download import download
from puprior.study.datasets.sources import is_offline, locate, mirror_folder
from puprior.study.datasets.store import Dataset, load_dataset, save_dataset

ROOT = Path(__file__).parents[1]
CACHE = ROOT / ".cache" / "benchmarks"
"""Apart from the workflow's files, whose times decide what it runs again."""


def load(name: str) -> Dataset:
    """A set of the catalogue, binarized on first use. Raises `Unavailable` without a source."""
    catalogue = read_catalogue(ROOT / "data" / "catalogue.yaml")
    if name not in catalogue:
        raise unknown("data set", name, catalogue)
    entry = catalogue[name]
    try:
        source = locate(entry, CACHE / "raw", mirror_folder(), is_offline())
        if source.kind == "upstream":
            download(entry.urls, entry.forms, CACHE / "raw" / name, offline=is_offline())
        inputs = [(path, path.stat().st_mtime_ns) for path in source.paths]
        key = hashlib.sha256(repr((source.forms, inputs)).encode()).hexdigest()[:12]
        path = CACHE / f"{name}-{key}.npz"
        if not path.exists():
            save_dataset(path, *binarize(source))
    except Unavailable as error:
        raise Unavailable(f"{entry.title}: {error}") from error
    return load_dataset(path)


def raw_column(name: str, column: str) -> pd.Series:
    """A column of a set that is one CSV file, whether or not the catalogue keeps it."""
    load(name)  # downloads it, if need be
    entry = read_catalogue(ROOT / "data" / "catalogue.yaml")[name]
    source = locate(entry, CACHE / "raw", mirror_folder(), is_offline())
    [[file]] = find_members(source.paths, entry.forms[0].files).values()
    return pd.read_csv(BytesIO(file.content))[column]
