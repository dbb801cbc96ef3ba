"""Paths and functions for rules/results.smk."""

from puprior.study.planning.variants import PAPER_METHODS

TITLES = {name: CATALOGUE[name].title for name in requested(config["datasets"])}
GROUPS = {name: CATALOGUE[name].group for name in DATASETS}
PAPER_EXAMPLES = ["wilt", "newsgroups", "abalone", "farm"]
EXAMPLES = sorted(DATASETS, key=lambda name: name not in PAPER_EXAMPLES)[:4]
COLLECTED = f"{TABLES}/{{design}}_estimates.csv"
MAIN_ESTIMATES = COLLECTED.format(design="main")
TRANSFORM_WORK = work_for(
    "transforms.csv",
    [
        Unit(
            "",
            SELECTED.format(design="main", dataset=name, block="{block}"),
            key_of(split_settings("main", name, scored=True)),
        )
        for name in DATASETS
    ],
    config,
)


def method_titles(names):
    return {name: VARIANTS[name].title for name in names}


METHOD_TITLES = method_titles(config["methods"])
PAPER_TITLES = method_titles(name for name in METHOD_TITLES if name in PAPER_METHODS)
DISTCURVE_TITLES = method_titles(n for n in METHOD_TITLES if VARIANTS[n].network == "large")
SPACE_TITLES = method_titles(n for n in METHOD_TITLES if VARIANTS[n].network == "space")
# DistCurve on the features cannot read text, and would take the text sets out of every rank.
RANKED_TITLES = method_titles(n for n in METHOD_TITLES if VARIANTS[n].method != "distcurve_raw")
BESIDE_PAPER = "Beside the paper"


def beside(selected, pattern):
    """The file of this pattern that belongs to the same data set and block."""
    file = Path(selected)
    return pattern.format(design="main", dataset=file.parent.name, block=file.stem)


def benchmark_files(wildcards):
    """For each stage and method, those of the jobs that this run has."""
    files = {
        stage: [
            beside(file, f"{BENCHMARKS}/{stage}/main/{UNIT}.tsv")
            for file in TRANSFORM_WORK["files"]
        ]
        for stage in ("split", "transform", "select_transform")
    }
    files |= {method: [] for method in config["methods"]}
    together = set()
    for file in map(Path, WORK["main"]["files"]):
        dataset, method = file.parts[-3:-1]
        if method in TOGETHER:
            together.add(f"{BENCHMARKS}/estimate_together/main/{dataset}/{file.stem}.tsv")
        else:
            files[method].append(f"{BENCHMARKS}/estimate/main/{dataset}/{method}/{file.stem}.tsv")
    if together:
        files[f"One job for {', '.join(method_titles(TOGETHER).values())}"] = sorted(together)
    return files


def if_computed(reader):
    """A rule's outputs, unless it reads the distance curves of published estimates, which are gone."""
    estimates = {file for file in reader.input if file.endswith(".json")}
    return reader.output if estimates and estimates <= set(WORK["main"]["files"]) else []
