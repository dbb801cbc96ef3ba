"""Paths and functions for rules/estimates.smk."""

from functools import cache

from puprior.prior.registry import Reads
from puprior.study.planning.blocks import block_repeats
from puprior.study.planning.fingerprints import function_fingerprint
from puprior.study.planning.variants import read_variants

ESTIMATE = f"{RESULTS}/{{design}}/estimates/{{dataset}}/{{method}}/{{block}}.json"
SHIPPED = ROOT / "src/puprior/weights"

VARIANTS = or_exit(read_variants, config)
FUNCTIONS = {n: or_exit(function_fingerprint, v.method) for n, v in VARIANTS.items() if v.reads}

# Declaring a function is enough to have it compared.
config["methods"] += [name for name in FUNCTIONS if name not in config["methods"]]

FOREST_JOBS = ["forests", "defaults", "networks", "robustness", "importance"]
KERNEL_METHODS = ["km1", "km2", "pe_dr", "pen_l1"]
TOGETHER = [name for name in KERNEL_METHODS if name in config["methods"]]


def method_settings(*names):
    return {n: (VARIANTS[n].method, VARIANTS[n].reads, VARIANTS[n].options) for n in names}


def estimate_minutes(wildcards, attempt):
    """Room for every split to reach the time limit, so that a hung method is recorded as failed."""
    splits = len(block_repeats(wildcards.block)) * len(DESIGNS[wildcards.design]["alphas"])
    return int(splits * config["time_limit"] / 60) + 10 * attempt


def method_input(wildcards):
    reads = VARIANTS[wildcards.method].entry.reads
    return {Reads.SCORE: SELECTED, Reads.ALL_SCORES: SCORES}.get(reads, DATASET).format(**wildcards)


def network_file(size, design="main"):
    if config["network"] == "trained" and design != "verify":
        return NETWORK.format(size=size)
    return str(SHIPPED / ("distcurve.npz" if size == "large" else f"distcurve_{size}.npz"))


def method_weights(wildcards):
    size = VARIANTS[wildcards.method].network
    return [network_file(size, wildcards.design)] if size else []


@cache
def method_code(name):
    # The paper's transforms run in jobs of their own, the study checks no row by hand, and only some
    # methods fit the default models.
    entry = VARIANTS[name].entry
    without = ["puprior.baselines.transforms.selection", "puprior.scoring.learning"]
    without += [
        f"puprior.review.{file.stem}" for file in (ROOT / "src/puprior/review").glob("*.py")
    ]
    if entry.reads is not Reads.BLEND:
        without += ["puprior.scoring.stack", "puprior.prior.mending"]
    script = fingerprint(ROOT / "scripts/estimate.py", without=without)
    return [script, *method_fingerprint(entry)]


def training_settings(size):
    """What DistCurve's network of this size is made from, wherever it is trained."""
    curves = config["space"] if size == "space" else config["simulation"] | {"shards": None}
    training = config["training"]
    return curves, training[size], size != "space" and training["schedule"]


def estimate_units(design):
    for dataset in DESIGNS[design]["datasets"]:
        for name in DESIGNS[design]["methods"]:
            variant = VARIANTS[name]
            scored = variant.entry.reads in (Reads.SCORE, Reads.ALL_SCORES)
            key = key_of(
                split_settings(design, dataset, scored),
                method_settings(name),
                variant.network and training_settings(variant.network),
                FUNCTIONS.get(name),
            )
            file = ESTIMATE.format(design=design, dataset=dataset, method=name, block="{block}")
            yield Unit(name, file, key)


or_exit(check_names, "name in recompute", config["recompute"], [*VARIANTS, *FOREST_JOBS])
WORK = {
    design: work_for(f"{design}_estimates.csv", estimate_units(design), DESIGNS[design])
    for design in ("main", "sweep")
}
