import doctest
import inspect
import re

import pytest

import puprior
from puprior import metrics
from tests.samples import gaussians


@pytest.mark.parametrize("name", metrics.__all__)
def test_a_docstring_lists_exactly_its_parameters(name):
    function = getattr(metrics, name)
    section = inspect.getdoc(function).split("Parameters\n----------\n")[1].split("\n\n")[0]
    listed = re.findall(r"(?m)^(\w+) : ", section)
    assert sorted(listed) == sorted(inspect.signature(function).parameters)


@pytest.mark.parametrize("name", metrics.__all__)
def test_a_docstring_has_an_example_that_runs(name):
    X, s, _ = gaussians()
    text = inspect.getdoc(getattr(metrics, name))
    names = {"puprior": puprior, "X": X, "s": s}
    example = doctest.DocTestParser().get_doctest(text, names, name, None, 0)
    assert any(f"metrics.{name}(" in step.source for step in example.examples)
    assert not doctest.DocTestRunner().run(example).failed
