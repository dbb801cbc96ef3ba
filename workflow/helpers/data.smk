"""Paths and functions for rules/data.smk."""

from dataclasses import asdict

from puprior.study.datasets import Unavailable
from puprior.study.datasets.availability import announce, forget_failures
from puprior.study.datasets.catalogue import expand_names, read_catalogue
from puprior.study.datasets.sources import is_offline, locate, mirror_folder

RAW = Path("data/raw")
RECEIPT = f"{RAW}/{{dataset}}/download.json"
DATASET = "data/processed/{dataset}.npz"

try:
    CATALOGUE = read_catalogue(ROOT / "data/catalogue.yaml")
    # A working directory outside the checkout may add and replace entries.
    if Path.cwd() != ROOT and Path("data/catalogue.yaml").exists():
        CATALOGUE |= read_catalogue("data/catalogue.yaml")
    MIRROR = mirror_folder(config["mirror"])
except InputError as error:
    sys.exit(f"Error: {error}")

SOURCES, UNAVAILABLE = {}, {}
for name, entry in CATALOGUE.items():
    try:
        SOURCES[name] = locate(entry, RAW, MIRROR, is_offline(config["offline"]))
    except Unavailable as error:
        UNAVAILABLE[name] = str(error)

if workflow.is_main_process:
    forget_failures(expand([RECEIPT, DATASET], dataset=SOURCES))
REQUESTED = []


def announce_missing(name, reason):
    """For a set without any source. Neither `verify` nor a run on the user's own files needs it."""
    if workflow.is_main_process and not config["own"] and "verify" not in sys.argv:
        announce(name, reason)
        if config["strict"]:
            sys.exit("Error: `strict` is set. Supply these data sets, or leave them out.")


def requested(names):
    """Check a config's list of data sets and spell out "paper"; announce the unavailable ones."""
    names = or_exit(expand_names, names, CATALOGUE)
    new = [name for name in names if name not in REQUESTED]
    REQUESTED.extend(new)
    for name in new:
        if name in UNAVAILABLE:
            announce_missing(name, UNAVAILABLE[name])
        elif workflow.is_main_process and CATALOGUE[name].rule_by == "":
            print(
                f"Data set {name} is taken as fully labeled. If only its positives are known, "
                "its errors mean nothing: see docs/own.md.",
                file=sys.stderr,
            )
    return names


def available(names):
    """Those of the `requested` data sets that have a source, and so get jobs."""
    return [name for name in requested(names) if name in SOURCES]


DATASETS = available(config["datasets"])


def source_files(wildcards):
    source = SOURCES[wildcards.dataset]
    if source.kind == "upstream":
        return RECEIPT.format(dataset=wildcards.dataset)
    # Installing a package again renews its files' times, and must not rerun the whole study.
    return ancient(list(source.paths)) if source.kind == "package" else list(source.paths)


def source_urls(wildcards):
    upstream = SOURCES[wildcards.dataset].kind == "upstream"
    return [asdict(url) for url in CATALOGUE[wildcards.dataset].urls if upstream]


def source_forms(wildcards):
    return [asdict(form) for form in SOURCES[wildcards.dataset].forms]
