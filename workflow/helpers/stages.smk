"""With `resume_from`, the repeats that a published stage holds are not computed again."""

from puprior.study.planning.stages import read_earlier


def earlier(part, *made_from):
    try:
        return read_earlier(config["resume_from"], part, [config["seed"], code("binarize.py"), *made_from])
    except InputError as error:
        sys.exit(f"Error: {error}")


def stage_record(part):
    return f"{TABLES}/{part}_stage.json"
