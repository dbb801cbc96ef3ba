"""Paths and functions for rules/estimates.smk."""

from functools import cache

from puprior.estimators.registry import Reads
from puprior.study.plan import read_variants

ESTIMATE = f"{RESULTS}/{{design}}/estimates/{{dataset}}/{{method}}/{{block}}.json"
SHIPPED = ROOT / "src/puprior/estimators/weights"

try:
    VARIANTS = read_variants(config)
except InputError as error:
    sys.exit(f"Error: {error}")


def method_input(wildcards):
    reads = VARIANTS[wildcards.method].entry.reads
    return {Reads.SCORE: SELECTED, Reads.ALL_SCORES: SCORES}.get(reads, DATASET).format(**wildcards)


def trains(variant):
    return variant.network == "small" or (variant.network and config["network"] == "trained")


def trained_weights(wildcards):
    variant = VARIANTS[wildcards.method]
    return [NETWORK.format(size=variant.network)] if trains(variant) else []


@cache
def method_code(name):
    """Changes with this method's own source or shipped weights, and with no other method's."""
    entry = VARIANTS[name].entry
    shipped = [] if trains(VARIANTS[name]) else SHIPPED.glob(f"{entry.module}.npz")
    source = module_files(f"puprior.estimators.{entry.module}")
    return entry.function, fingerprint(ROOT / "scripts/estimate.py", *source, *shipped)
