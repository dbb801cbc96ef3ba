"""Paths and input functions of rules/bias.smk."""

from puprior.study.planning.blocks import block_names

BIAS = config["bias"]
BIAS_RUNS = f"{RESULTS}/bias/{{source}}/{{block}}.parquet"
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
BIAS_FILES = [
    *expand(BIAS_RUNS, source=BIAS_REPEATED, block=block_names(BIAS["repeats"], BIAS["blocks"])),
    # Natural labels cannot be drawn again, so they get one run.
    *expand(BIAS_RUNS, source=NATURAL, block=block_names(1, [1])),
]


def bias_input(wildcards):
    if wildcards.source in NATURAL:
        return NATURAL[wildcards.source]
    return [] if wildcards.source == "synthetic" else DATASET.format(dataset=wildcards.source)


def bias_settings(wildcards):
    """Only what this job reads, so that a change elsewhere does not rerun it."""
    if wildcards.source in NATURAL:
        return []
    return BIAS["synthetic" if wildcards.source == "synthetic" else "strengths"]


def bias_code(wildcards):
    """The methods are loaded by name, so the script's imports do not show them."""
    modules = ["puprior.prior.auto", "puprior.baselines.pulsnar", "puprior.baselines.sar_em"]
    files = [file for module in modules for file in module_files(module)]
    return fingerprint(ROOT / "scripts/bias_experiment.py", *files, *SHIPPED.glob("auto.npz"))
