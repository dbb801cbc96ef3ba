"""Paths and functions for rules/estimates.smk."""

from functools import cache

from puprior.estimators.registry import Reads
from puprior.study.planning.variants import read_variants

ESTIMATE = f"{RESULTS}/{{design}}/estimates/{{dataset}}/{{method}}/{{block}}.json"
SHIPPED = ROOT / "src/puprior/estimators/weights"

try:
    VARIANTS = read_variants(config)
except InputError as error:
    sys.exit(f"Error: {error}")


def method_input(wildcards):
    reads = VARIANTS[wildcards.method].entry.reads
    return {Reads.SCORE: SELECTED, Reads.ALL_SCORES: SCORES}.get(reads, DATASET).format(**wildcards)


def network_file(size):
    if config["network"] == "trained":
        return NETWORK.format(size=size)
    return str(SHIPPED / {"large": "distcurve.npz", "small": "distcurve_small.npz"}[size])


def method_weights(wildcards):
    size = VARIANTS[wildcards.method].network
    return [network_file(size)] if size else []


@cache
def method_code(name):
    """Changes with this method's own source or shipped weights, and with no other method's."""
    entry = VARIANTS[name].entry
    shipped = [] if VARIANTS[name].network else SHIPPED.glob(f"{entry.module}.npz")
    source = module_files(f"puprior.estimators.methods.{entry.module}")
    # The paper's transforms run in jobs of their own, and only some methods fit the default models.
    unused = ["paper", "selection", *(["stack"] if entry.reads is not Reads.BLEND else [])]
    without = [f"puprior.transforms.{module}" for module in unused]
    script = ROOT / "scripts/estimate.py"
    return entry.function, fingerprint(script, *source, *shipped, without=without)
