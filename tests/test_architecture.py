import ast
import doctest
import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

import puprior
from tests.samples import gaussians

SOURCE = Path(puprior.__file__).parent
LAYERS = [
    {"base"},
    {"tables"},
    {"data"},
    {"transforms", "curve"},
    {"estimators", "training"},
    {"classifiers", "metrics", "decisions"},
    {"api", "report"},
    {"cli", "study", "the public names"},
]
HEIGHT = {part: height for height, parts in enumerate(LAYERS) for part in parts}


def imported_parts(code, package):
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            above = package[: len(package) + 1 - node.level] if node.level else ()
            names = [".".join(filter(None, [*above, node.module, a.name])) for a in node.names]
        else:
            continue
        for top, part, *_ in (f"{name}.".split(".") for name in names):
            if top == "puprior" and part != "__version__":
                yield part if part in HEIGHT else "the public names"


@pytest.mark.parametrize(
    ("code", "part"),
    [
        ("import puprior", "the public names"),
        ("from puprior import estimate_prior", "the public names"),
        ("from puprior import metrics", "metrics"),
        ("def f():\n  import puprior.cli.console as c", "cli"),
        ("from puprior.report.html import Step", "report"),
        ("from ..api import functions", "api"),
    ],
)
def test_every_form_of_import_is_seen(code, part):
    assert list(imported_parts(code, ("puprior", "base"))) == [part]


def test_imports_point_down_the_layers():
    upward = [
        f"{file.relative_to(SOURCE)} imports {part}"
        for file in SOURCE.glob("*/**/*.py")
        for part in imported_parts(file.read_bytes(), file.parent.relative_to(SOURCE.parent).parts)
        if HEIGHT[part] > HEIGHT[file.relative_to(SOURCE).parts[0]]
    ]
    assert not upward


PUBLIC = [getattr(puprior, name) for name in puprior.__all__]


@pytest.mark.parametrize(
    "value",
    [v for v in PUBLIC if inspect.isfunction(v) or hasattr(v, "fit")],
    ids=lambda v: v.__name__,
)
def test_a_public_docstring_lists_its_parameters_and_its_example_runs(value, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = inspect.getdoc(value)
    listed = ", ".join(re.findall(r"(?m)^(\w+(?:, \w+)*)(?: : .*)?$", text)).split(", ")
    assert set(inspect.signature(value).parameters) <= set(listed)
    X, s, _ = gaussians()
    names = {"puprior": puprior, "X": X, "s": s}
    example = doctest.DocTestParser().get_doctest(text, names, "example", None, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted
    assert not failed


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
