"""Paths and functions for rules/scores.smk."""

from puprior.study.planning.blocks import block_names

DESIGNS = {
    "main": {**config, "datasets": DATASETS, "alphas": [None]},
    "sweep": {**config["sweep"], "datasets": available(config["sweep"]["datasets"])},
    "verify": {
        "datasets": [name for name in config["verify"]["datasets"] if name in SOURCES],
        "repeats": config["verify"]["repeats"],
        "blocks": [config["verify"]["repeats"]],
        "methods": config["methods"],
        "alphas": [None],
    },
}
UNIT = "{dataset}/{block}"
SPLITS = f"{RESULTS}/{{design}}/splits/{UNIT}.npz"
SCORES = f"{RESULTS}/{{design}}/transforms/{UNIT}.npz"
SECONDS = f"{RESULTS}/{{design}}/transforms/{UNIT}.seconds.npz"
SELECTED = f"{RESULTS}/{{design}}/selected/{UNIT}.npz"


def all_of(pattern, design="main", **wildcards):
    """The design's files of this pattern, for every data set and block."""
    settings = DESIGNS[design]
    blocks = block_names(settings["repeats"], settings["blocks"])
    return expand(pattern, design=design, dataset=settings["datasets"], block=blocks, **wildcards)


def split_settings(design, dataset, scored=False):
    """All that decides a data set's splits; and if they are `scored`, the transforms too."""
    transforms = {key: value for key, value in config["transforms"].items() if key != "device"}
    return (
        config["seed"],
        dataset,
        config["splits"],
        DESIGNS[design]["alphas"],
        scored and transforms,
    )


def seed_of(stage):
    """The stage's seed for a data set; the job derives each repeat's from it."""
    return lambda wildcards: derive_seed(config["seed"], wildcards.dataset, stage)
