"""Labels that are no random sample: hidden with a bias, synthetic, and as they really arose."""


include: "../helpers/bias.smk"


rule bias_experiment:
    input:
        bias_input,
    output:
        BIAS_RUNS,
    log:
        f"{LOGS}/bias_experiment/{{source}}/{{method}}/{{block}}.log",
    benchmark:
        f"{BENCHMARKS}/bias_experiment/{{source}}/{{method}}/{{block}}.tsv"
    wildcard_constraints:
        source="[^/]+",
        block=r"\d+-\d+",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(120),
    params:
        settings=lambda wildcards: bias_settings(wildcards.source),
        methods=lambda wildcards: BIAS_METHODS[wildcards.method],
        seed=config["seed"],
        code=bias_code,
    script:
        "../../scripts/bias_experiment.py"


rule bias_results:
    input:
        [file for work in BIAS_WORKS for file in sources_of(work)],
    output:
        f"{TABLES}/bias_runs.csv",
        *tables_named("Biased labels", "bias_table"),
        *figures_named("Biased labels", "bias_figure"),
    log:
        f"{LOGS}/bias_results/{RUN}.log",
    benchmark:
        f"{BENCHMARKS}/bias_results/{RUN}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(5),
    params:
        works=BIAS_WORKS,
        code=code("bias_results.py"),
    script:
        "../../scripts/bias_results.py"


rule bias:
    input:
        [file for work in BIAS_WORKS for file in work["files"]],
        rules.bias_results.output if any(work["keys"] for work in BIAS_WORKS) else [],
