"""Paths and input functions of rules/bias.smk."""

from puprior.study.planning.config import method_of

BIAS = config["bias"]
BIAS_RUNS = f"{RESULTS}/bias/{{source}}/{{method}}/{{block}}.parquet"
NATURAL_FILES = {"nhanes": "diabetes.csv.gz", "disdat": "index.csv"}


def natural_labels():
    """The main file of each set with natural labels that is at hand; announce the others."""
    found = {}
    for name in BIAS["natural"]:
        files = [folder / name / NATURAL_FILES[name] for folder in (MIRROR, RAW) if folder]
        if present := [file for file in files if file.is_file()]:
            found[name] = present[0]
        else:
            announce_missing(name, f"No copy was found. See docs/datasets.md for {RAW}/{name}/.")
    return found


NATURAL = natural_labels()
BIAS_REPEATED = [*available(BIAS["datasets"]), *(["synthetic"] if BIAS["synthetic"] else [])]
# The ways of running one method share a job, and its fitted models.
BIAS_METHODS = {}
for name in BIAS["methods"]:
    BIAS_METHODS.setdefault(method_of(name), []).append(name)


def bias_input(wildcards):
    if wildcards.source in NATURAL:
        return NATURAL[wildcards.source]
    return [] if wildcards.source == "synthetic" else DATASET.format(dataset=wildcards.source)


def bias_settings(source):
    """Only what this job reads, so that a change elsewhere does not rerun it."""
    if source in NATURAL:
        return []
    return BIAS["synthetic" if source == "synthetic" else "strengths"]


def bias_code(wildcards):
    """The methods are loaded by name, so the script's imports do not show them."""
    methods = DEFAULT, REGISTRY[wildcards.method]
    return [code("bias_experiment.py"), *map(method_fingerprint, methods)]


def bias_work(sources, settings):
    units = (
        Unit(
            method,
            BIAS_RUNS.format(source=source, method=method, block="{block}"),
            key_of(config["seed"], source, names, bias_settings(source)),
        )
        for source in sources
        for method, names in BIAS_METHODS.items()
    )
    return work_for("bias_runs.csv", units, settings)


# Natural labels cannot be drawn again, so they get one run.
BIAS_WORKS = [bias_work(BIAS_REPEATED, BIAS), bias_work(NATURAL, {"repeats": 1, "blocks": [1]})]
