"""Paths and input functions of rules/forest.smk."""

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
    "defaults": FOREST_SHOWN["comparison"],
    "networks": FOREST_SHOWN["comparison"],
    "robustness": FOREST_SHOWN["robustness"],
    "importance": list(dict.fromkeys(FOREST_SHOWN["maps"] + FOREST_SHOWN["ranking"])),
}


def forest_settings(part, dataset):
    """Only what this kind of job reads, so that a change elsewhere does not rerun it."""
    if part == "networks":
        epochs = FOREST["epochs_on"].get(dataset, FOREST["network"]["epochs"])
        return {"labeled": FOREST["labeled"], "network": FOREST["network"] | {"epochs": epochs}}
    settings = {key: FOREST[key] for key in ("labeled", "trees", "thresholds")}
    if part == "defaults":
        return settings
    if part == "forests":
        return settings | {"prior_factors": FOREST["prior_factors"]}
    if part == "robustness":
        names = ("trees", "features", "thresholds")
        return settings | {"values": {name: FOREST["robustness"][name] for name in names}}
    ranked = dataset in FOREST_SHOWN["ranking"]
    return settings | {"top": FOREST["importance"]["top"] if ranked else []}


def forest_code(part):
    """The default method is loaded by name, so the script's imports do not show it."""
    return [
        code("forest_experiment.py"),
        *(method_fingerprint(DEFAULT) if part == "defaults" else []),
    ]


def forest_units():
    for part, names in FOREST_PARTS.items():
        for name in available(names):
            settings = forest_settings(part, name)
            if part == "networks":
                settings["network"]["device"] = None
            file = FOREST_RUNS.format(part=part, dataset=name, block="{block}")
            yield Unit(part, file, key_of(config["seed"], name, part, settings))


FOREST_WORK = work_for("forest_runs.csv", forest_units(), FOREST)


def forest_outputs():
    figures = [f"forest_{name}" for name in FOREST_SHOWN]
    tables = [name for name in figures if name not in ("forest_maps", "forest_training")]
    # The maps need the importances themselves, which are in no published table.
    maps = [name for name in FOREST_SHOWN["maps"] if name in SOURCES]
    blocks = block_names(FOREST["repeats"], FOREST["blocks"])
    needed = expand(FOREST_RUNS, part="importance", dataset=maps, block=blocks)
    if not set(needed) <= set(FOREST_WORK["files"]):
        figures.remove("forest_maps")
    return [
        f"{TABLES}/forest_runs.csv",
        *figures_named("PU Extra Trees", *figures),
        *tables_named("PU Extra Trees", *tables),
    ]
