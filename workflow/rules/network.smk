"""DistCurve's network: density pairs, simulated curves in shards, training.

Training is the longest job of the run, so it and its inputs go first. On one machine it still has
to wait until all its threads are free.
"""

SHARDS = expand(f"{RESULTS}/curves/{{shard}}.npz", shard=range(config["simulation"]["shards"]))
SPACE_SHARDS = expand(
    f"{RESULTS}/curves/space/{{shard}}.npz", shard=range(config["space"]["shards"])
)
NETWORK = f"{RESULTS}/network/{{size}}.npz"


rule density_pairs:
    output:
        f"{RESULTS}/curves/pairs.npy",
    log:
        f"{LOGS}/density_pairs.log",
    benchmark:
        f"{BENCHMARKS}/density_pairs.tsv"
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(500),
        runtime=growing(10),
    params:
        pairs_per_bin=config["simulation"]["pairs_per_bin"],
        seed=derive_seed(config["seed"], "density_pairs"),
        code=code("density_pairs.py"),
    script:
        "../../scripts/density_pairs.py"


rule simulate_shard:
    input:
        rules.density_pairs.output[0],
    output:
        f"{RESULTS}/curves/{{shard}}.npz",
    log:
        f"{LOGS}/simulate_shard/{{shard}}.log",
    benchmark:
        f"{BENCHMARKS}/simulate_shard/{{shard}}.tsv"
    wildcard_constraints:
        shard=r"\d+",
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(15),
    params:
        simulation=config["simulation"],
        seed=derive_seed(config["seed"], "simulate"),
        code=code("simulate_shard.py"),
    script:
        "../../scripts/simulate_shard.py"


rule simulate_space_shard:
    output:
        f"{RESULTS}/curves/space/{{shard}}.npz",
    log:
        f"{LOGS}/simulate_space_shard/{{shard}}.log",
    benchmark:
        f"{BENCHMARKS}/simulate_space_shard/{{shard}}.tsv"
    wildcard_constraints:
        shard=r"\d+",
    priority: 1
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    params:
        curves=config["space"]["curves_per_shard"],
        seed=derive_seed(config["seed"], "simulate_space"),
        code=code("simulate_space_shard.py"),
    script:
        "../../scripts/simulate_space_shard.py"


rule train_network:
    input:
        lambda wildcards: SPACE_SHARDS if wildcards.size == "space" else SHARDS,
    output:
        weights=NETWORK,
        record=f"{RESULTS}/network/{{size}}.json",
    log:
        f"{LOGS}/train_network/{{size}}.log",
    benchmark:
        f"{BENCHMARKS}/train_network/{{size}}.tsv"
    wildcard_constraints:
        size="large|small|space",
    priority: 1
    conda:
        ENVIRONMENT
    threads: config["training"]["threads"]
    resources:
        mem_mb=growing(4000),
        runtime=growing(720),
        gpu=gpus(config["training"]["device"]),
    params:
        network=lambda wildcards: config["training"][wildcards.size],
        schedule=lambda wildcards: (
            config["space"] if wildcards.size == "space" else config["training"]
        )["schedule"],
        validation_share=config["training"]["validation_share"],
        device=config["training"]["device"],
        seed=config["seed"],
        code=code("train_network.py"),
    script:
        "../../scripts/train_network.py"


rule simulate:
    input:
        SHARDS,
        SPACE_SHARDS,


rule train:
    input:
        expand(NETWORK, size=["large", "small", "space"]),
