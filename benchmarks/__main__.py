"""Run ``python -m benchmarks [NAME ...]`` and print a Markdown table for each ``bench_NAME.py``.

The name ``speed`` stands for those that need an idle machine, and ``accuracy`` for all others.
"""

import sys
from importlib import import_module
from pathlib import Path

from puprior.base.errors import unknown
from puprior.study.datasets import Unavailable

SPEED = ["waiting", "files", "forest", "rounds", "auto", "curve", "km", "transforms", "networks"]


def main(names: list[str]) -> int:
    known = sorted(p.stem.removeprefix("bench_") for p in Path(__file__).parent.glob("bench_*.py"))
    suites = {"speed": SPEED, "accuracy": [name for name in known if name not in SPEED]}
    for name in set(names) - {*known, *suites}:
        sys.exit(str(unknown("benchmark", name, [*known, *suites])))
    failures = 0
    for name in (each for asked in names or suites for each in suites.get(asked, [asked])):
        print(
            f"\n### {name}\n\n| Measure | Result | Target | Met | Measured |\n|---|---|---|---|---|"
        )
        try:
            for row in import_module(f"benchmarks.bench_{name}").run():
                failures += not row.met
                result = f"{float(f'{row.value:.3g}'):g} {row.unit}".strip()
                target = f"{row.relation} {row.target:g} {row.unit}".strip()
                met = "yes" if row.met else "**no**"
                print(f"| {row.name} | {result} | {target} | {met} | {row.detail} |", flush=True)
        except Unavailable as error:
            failures += 1
            print(f"\nNot measured: {error}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
