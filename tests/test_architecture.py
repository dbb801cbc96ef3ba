"""The rules of docs/architecture.md."""

import ast
import dataclasses
import subprocess
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

import puprior
from puprior.data.ledger import Ledger
from puprior.data.object import Data
from puprior.prior.share import Share
from puprior.scoring.ranking import Ranking

SOURCE = Path(puprior.__file__).parent
ROOMS = [
    *("base", "curve", "data", "scoring", "inputs", "files", "prior", "baselines", "review"),
    *("pipeline", "metrics", "classifiers", "report", "api", "cli", "study", "example", "__main__"),
]
"""Each may import only those before it."""
OF_NAMED_TUPLES = {"_asdict", "_fields", "_make", "_replace"}


def module_name(file):
    return ".".join(file.relative_to(SOURCE.parent).with_suffix("").parts).removesuffix(".__init__")


MODULES = {module_name(file): file.read_text("utf-8") for file in SOURCE.rglob("*.py")}


def imported_names(code):
    """Wherever the statement stands: in a function, or only for the type checker."""
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "Imports are absolute."
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def import_graph(modules):
    def home(name):
        return name if name in modules else name.rpartition(".")[0]

    return {
        module: {home(n) for n in imported_names(code) if n != "puprior.__version__"} & {*modules}
        for module, code in modules.items()
    }


def circle(modules):
    try:
        TopologicalSorter(import_graph(modules)).prepare()
    except CycleError as error:
        return set(error.args[1])
    return None


def upward_imports(modules):
    def height(module):
        return len(ROOMS) if module == "puprior" else ROOMS.index(module.split(".")[1])

    edges = ((a, b) for a, imported in import_graph(modules).items() for b in imported)
    return [(a, b) for a, b in edges if height(b) > height(a)]


def foreign_private_names(code):
    """Those that the code reads or sets, but does not define. A class may use what it inherits."""
    nodes = [*ast.walk(ast.parse(code))]
    attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
    own = {node.attr for node in attributes if ast.unparse(node.value) == "self"}
    own |= {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    used = {node.attr for node in attributes} - own - OF_NAMED_TUPLES
    used |= {n.rpartition(".")[2] for n in imported_names(code) if n.startswith("puprior.")}
    return {name for name in used if name.startswith("_") and not name.endswith("__")}


def test_imports_point_to_earlier_rooms():
    assert not upward_imports(MODULES)


def test_no_imports_run_in_a_circle():
    assert not circle(MODULES)


def test_no_module_reads_anothers_private_names():
    assert not {m: names for m, code in MODULES.items() if (names := foreign_private_names(code))}


@pytest.mark.parametrize(
    "line",
    [
        "import puprior.cli.b as b",
        "def f():\n  from puprior.cli import b",
        "if TYPE_CHECKING:\n  from puprior.cli.b import Thing",
    ],
)
def test_these_checks_see_every_form_of_import(line):
    modules = {"puprior.base.a": line, "puprior.cli.b": "from puprior.base.a import f"}
    assert circle(modules) == set(modules)
    assert upward_imports(modules) == [("puprior.base.a", "puprior.cli.b")]


@pytest.mark.parametrize("line", ["from puprior.a import _b", "print(est._b)", "est._b = 1"])
def test_these_checks_see_every_use_of_a_private_name(line):
    assert foreign_private_names(line) == {"_b"}


@pytest.mark.parametrize("value", [Data, Ledger, Ranking, Share, puprior.Estimate])
def test_the_values_are_frozen_and_their_fields_public(value):
    for field in dataclasses.fields(value):
        assert not field.name.startswith("_")
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(object.__new__(value), field.name, None)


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
