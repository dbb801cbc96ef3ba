"""Compute a sample of the published estimates again, and compare."""


include: "../helpers/verify.smk"


# It has no output, so it always runs.
rule verify:
    input:
        fresh=lambda wildcards: [*verified_work(wildcards)["files"]],
        published=verified_table,
    log:
        f"{LOGS}/verify.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    params:
        work=verified_work,
    script:
        "../../scripts/verify.py"
