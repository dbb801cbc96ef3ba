"""Labels that are no random sample: hidden with a bias, synthetic, and as they really arose."""


include: "../helpers/bias.smk"


rule bias_experiment:
    input:
        bias_input,
    output:
        BIAS_RUNS,
    log:
        f"{LOGS}/bias_experiment/{{source}}/{{block}}.log",
    benchmark:
        f"{BENCHMARKS}/bias_experiment/{{source}}/{{block}}.tsv"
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
        settings=bias_settings,
        methods=BIAS["methods"],
        seed=config["seed"],
        code=bias_code,
    script:
        "../../scripts/bias_experiment.py"


rule bias_results:
    input:
        BIAS_FILES,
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
        repeats=BIAS["repeats"],
        code=code("bias_results.py"),
    script:
        "../../scripts/bias_results.py"


rule bias:
    input:
        BIAS_FILES,
        rules.bias_results.output if BIAS_FILES else [],
