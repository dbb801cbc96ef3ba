from dataclasses import replace

import pytest

from puprior.prior.registry import REGISTRY, Corrects, Reads
from puprior.study.planning import fingerprints
from puprior.study.planning.fingerprints import fingerprint, method_fingerprint

SOURCE = '''"""{}"""
LIMIT = 3
"""{}"""
class Thing:
    """{}"""
    def act(self):
        """{}"""
        return "{}"  # {}
'''


def of(tmp_path, text):
    file = tmp_path / f"{len(list(tmp_path.iterdir()))}.py"
    file.write_text(text)
    return fingerprint(file)


@pytest.mark.parametrize("place", range(6))
def test_only_a_change_to_what_runs_changes_the_fingerprint(tmp_path, place):
    reworded = ["new" if at == place else "old" for at in range(6)]
    same = of(tmp_path, SOURCE.format(*reworded)) == of(tmp_path, SOURCE.format(*["old"] * 6))
    assert same == (place != 4)


def test_a_first_docstring_changes_nothing(tmp_path):
    assert of(tmp_path, "def f():\n  return 1") == of(tmp_path, "def f():\n  'Doc.'\n  return 1")


def test_imported_code_counts_unless_it_is_left_out(tmp_path):
    file = tmp_path / "script.py"
    file.write_text("from puprior.base.seeds import derive_seed")
    whole = fingerprint(file)
    assert fingerprint(file, without=["puprior.base.seeds"]) != whole
    assert fingerprint(file, without=["puprior.base.priors"]) == whole


LIBRARY = """
from puprior.other import far, unused
LIMIT, SPARE = 3, 4
OTHER = 5
def used(x: Kind) -> int:
    if x > LIMIT:
        raise InputError("Too large.")
    from puprior import whole
    return far(x)
def idle():
    return OTHER
"""


@pytest.mark.parametrize(
    ("name", "old", "new", "counts"),
    [
        ("library", "3, 4", "2, 4", True),
        ("library", "x > LIMIT", "x >= LIMIT", True),
        ("library", "InputError", "NotApplicable", True),
        ("library", "OTHER = 5", "OTHER = 5; set_up()", True),
        ("library", "far, unused", "unused as far", True),
        ("other", "x + 1", "x + 2", True),
        ("whole", "A = 1", "A = 2", True),
        ("library", "Too large.", "It is too large.", False),
        ("library", "OTHER = 5", "OTHER = 6", False),
        ("library", "return OTHER", "return 0", False),
        ("library", "x: Kind", "x: float", False),
        ("other", "unused = 1", "unused = 2", False),
    ],
)
def test_only_the_definitions_that_a_script_reaches_count(
    tmp_path, monkeypatch, name, old, new, counts
):
    def after(folder, edit):
        (package := tmp_path / folder / "puprior").mkdir(parents=True)
        texts = {"library": LIBRARY, "other": "far = lambda x: x + 1\nunused = 1", "whole": "A = 1"}
        for each, text in (texts | {name: edit(texts[name])}).items():
            (package / f"{each}.py").write_text(text)
        (script := tmp_path / folder / "script.py").write_text("from puprior.library import used")
        monkeypatch.setattr(fingerprints, "_SOURCE", package.parent)
        return fingerprint(script)

    assert (after("a", str) != after("b", lambda text: text.replace(old, new))) == counts


def test_a_methods_entry_counts_but_for_its_title():
    entry = REGISTRY["km1"]
    assert method_fingerprint(replace(entry, title="Other")) == method_fingerprint(entry)
    for change in (
        {"function": "estimate_km2"},
        {"reads": Reads.SCORE},
        {"corrects": Corrects.ITSELF},
    ):
        assert method_fingerprint(replace(entry, **change)) != method_fingerprint(entry)
