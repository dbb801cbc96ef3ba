"""Paths and functions for rules/scores.smk."""

from puprior.study.planning.blocks import block_names

DESIGNS = {
    "main": {**config, "datasets": DATASETS, "alphas": [None]},
    "sweep": {**config["sweep"], "datasets": available(config["sweep"]["datasets"])},
}
UNIT = "{dataset}/{block}"
SPLITS = f"{RESULTS}/{{design}}/splits/{UNIT}.npz"
SCORES = f"{RESULTS}/{{design}}/transforms/{UNIT}.npz"
SECONDS = f"{RESULTS}/{{design}}/transforms/{UNIT}.seconds.npz"
SELECTED = f"{RESULTS}/{{design}}/selected/{UNIT}.npz"


def all_of(pattern, design="main", methods=None):
    """The design's files of this pattern, for every data set, block and method, or these."""
    settings = DESIGNS[design]
    blocks = block_names(settings["repeats"], settings["blocks"])
    if design == "main":
        blocks = EARLIER.remaining(blocks)
    if methods is None:
        methods = settings["methods"] if "{method}" in pattern else [None]
    return expand(
        pattern, design=design, dataset=settings["datasets"], block=blocks, method=list(methods)
    )


def seed_of(stage):
    """The stage's seed for a data set; the job derives each repeat's from it."""
    return lambda wildcards: derive_seed(config["seed"], wildcards.dataset, stage)
