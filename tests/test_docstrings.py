"""The reference is built from the docstrings, so they must be complete and true."""

import doctest
import inspect
import re

import pytest

import puprior
from puprior import metrics
from tests.samples import gaussians

PUBLIC = [getattr(module, name) for module in (puprior, metrics) for name in module.__all__]

METHODS = {
    method
    for owner in [
        puprior.Estimate,
        puprior.AuditPlan,
        puprior.ReviewPlan,
        *(v for v in PUBLIC if hasattr(v, "fit")),
    ]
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


@pytest.mark.parametrize("name", metrics.__all__)
def test_a_metrics_docstring_lists_no_parameter_that_it_lacks(name):
    function = getattr(metrics, name)
    section = inspect.getdoc(function).split("Parameters\n----------\n")[1].split("\n\n")[0]
    listed = re.findall(r"(?m)^(\w+) : ", section)
    assert sorted(listed) == sorted(inspect.signature(function).parameters)
    assert f"metrics.{name}(" in inspect.getdoc(function)
