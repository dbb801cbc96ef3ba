"""Users' own files, which have known positives only. Each job runs the command."""

from puprior.cli import commands
from puprior.study.planning.own import files_in, read_own

OWN = or_exit(read_own, config["own"], config["seed"])

CASE = "results/own/{case}"
OWN_CODE = OWN and [
    fingerprint(
        ROOT / "scripts/own_command.py",
        *SHIPPED.glob("*.npz"),
        *(ROOT / "src/puprior/report").glob("*.[hc][ts][ms]*"),
    ),
    *map(method_fingerprint, REGISTRY.values()),
]
PARTS = {name: case.parts() for name, case in OWN.items()}


wildcard_constraints:
    case=r"[\w-]+",


rule own_estimate:
    input:
        lambda wildcards: OWN[wildcards.case].inputs(),
    output:
        summary=f"{CASE}/estimate.json",
        ranking=f"{CASE}/ranked.csv",
        page=f"{CASE}/report.html",
    log:
        f"{CASE}/logs/estimate.log",
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=growing(4000),
        runtime=growing(120),
    params:
        line=lambda wildcards: [
            "estimate",
            *OWN[wildcards.case].line(commands.estimate),
            f"--out={CASE.format(**wildcards)}",
        ],
        code=OWN_CODE,
    script:
        "../../scripts/own_command.py"


rule own_model:
    input:
        rows=lambda wildcards: OWN[wildcards.case].inputs(),
        prior=lambda wildcards: [f"{CASE}/estimate.json"]
        * OWN[wildcards.case].takes_estimated_prior,
    output:
        f"{CASE}/model.pu",
    log:
        f"{CASE}/logs/fit.log",
    conda:
        ENVIRONMENT
    threads: 4
    resources:
        mem_mb=growing(4000),
        runtime=growing(120),
    params:
        line=lambda wildcards, output: [
            "fit",
            *OWN[wildcards.case].line(commands.fit),
            f"--model={output[0]}",
        ],
        code=OWN_CODE,
    script:
        "../../scripts/own_command.py"


rule own_score:
    input:
        model=rules.own_model.output[0],
        rows=lambda wildcards: [*files_in(PARTS[wildcards.case][wildcards.name]).values()],
    output:
        f"{CASE}/scored/{{name}}",
    log:
        f"{CASE}/logs/scored/{{name}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(60),
    params:
        line=lambda wildcards, input, output: [
            "predict",
            input.model,
            os.path.join(".", PARTS[wildcards.case][wildcards.name]),
            *OWN[wildcards.case].line(commands.predict),
            f"--out={output[0]}",
        ],
        code=OWN_CODE,
    script:
        "../../scripts/own_command.py"


rule own:
    input:
        expand(rules.own_estimate.output, case=OWN),
        [expand(rules.own_score.output, case=case, name=PARTS[case]) for case in OWN],
