"""Paths and functions for rules/results.smk."""

from puprior.study.outputs.publish import PUBLISHED_ESTIMATES
from puprior.study.planning.variants import PAPER_METHODS

TITLES = {name: CATALOGUE[name].title for name in requested(config["datasets"])}
GROUPS = {name: CATALOGUE[name].group for name in DATASETS}
PAPER_EXAMPLES = ["wilt", "newsgroups", "abalone", "farm"]
EXAMPLES = sorted(DATASETS, key=lambda name: name not in PAPER_EXAMPLES)[:4]
COLLECTED = f"{TABLES}/{{design}}_estimates.csv"
MAIN_ESTIMATES = COLLECTED.format(design="main")
STAGES = {"main": {"table": MAIN_ESTIMATES, "record": EARLIER.record(config["repeats"])}}


def method_titles(names):
    return {name: VARIANTS[name].title for name in names}


METHOD_TITLES = method_titles(config["methods"])
PAPER_TITLES = method_titles(name for name in METHOD_TITLES if name in PAPER_METHODS)
DISTCURVE_TITLES = method_titles(n for n in METHOD_TITLES if VARIANTS[n].network == "large")
SPACE_TITLES = method_titles(n for n in METHOD_TITLES if VARIANTS[n].network == "space")
# DistCurve on the features cannot read text, and would take the text sets out of every rank.
RANKED_TITLES = method_titles(n for n in METHOD_TITLES if VARIANTS[n].method != "distcurve_raw")
BESIDE_PAPER = "Beside the paper"


def benchmark_files(wildcards):
    stages = ["split", "transform", "select_transform"]
    folders = {stage: f"{stage}/main/{{dataset}}" for stage in stages}
    folders |= {method: f"estimate/main/{{dataset}}/{method}" for method in config["methods"]}
    files = {name: all_of(f"{BENCHMARKS}/{path}/{{block}}.tsv") for name, path in folders.items()}
    if TOGETHER:
        job = all_of(f"{BENCHMARKS}/estimate_together/main/{UNIT}.tsv")
        files |= dict.fromkeys(TOGETHER, [])
        files[f"One job for {', '.join(method_titles(TOGETHER).values())}"] = job
    return files
