"""Paths and input functions of rules/forest.smk."""

from puprior.study.planning.blocks import block_names

FOREST = config["forest"]
FOREST_RUNS = f"{RESULTS}/forest/{{part}}/{{dataset}}/{{block}}.parquet"

# The data sets that each table or figure shows, and those that each kind of job runs on.
FOREST_SHOWN = {
    "comparison": requested(FOREST["datasets"]),
    "training": requested(FOREST["datasets"]),
    "priors": requested(FOREST["datasets"]),
    "robustness": requested(FOREST["robustness"]["datasets"]),
    "ranking": requested(FOREST["importance"]["ranking"]),
    "maps": requested(FOREST["importance"]["maps"]),
}
FOREST_PARTS = {
    "forests": FOREST_SHOWN["comparison"],
    "networks": FOREST_SHOWN["comparison"],
    "robustness": FOREST_SHOWN["robustness"],
    "importance": list(dict.fromkeys(FOREST_SHOWN["maps"] + FOREST_SHOWN["ranking"])),
}


def forest_settings(wildcards):
    """Only what this kind of job reads, so that a change elsewhere does not rerun it."""
    if wildcards.part == "networks":
        epochs = FOREST["epochs_on"].get(wildcards.dataset, FOREST["network"]["epochs"])
        return {"labeled": FOREST["labeled"], "network": FOREST["network"] | {"epochs": epochs}}
    settings = {key: FOREST[key] for key in ("labeled", "trees", "thresholds")}
    if wildcards.part == "forests":
        return settings | {"prior_factors": FOREST["prior_factors"]}
    if wildcards.part == "robustness":
        names = ("trees", "features", "thresholds")
        return settings | {"values": {name: FOREST["robustness"][name] for name in names}}
    ranked = wildcards.dataset in FOREST_SHOWN["ranking"]
    return settings | {"top": FOREST["importance"]["top"] if ranked else []}


def forest_code(part):
    """The forests' job also estimates the prior, with a method that is loaded by name."""
    auto = [*module_files("puprior.prior.auto"), *SHIPPED.glob("auto.npz")]
    script = ROOT / "scripts/forest_experiment.py"
    return fingerprint(script, *(auto if part == "forests" else []))


def forest_outputs():
    figures = [f"forest_{name}" for name in FOREST_SHOWN]
    tables = [name for name in figures if name not in ("forest_maps", "forest_training")]
    return [
        f"{TABLES}/forest_runs.csv",
        *figures_named("PU Extra Trees", *figures),
        *tables_named("PU Extra Trees", *tables),
    ]


FOREST_EARLIER = earlier(
    "forest",
    {part: available(names) for part, names in FOREST_PARTS.items()},
    {key: value for key, value in FOREST.items() if key not in ("repeats", "blocks", "threads")},
    forest_code("forests"),
)
FOREST_BLOCKS = block_names(FOREST["repeats"], FOREST["blocks"])
# The maps need the importances themselves, which are in no table, so those jobs always run.
FOREST_FILES = [
    FOREST_RUNS.format(part=part, dataset=name, block=block)
    for part, names in FOREST_PARTS.items()
    for name in available(names)
    for block in (
        FOREST_BLOCKS if part == "importance" else FOREST_EARLIER.remaining(FOREST_BLOCKS)
    )
]
STAGES["forest"] = {
    "table": f"{TABLES}/forest_runs.csv",
    "record": FOREST_EARLIER.record(FOREST["repeats"]),
}
