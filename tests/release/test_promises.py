"""What was written against a release, or stored with it, keeps working."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import puprior
from puprior.cli import main
from tests.release.interface import ROOT, interface

# Written by that commit, and never to be regenerated. The models are from `puprior fit` on the
# first 600 rows of the example, and scores.json has what `puprior predict` made of the later rows.
RELEASE = Path(__file__).parent / "527cec3"
LATER = ROOT / "examples/new_transactions.csv"


def stored(name):
    return json.loads((RELEASE / name).read_bytes())


def command(*words):
    result = CliRunner().invoke(main, list(map(str, words)))
    assert result.exit_code == 0, result.output
    return result.stdout


def test_names_arguments_flags_config_keys_and_rules_are_kept_and_nothing_new_is_required():
    released, now = stored("interface.json"), interface()
    assert {name: now.get(name) for name in released} == released
    owners = {name.partition("(")[0] for name in released}
    added = {name: now[name] for name in now.keys() - released.keys() if name.endswith(")")}
    for name, (where, default) in added.items():
        if name.partition("(")[0] in owners:
            assert (where, default != "required") == ("by keyword", True), name


@pytest.mark.parametrize("kind", ["posterior", "forest"])
def test_its_model_files_predict_the_same_in_the_command_and_in_python(kind):
    path, expected = RELEASE / f"{kind}.pu", stored("scores.json")[kind]
    printed = pd.read_csv(io.StringIO(command("predict", path, LATER)))
    np.testing.assert_allclose(printed["score"][:40], expected, atol=1e-6)
    found = puprior.load(path).predict_proba(pd.read_csv(LATER))[:40, 1]
    np.testing.assert_allclose(found, expected, atol=1e-6)


def test_the_commands_json_keeps_its_keys_and_their_types():
    example = ROOT / "examples/transactions.csv"
    released = stored("estimate.json")
    now = json.loads(command("estimate", example, "--label", "known", "--json"))
    assert {key: type(now[key]) for key in released} == {k: type(v) for k, v in released.items()}
    for key in "format_version", "n_labeled", "n_unlabeled", "level":
        assert now[key] == released[key]
    assert [c["kind"] for c in now["columns"]] == [c["kind"] for c in released["columns"]]
