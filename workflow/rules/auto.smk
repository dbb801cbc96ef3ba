"""The network of method="auto": simulated sets of scores in shards, then training.

The estimates use the shipped weights, which are this file's output under config.yaml's settings.
"""

AUTO = f"{RESULTS}/auto"


rule simulate_auto_shard:
    output:
        f"{AUTO}/profiles/{{shard}}.npz",
    log:
        f"{LOGS}/simulate_auto_shard/{{shard}}.log",
    benchmark:
        f"{BENCHMARKS}/simulate_auto_shard/{{shard}}.tsv"
    wildcard_constraints:
        shard=r"\d+",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(15),
    params:
        sets=config["auto"]["sets_per_shard"],
        seed=lambda wildcards: derive_seed(config["seed"], "score_sets", wildcards.shard),
        code=code("simulate_auto_shard.py"),
    script:
        "../../scripts/simulate_auto_shard.py"


rule train_auto:
    input:
        expand(rules.simulate_auto_shard.output, shard=range(config["auto"]["shards"])),
    output:
        weights=f"{AUTO}/auto.npz",
        record=f"{AUTO}/auto.json",
    log:
        f"{LOGS}/train_auto.log",
    benchmark:
        f"{BENCHMARKS}/train_auto.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(3000),
        runtime=growing(30),
    params:
        hidden=config["auto"]["hidden"],
        epochs=config["auto"]["epochs"],
        seed=config["seed"],
        code=code("train_auto.py"),
    script:
        "../../scripts/train_auto.py"
