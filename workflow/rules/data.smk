"""Data sets: find a copy or download one, and binarize it."""


include: "../helpers/data.smk"


wildcard_constraints:
    dataset="|".join(SOURCES),


rule download:
    output:
        RECEIPT,
    log:
        "logs/download/{dataset}.log",
    benchmark:
        "logs/download/{dataset}.tsv"
    # A cluster's compute nodes often have no network.
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(60),
    params:
        urls=source_urls,
        forms=source_forms,
    script:
        "../../scripts/download.py"


rule binarize:
    input:
        source_files,
    output:
        DATASET,
    log:
        "logs/binarize/{dataset}.log",
    benchmark:
        "logs/binarize/{dataset}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(10),
    params:
        kind=lambda wildcards: SOURCES[wildcards.dataset].kind,
        urls=source_urls,
        forms=source_forms,
        code=code("binarize.py"),
    script:
        "../../scripts/binarize.py"


# The input and parameters are functions, because later rule files add to REQUESTED.
rule dataset_table:
    input:
        lambda wildcards: expand(DATASET, dataset=available(REQUESTED)),
    output:
        report(
            f"{TABLES}/datasets.csv",
            caption=str(ROOT / "workflow/report/datasets.rst"),
            category="Data",
        ),
    log:
        f"{LOGS}/dataset_table/{RUN}.log",
    benchmark:
        f"{BENCHMARKS}/dataset_table/{RUN}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(500),
        runtime=growing(5),
    params:
        names=lambda wildcards: REQUESTED,
        stored=lambda wildcards: available(REQUESTED),
        unavailable=lambda wildcards: {n: UNAVAILABLE[n] for n in REQUESTED if n in UNAVAILABLE},
        code=code("dataset_table.py"),
    script:
        "../../scripts/dataset_table.py"


rule datasets:
    input:
        rules.dataset_table.output,
        rules.dataset_table.input,
