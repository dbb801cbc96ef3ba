import pytest

from puprior.study.planning.fingerprints import fingerprint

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
