"""Run ``python -m benchmarks [NAME ...]`` and print a Markdown table for each ``bench_NAME.py``."""

import sys
from importlib import import_module
from pathlib import Path

from puprior.base.errors import unknown
from puprior.study.datasets import Unavailable


def main(names: list[str]) -> int:
    known = sorted(p.stem.removeprefix("bench_") for p in Path(__file__).parent.glob("bench_*.py"))
    for name in set(names) - set(known):
        sys.exit(str(unknown("benchmark", name, known)))
    failures = 0
    for name in names or known:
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
