"""Reproduces DistCurve and PU Extra Trees. docs/workflow.md is the manual."""

from snakemake.utils import min_version

min_version("9.10")


include: "workflow/rules/config.smk"
include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/network.smk"
