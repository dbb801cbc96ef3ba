"""Every method on every block of splits."""


include: "../helpers/estimates.smk"


wildcard_constraints:
    method="|".join(VARIANTS),


rule estimate:
    input:
        splits=SPLITS,
        read=method_input,
        weights=method_weights,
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
        runtime=estimate_minutes,
    params:
        method=lambda wildcards: VARIANTS[wildcards.method].method,
        reads=lambda wildcards: VARIANTS[wildcards.method].reads,
        options=lambda wildcards: VARIANTS[wildcards.method].options,
        time_limit=config["time_limit"],
        seed=seed_of("estimate"),
        code=lambda wildcards: method_code(wildcards.method),
    script:
        "../../scripts/estimate.py"


rule estimates:
    input:
        expand(DATASET, dataset=DATASETS),
        all_of(ESTIMATE),
