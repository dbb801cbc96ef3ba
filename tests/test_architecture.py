import ast
import subprocess
import sys
from pathlib import Path

import puprior

SOURCE = Path(puprior.__file__).parent
LAYERS = [
    {"base", "tables"},
    {"transforms", "curve"},
    {"estimators", "training"},
    {"classifiers", "metrics"},
    {"cli", "report", "study"},
]
HEIGHT = {part: height for height, parts in enumerate(LAYERS) for part in parts}


def imported_parts(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("puprior."):
            yield node.module.split(".")[1]


def test_imports_point_down_the_layers():
    upward = [
        f"{file.relative_to(SOURCE)} imports {part}"
        for file in SOURCE.glob("*/**/*.py")
        for part in imported_parts(file)
        if HEIGHT[part] > HEIGHT[file.relative_to(SOURCE).parts[0]]
    ]
    assert not upward


def test_the_core_runs_without_the_extras():
    code = """
import sys

class Absent:
    def find_spec(self, name, path, target=None):
        if name in ("torch", "snakemake", "pooch", "yaml"):
            raise ModuleNotFoundError(name)

sys.meta_path.insert(0, Absent())
import numpy as np, puprior
[getattr(puprior, name) for name in puprior.__all__]
print(puprior.estimate_prior_from_scores(np.arange(99.0), np.arange(99) > 80, "distcurve").method)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "distcurve\n"
