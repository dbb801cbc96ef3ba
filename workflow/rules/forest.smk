"""The experiments of Wilton et al. (2022): PU Extra Trees against networks and other forests."""


include: "../helpers/forest.smk"


rule forest_experiment:
    input:
        DATASET,
    output:
        FOREST_RUNS,
    log:
        f"{LOGS}/forest_experiment/{{part}}/{{dataset}}/{{block}}.log",
    benchmark:
        f"{BENCHMARKS}/forest_experiment/{{part}}/{{dataset}}/{{block}}.tsv"
    wildcard_constraints:
        part="|".join(FOREST_PARTS),
        block=r"\d+-\d+",
    conda:
        ENVIRONMENT
    threads: FOREST["threads"]
    resources:
        mem_mb=growing(6000),
        runtime=growing(240),
        gpu=lambda wildcards: gpus(FOREST["network"]["device"]) * (wildcards.part == "networks"),
    params:
        settings=lambda wildcards: forest_settings(wildcards.part, wildcards.dataset),
        seed=config["seed"],
        code=lambda wildcards: forest_code(wildcards.part),
    script:
        "../../scripts/forest_experiment.py"


# One job draws everything, because its imports cost more than a figure does.
rule forest_results:
    input:
        sources_of(FOREST_WORK),
    output:
        forest_outputs(),
    log:
        f"{LOGS}/forest_results/{RUN}.log",
    benchmark:
        f"{BENCHMARKS}/forest_results/{RUN}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(5),
    params:
        titles={
            shown: {name: CATALOGUE[name].title for name in names}
            for shown, names in FOREST_SHOWN.items()
        },
        unavailable={
            name: UNAVAILABLE[name]
            for names in FOREST_SHOWN.values()
            for name in names
            if name in UNAVAILABLE
        },
        work=FOREST_WORK,
        code=code("forest_results.py"),
    script:
        "../../scripts/forest_results.py"


rule forest:
    input:
        [*FOREST_WORK["files"]],
        rules.forest_results.output if any(FOREST_SHOWN.values()) else [],
