"""Input functions of rules/verify.smk."""

from puprior.study.planning.published import COMPRESSED, results_in


def verified_table(wildcards):
    return or_exit(published_table, config["resume_from"] or ROOT / "results/reference", COMPRESSED)


def verified_work(wildcards):
    """Of the methods and data sets that were published with these settings."""
    published, design = or_exit(results_in, verified_table(wildcards)), DESIGNS["verify"]
    units = [unit for unit in estimate_units("verify") if (unit.key, 0) in published]
    if not units:
        sys.exit("Error: No estimate was published with these settings. Leave out the overrides.")
    return plan_work(units, design["repeats"], design["blocks"])
