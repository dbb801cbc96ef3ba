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


def network_file(size):
    if config["network"] == "trained":
        return NETWORK.format(size=size)
    return str(SHIPPED / ("distcurve.npz" if size == "large" else f"distcurve_{size}.npz"))


def method_weights(wildcards):
    size = VARIANTS[wildcards.method].network
    return [network_file(size)] if size else []


@cache
def method_code(name):
    """Changes with this method's own source or shipped weights, and with no other method's."""
    entry = VARIANTS[name].entry
    shipped = [] if VARIANTS[name].network else SHIPPED.glob(entry.module.split(".")[-1] + ".npz")
    source = module_files(f"puprior.{entry.module}")
    # The paper's transforms run in jobs of their own, the study checks no row by hand, and only some
    # methods fit the default models.
    without = ["puprior.baselines.transforms.selection", "puprior.scoring.learning"]
    without += [
        f"puprior.review.{file.stem}" for file in (ROOT / "src/puprior/review").glob("*.py")
    ]
    if entry.reads is not Reads.BLEND:
        without += ["puprior.scoring.stack", "puprior.prior.mending"]
    script = ROOT / "scripts/estimate.py"
    return FUNCTIONS.get(name, entry.function), fingerprint(
        script, *source, *shipped, without=without
    )


EARLIER = earlier(
    "main",
    DATASETS,
    [config[key] for key in ("splits", "transforms", "network")],
    [config[key] for key in ("simulation", "space", "training") if config["network"] == "trained"],
    [code(script) for script in ("split.py", "transform.py", "select_transform.py")],
    method_settings(*config["methods"]),
    {name: (VARIANTS[name].network, method_code(name)) for name in config["methods"]},
    fingerprint(*SHIPPED.glob("distcurve*.npz")),
)
