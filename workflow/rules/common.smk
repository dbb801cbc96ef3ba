"""Paths and helpers that the rule files share."""

from puprior.base.devices import has_gpu_driver
from puprior.base.seeds import derive_seed
from puprior.prior.registry import DEFAULT, REGISTRY
from puprior.study.planning.fingerprints import fingerprint, method_fingerprint
from puprior.study.planning.published import Unit, key_of, plan_work, published_table

RUN = config["run_name"] or default_run_name(OVERRIDES)
RESULTS = f"results/{config['preset']}"
LOGS = f"{RESULTS}/logs"
BENCHMARKS = f"{RESULTS}/benchmarks"
TABLES = f"{RESULTS}/tables/{RUN}"
FIGURES = f"figures/{config['preset']}/{RUN}"
ENVIRONMENT = str(ROOT / "envs/puprior.yaml")


def code(script):
    """A parameter that changes when the script does, or any library code that it imports."""
    return fingerprint(ROOT / "scripts" / script)


def work_for(table, units, settings):
    """The jobs that a table needs, given the `repeats` and `blocks` in its study's settings."""
    published = or_exit(published_table, config["resume_from"], table)
    repeats, blocks = settings["repeats"], settings["blocks"]
    return or_exit(plan_work, units, repeats, blocks, published, config["recompute"])


def sources_of(work):
    return [*work["files"], *work["published"]]


def growing(amount):
    """A resource that doubles with each retry."""
    return lambda wildcards, attempt: amount * 2 ** (attempt - 1)


def gpus(device):
    """1 if a job on this device will use a card. "auto" goes by the machine that plans the run."""
    return int(device.startswith("cuda") or (device == "auto" and has_gpu_driver()))


def figure(name, caption, category):
    """The outputs `pdf` and `png` of a figure; `caption` names a file in workflow/report/."""
    caption = str(ROOT / "workflow/report" / f"{caption}.rst")
    png = report(f"{FIGURES}/{name}.png", caption=caption, category=category)
    return {"pdf": f"{FIGURES}/{name}.pdf", "png": png}


def table(name, caption, category):
    """The outputs `csv`, `md` and `tex` of a table."""
    caption = str(ROOT / "workflow/report" / f"{caption}.rst")
    csv = report(f"{TABLES}/{name}.csv", caption=caption, category=category)
    return {"csv": csv, "md": f"{TABLES}/{name}.md", "tex": f"{TABLES}/{name}.tex"}


def figures_named(category, *names):
    """The files of several figures, each with the caption of its name."""
    return [file for name in names for file in figure(name, name, category).values()]


def tables_named(category, *names):
    """The files of several tables, each with the caption of its name."""
    return [file for name in names for file in table(name, name, category).values()]
