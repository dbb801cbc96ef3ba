"""Tables and figures of the estimators."""


include: "../helpers/results.smk"


rule collect_estimates:
    input:
        lambda wildcards: sources_of(WORK[wildcards.design]),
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
        work=lambda wildcards: WORK[wildcards.design],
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
        figures_named("Estimators", "figure2_errors", "figure2_all_methods", "figure4_inputs"),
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
        paper=PAPER_TITLES,
        ranked=RANKED_TITLES,
        inputs=DISTCURVE_TITLES | SPACE_TITLES,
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
        figures_named("Estimators", "figure1_ideal_curve", "figure3_curves"),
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
        table("sweep", "sweep_table", "Prior sweep").values(),
        figure("sweep", "sweep_figure", "Prior sweep").values(),
        figures_named("Prior sweep", "sweep_coverage"),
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


rule collect_transforms:
    input:
        selected=[*TRANSFORM_WORK["files"]],
        seconds=[beside(file, SECONDS) for file in TRANSFORM_WORK["files"]],
        published=TRANSFORM_WORK["published"],
    output:
        f"{TABLES}/transforms.csv",
    log:
        f"{LOGS}/collect_transforms/{RUN}.log",
    benchmark:
        f"{BENCHMARKS}/collect_transforms/{RUN}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(5),
    params:
        work=TRANSFORM_WORK,
        code=code("collect_transforms.py"),
    script:
        "../../scripts/collect_transforms.py"


rule cost_table:
    input:
        estimates=MAIN_ESTIMATES,
        transforms=rules.collect_transforms.output[0],
    output:
        **table("costs", "costs", "Estimators"),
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
        code=code("cost_table.py"),
    script:
        "../../scripts/cost_table.py"


rule published_results:
    input:
        estimates=MAIN_ESTIMATES,
        transforms=rules.collect_transforms.output[0],
        errors=ROOT / "data/published/errors.csv",
        summary=ROOT / "data/published/summary.csv",
    output:
        tables_named("Estimators", "table1_ranks", "table1_all_methods"),
        tables_named(BESIDE_PAPER, "published_methods", "published_datasets", "selection"),
        figures_named(BESIDE_PAPER, "published", "selection"),
    log:
        f"{LOGS}/published_results/{RUN}.log",
    benchmark:
        f"{BENCHMARKS}/published_results/{RUN}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(5),
    params:
        titles=TITLES,
        groups=GROUPS,
        methods=METHOD_TITLES,
        paper=PAPER_TITLES,
        ranked=RANKED_TITLES,
        reads={name: VARIANTS[name].entry.reads.name for name in METHOD_TITLES},
        code=code("published_results.py"),
    script:
        "../../scripts/published_results.py"


rule network_results:
    input:
        estimates=all_of(ESTIMATE, method=DISTCURVE_TITLES),
        large=network_file("large"),
        small=network_file("small"),
    output:
        tables_named("DistCurve's network", "network_sizes"),
        figures_named("DistCurve's network", "training_curve"),
    log:
        f"{LOGS}/network_results/{RUN}.log",
    benchmark:
        f"{BENCHMARKS}/network_results/{RUN}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(5),
    params:
        methods=DISTCURVE_TITLES,
        repeats=config["repeats"],
        code=code("network_results.py"),
    script:
        "../../scripts/network_results.py"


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
        rules.collect_transforms.output,
        rules.cost_table.output,
        rules.published_results.output,
        if_computed(rules.network_results),
        rules.record_run.output,


rule figures:
    input:
        rules.error_figure.output,
        if_computed(rules.curve_figure),
        rules.published_results.output,
        if_computed(rules.network_results),


rule sweep:
    input:
        [*WORK["sweep"]["files"]],
        rules.sweep_results.output if WORK["sweep"]["keys"] else [],
