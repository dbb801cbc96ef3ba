"""PU splits, every transform's scores on them, and the selected transform.

The wildcard `design` is "main", the paper's splits; "sweep", splits at chosen priors; or "verify", a
few of the paper's splits, on which DistCurve has the shipped weights.
"""


include: "../helpers/scores.smk"


wildcard_constraints:
    design="|".join(DESIGNS),
    block=r"\d+-\d+",


rule split:
    input:
        DATASET,
    output:
        SPLITS,
    log:
        f"{LOGS}/split/{{design}}/{UNIT}.log",
    benchmark:
        f"{BENCHMARKS}/split/{{design}}/{UNIT}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(5),
    params:
        sizes=config["splits"],
        targets=lambda wildcards: DESIGNS[wildcards.design]["alphas"],
        seed=seed_of("split"),
        code=code("split.py"),
    script:
        "../../scripts/split.py"


rule transform:
    input:
        dataset=DATASET,
        splits=SPLITS,
    output:
        scores=SCORES,
        seconds=SECONDS,
    log:
        f"{LOGS}/transform/{{design}}/{UNIT}.log",
    benchmark:
        f"{BENCHMARKS}/transform/{{design}}/{UNIT}.tsv"
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(60),
        gpu=gpus(config["transforms"]["device"]),
    params:
        sizes={key: value for key, value in config["transforms"].items() if key != "resamples"},
        seed=seed_of("transform"),
        code=code("transform.py"),
    script:
        "../../scripts/transform.py"


rule select_transform:
    input:
        splits=SPLITS,
        scores=SCORES,
    output:
        SELECTED,
    log:
        f"{LOGS}/select_transform/{{design}}/{UNIT}.log",
    benchmark:
        f"{BENCHMARKS}/select_transform/{{design}}/{UNIT}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(5),
    params:
        resamples=config["transforms"]["resamples"],
        seed=seed_of("select"),
        code=code("select_transform.py"),
    script:
        "../../scripts/select_transform.py"
