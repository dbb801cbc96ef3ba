"""Tables and figures of the estimators."""


include: "../helpers/results.smk"


rule collect_estimates:
    input:
        lambda wildcards: all_of(ESTIMATE, wildcards.design),
    output:
        COLLECTED,
    log:
        f"{LOGS}/collect_estimates/{RUN}/{{design}}.log",
    benchmark:
        f"{BENCHMARKS}/collect_estimates/{RUN}/{{design}}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(5),
    params:
        repeats=lambda wildcards: DESIGNS[wildcards.design]["repeats"],
        code=code("collect_estimates.py"),
    script:
        "../../scripts/collect_estimates.py"


rule mae_table:
    input:
        estimates=MAIN_ESTIMATES,
        datasets=rules.dataset_table.output[0],
    output:
        **table("table2_mae", "table2_mae", "Estimators"),
    log:
        f"{LOGS}/mae_table/{RUN}.log",
    benchmark:
        f"{BENCHMARKS}/mae_table/{RUN}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(5),
    params:
        titles=TITLES,
        methods=METHOD_TITLES,
        code=code("mae_table.py"),
    script:
        "../../scripts/mae_table.py"


rule error_figure:
    input:
        MAIN_ESTIMATES,
    output:
        **figure("figure2_errors", "figure2_errors", "Estimators"),
    log:
        f"{LOGS}/error_figure/{RUN}.log",
    benchmark:
        f"{BENCHMARKS}/error_figure/{RUN}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(5),
    params:
        groups=GROUPS,
        methods=METHOD_TITLES,
        code=code("error_figure.py"),
    script:
        "../../scripts/error_figure.py"


rule curve_figure:
    input:
        expand(
            ESTIMATE,
            design="main",
            dataset=EXAMPLES,
            method="distcurve",
            block=block_names(1, config["blocks"]),
        ),
    output:
        **figure("figure3_curves", "figure3_curves", "Estimators"),
    log:
        f"{LOGS}/curve_figure/{RUN}.log",
    benchmark:
        f"{BENCHMARKS}/curve_figure/{RUN}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(5),
    params:
        titles=TITLES,
        code=code("curve_figure.py"),
    script:
        "../../scripts/curve_figure.py"


rule sweep_results:
    input:
        COLLECTED.format(design="sweep"),
    output:
        **table("sweep", "sweep_table", "Prior sweep"),
        **figure("sweep", "sweep_figure", "Prior sweep"),
    log:
        f"{LOGS}/sweep_results/{RUN}.log",
    benchmark:
        f"{BENCHMARKS}/sweep_results/{RUN}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(5),
    params:
        methods=method_titles(config["sweep"]["methods"]),
        code=code("sweep_results.py"),
    script:
        "../../scripts/sweep_results.py"


rule cost_table:
    input:
        estimates=MAIN_ESTIMATES,
        selected=all_of(SELECTED),
        seconds=all_of(SECONDS),
    output:
        **table("costs", "costs", "Estimators"),
        transforms=f"{TABLES}/transforms.csv",
    log:
        f"{LOGS}/cost_table/{RUN}.log",
    benchmark:
        f"{BENCHMARKS}/cost_table/{RUN}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(5),
    params:
        benchmarks=benchmark_files,
        methods=METHOD_TITLES,
        repeats=config["repeats"],
        code=code("cost_table.py"),
    script:
        "../../scripts/cost_table.py"


rule record_run:
    input:
        datasets=lambda wildcards: expand(DATASET, dataset=available(REQUESTED)),
        estimates=MAIN_ESTIMATES,
    output:
        f"{TABLES}/run.json",
    log:
        f"{LOGS}/record_run/{RUN}.log",
    benchmark:
        f"{BENCHMARKS}/record_run/{RUN}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(5),
    params:
        config={key: value for key, value in config.items() if key != "mirror"},
        checkout=lambda wildcards: str(ROOT),
        code=code("record_run.py"),
    script:
        "../../scripts/record_run.py"


rule tables:
    input:
        rules.mae_table.output,
        rules.cost_table.output,
        rules.record_run.output,


rule figures:
    input:
        rules.error_figure.output,
        rules.curve_figure.output if "distcurve" in config["methods"] else [],


rule sweep:
    input:
        all_of(ESTIMATE, "sweep"),
        rules.sweep_results.output if DESIGNS["sweep"]["datasets"] else [],
