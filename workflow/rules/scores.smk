"""PU splits, every transform's scores on them, and the selected transform.

The wildcard `design` is "main", the paper's splits, or "sweep", splits at chosen priors.
"""

from puprior.study.blocks import block_names

DESIGNS = {
    "main": {**config, "datasets": DATASETS, "alphas": [None]},
    "sweep": {**config["sweep"], "datasets": available(config["sweep"]["datasets"])},
}
UNIT = "{dataset}/{block}"
SPLITS = f"{RESULTS}/{{design}}/splits/{UNIT}.npz"
SCORES = f"{RESULTS}/{{design}}/transforms/{UNIT}.npz"
SECONDS = f"{RESULTS}/{{design}}/transforms/{UNIT}.seconds.npz"
SELECTED = f"{RESULTS}/{{design}}/selected/{UNIT}.npz"


wildcard_constraints:
    design="main|sweep",
    block=r"\d+-\d+",


def all_of(pattern, design="main"):
    """The design's files of this pattern, for every data set, block and method."""
    settings = DESIGNS[design]
    blocks = block_names(settings["repeats"], config["blocks"])
    methods = settings["methods"] if "{method}" in pattern else [None]
    return expand(
        pattern, design=design, dataset=settings["datasets"], block=blocks, method=methods
    )


def seed_of(stage):
    """The stage's seed for a data set; the job derives each repeat's from it."""
    return lambda wildcards: derive_seed(config["seed"], wildcards.dataset, stage)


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


rule splits:
    input:
        all_of(SPLITS),


rule transforms:
    input:
        all_of(SCORES),


rule selection:
    input:
        all_of(SELECTED),
