"""Reproduces DistCurve and PU Extra Trees. docs/workflow.md is the manual."""

from snakemake.utils import min_version

min_version("9.10")


report: "workflow/report/workflow.rst"


include: "workflow/rules/config.smk"
include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/network.smk"
include: "workflow/rules/auto.smk"
include: "workflow/rules/scores.smk"
include: "workflow/rules/estimates.smk"
include: "workflow/rules/results.smk"
include: "workflow/rules/forest.smk"
include: "workflow/rules/bias.smk"
include: "workflow/rules/verify.smk"
include: "workflow/rules/own.smk"


# The estimates are listed too: Snakemake rebuilds a deleted file only if a target needs it.
rule study:
    input:
        rules.datasets.input,
        rules.estimates.input,
        rules.tables.input,
        rules.figures.input,
        rules.sweep.input,
        rules.forest.input,
        rules.bias.input,


rule all:
    default_target: True
    input:
        rules.own.input if OWN else rules.study.input,


# Snakemake 9.27's rate limiter starts one more endless timer for every finished job, and a few
# hundred of them take much of a core. No setting turns it off: `max-jobs-per-timespan` takes
# no empty value, and with a long timespan the timers keep Snakemake from exiting. Its default of 100
# jobs a second is never reached here.
onstart:
    limiter = getattr(workflow.scheduler, "job_rate_limiter", None)
    if limiter and (limiter.max_jobs, limiter.timespan) == (100, 1):
        workflow.scheduler.job_rate_limiter = None


onsuccess:
    for kind, folder in [("Tables", TABLES), ("Figures", FIGURES), ("Yours", "results/own")]:
        if os.path.isdir(folder):
            print(f"{kind}: {folder}/")
