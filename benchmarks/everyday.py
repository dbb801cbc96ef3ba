"""The mirror's everyday tables: mixed columns, a rare class, and a third of the positives known."""

from collections.abc import Iterator
from runpy import run_path

from puprior.study.bias.labelings import Problem
from puprior.study.datasets import Unavailable
from puprior.study.datasets.sources import mirror_folder

KINDS = ("random", "obvious", "rule")
"""How positives become known: by chance, the plainest first, or by a threshold on one column."""


def problems(seed: int) -> Iterator[tuple[str, str, Problem]]:
    """Each table's name, a kind of labeling, and the problem. A rule's has its ``column``."""
    mirror = mirror_folder()
    if mirror is None or not (script := mirror / "everyday" / "labelings.py").is_file():
        raise Unavailable("The mirror has no everyday/labelings.py.")
    source = run_path(str(script))
    for name, column in source["RULE_COLUMN"].items():
        for kind in KINDS:
            X, labeled, y = source["labeled"](name, kind, seed)
            yield name, kind, Problem(X, labeled, y, column if kind == "rule" else None)
