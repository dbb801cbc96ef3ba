"""Every method on every block of splits, and a target for each stage up to here."""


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
        methods=lambda wildcards: method_settings(wildcards.method),
        time_limit=config["time_limit"],
        seed=seed_of("estimate"),
        code=lambda wildcards: method_code(wildcards.method),
    script:
        "../../scripts/estimate.py"


# These methods start from the same reduced features, and KM1 and KM2 from the same kernel matrix.
# The parameters cover all four, so that leaving one out of a run does not repeat the others.
if TOGETHER:

    ruleorder: estimate_together > estimate

    rule estimate_together:
        input:
            splits=SPLITS,
            read=DATASET,
            weights=[],
        output:
            expand(ESTIMATE, method=TOGETHER, allow_missing=True),
        log:
            f"{LOGS}/estimate_together/{{design}}/{UNIT}.log",
        benchmark:
            f"{BENCHMARKS}/estimate_together/{{design}}/{UNIT}.tsv"
        wildcard_constraints:
            design="main|verify",
        conda:
            ENVIRONMENT
        threads: 1
        resources:
            mem_mb=growing(2000),
            runtime=lambda wildcards, attempt: (len(TOGETHER) + 1)
            * estimate_minutes(wildcards, attempt),
        params:
            methods=method_settings(*KERNEL_METHODS),
            time_limit=config["time_limit"],
            seed=seed_of("estimate"),
            code=[method_code(name) for name in KERNEL_METHODS],
        script:
            "../../scripts/estimate.py"


rule splits:
    input:
        all_of(SPLITS),


rule transforms:
    input:
        all_of(SCORES),


rule selection:
    input:
        all_of(SELECTED),


rule estimates:
    input:
        expand(DATASET, dataset=DATASETS),
        [*WORK["main"]["files"]],
