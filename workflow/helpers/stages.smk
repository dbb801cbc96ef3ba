"""With `resume_from`, the repeats that a published stage holds are not computed again."""

from puprior.study.planning.stages import read_earlier


def earlier(part, *made_from):
    common = [config["seed"], code("binarize.py")]
    return or_exit(read_earlier, config["resume_from"], part, [*common, *made_from])


def stage_record(part):
    return f"{TABLES}/{part}_stage.json"
