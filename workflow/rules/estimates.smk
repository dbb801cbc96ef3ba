"""Every method on every block of splits."""

from functools import cache

from puprior.estimators.registry import Reads
from puprior.study.plan import read_variants

ESTIMATE = f"{RESULTS}/{{design}}/estimates/{{dataset}}/{{method}}/{{block}}.json"
SHIPPED = ROOT / "src/puprior/estimators/weights"

try:
    VARIANTS = read_variants(config)
except InputError as error:
    sys.exit(f"Error: {error}")


wildcard_constraints:
    method="|".join(VARIANTS),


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


rule estimate:
    input:
        splits=SPLITS,
        read=method_input,
        weights=trained_weights,
    output:
        ESTIMATE,
    log:
        f"{LOGS}/estimate/{{design}}/{{dataset}}/{{method}}/{{block}}.log",
    benchmark:
        f"{BENCHMARKS}/estimate/{{design}}/{{dataset}}/{{method}}/{{block}}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(30),
    params:
        method=lambda wildcards: VARIANTS[wildcards.method].method,
        options=lambda wildcards: VARIANTS[wildcards.method].options,
        time_limit=config["time_limit"],
        seed=seed_of("estimate"),
        code=lambda wildcards: method_code(wildcards.method),
    script:
        "../../scripts/estimate.py"


rule estimates:
    input:
        all_of(ESTIMATE),
