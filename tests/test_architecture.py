import ast
import doctest
import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

import puprior
from puprior.api.audit import AuditPlan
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


METHODS = {
    method
    for owner in [puprior.Estimate, AuditPlan, *(v for v in PUBLIC if hasattr(v, "fit"))]
    for name, method in inspect.getmembers(owner, inspect.isfunction)
    if not name.startswith("_") and method.__module__.startswith("puprior")
}
CALLABLES = [v for v in PUBLIC if inspect.isfunction(v) or hasattr(v, "fit")]
CALLABLES += sorted(METHODS, key=lambda method: method.__qualname__)
# Every scikit-learn classifier has these, and the example of each class shows them.
USUAL = {"fit", "predict", "predict_proba", "decision_function", "score"}


@pytest.mark.parametrize("value", CALLABLES, ids=lambda v: v.__qualname__)
def test_a_public_docstring_lists_its_parameters(value):
    listed = re.findall(r"(?m)^(\w+(?:, \w+)*)(?: : .*)?$", inspect.getdoc(value))
    assert set(inspect.signature(value).parameters) <= {"self", *", ".join(listed).split(", ")}


@pytest.mark.parametrize(
    "value", [v for v in CALLABLES if v.__name__ not in USUAL], ids=lambda v: v.__qualname__
)
def test_a_public_docstring_has_an_example_that_runs(value, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X, s, y = gaussians()
    names = {"puprior": puprior, "X": X, "s": s, "y": y}
    example = doctest.DocTestParser().get_doctest(inspect.getdoc(value), names, "example", None, 0)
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
