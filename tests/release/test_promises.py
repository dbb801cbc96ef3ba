"""What was written against a release, or stored with it, keeps working.

Each folder was written by the commit of its name, and is never regenerated. ``scores.json`` has
what ``puprior predict`` made of the later rows with each model. The models of 527cec3 were fitted
to the first 600 rows of the example. Those of d81443c, and its sheets, belong to its ``data.csv``:
made-up rows with several spellings of dates, numbers and words.
"""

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

FIRST, SECOND = (Path(__file__).parent / commit for commit in ("527cec3", "d81443c"))
LATER = {FIRST: ROOT / "examples/new_transactions.csv", SECOND: SECOND / "later.csv"}
EXAMPLE = ROOT / "examples/transactions.csv", "--label", "known"
DATA = SECOND / "data.csv", "--label", "known"


def stored(path):
    return json.loads(path.read_bytes())


def command(*words):
    result = CliRunner().invoke(main, list(map(str, words)))
    assert result.exit_code == 0, result.output
    return result.stdout


def short(path):
    return f"{path.parent.name}/{path.name}" if isinstance(path, Path) else None


# The defaults that the changelog's upgrade steps name.
CHANGED = {
    f"method {name}(standardize)": ["by keyword", "'auto'"]
    for name in ("km1", "km2", "pe_dr", "pen_l1")
}


def test_names_arguments_flags_config_keys_and_targets_are_kept_and_nothing_new_is_required():
    now = interface()
    for release in FIRST, SECOND:
        released = stored(release / "interface.json") | CHANGED
        assert {name: now.get(name) for name in released} == released
        owners = {name.partition("(")[0] for name in released if name.endswith(")")}
        for name in now.keys() - released.keys():
            if name.endswith(")") and name.partition("(")[0] in owners:
                where, default = now[name]
                assert (where, default != "required") == ("by keyword", True), name


@pytest.mark.parametrize("path", [*FIRST.glob("*.pu"), *SECOND.glob("*.pu")], ids=short)
def test_a_model_file_predicts_the_same_in_the_command_and_in_python(path):
    expected, later = stored(path.parent / "scores.json")[path.stem], LATER[path.parent]
    printed = pd.read_csv(io.StringIO(command("predict", path, later)))
    np.testing.assert_allclose(printed["score"][: len(expected)], expected, atol=1e-6)
    found = puprior.load(path).predict_proba(pd.read_csv(later))[: len(expected), 1]
    np.testing.assert_allclose(found, expected, atol=1e-6)


def test_a_model_file_gives_a_batch_the_same_share():
    batch = puprior.load(SECOND / "posterior.pu").estimate_share(pd.read_csv(LATER[SECOND]))
    assert batch.alpha == pytest.approx(stored(SECOND / "scores.json")["batch share"], abs=1e-5)


def assert_same_keys_and_types(now, released):
    if isinstance(released, dict):
        for key, value in released.items():
            assert_same_keys_and_types(now[key], value)
    elif isinstance(released, list) and released:
        assert_same_keys_and_types(now[0], released[0])
    else:
        assert type(now) is type(released)


@pytest.mark.parametrize(
    ("path", "words"),
    [
        (FIRST / "estimate.json", ("estimate", *EXAMPLE)),
        (SECOND / "estimate.json", ("estimate", *EXAMPLE)),
        (SECOND / "evaluate.json", ("evaluate", *EXAMPLE, "--score=rule_score", "--prior=0.05")),
    ],
    ids=short,
)
def test_the_commands_json_keeps_its_keys_and_their_types(path, words):
    released, now = stored(path), json.loads(command(*words, "--json"))
    assert_same_keys_and_types(now, released)
    for key in "format_version", "n_labeled", "n_unlabeled", "level":
        assert now[key] == released[key]
    kinds = [[column["kind"] for column in each.get("columns", [])] for each in (now, released)]
    assert kinds[0] == kinds[1]


@pytest.mark.parametrize(
    ("ending", "flags"), [("", ("--id=id", "--by=channel", "--fdr=0.3")), ("_without_id", ())]
)
def test_a_filled_sheet_gives_the_same_counts_and_share(ending, flags):
    sheet, released = SECOND / f"sheet{ending}.csv", stored(SECOND / f"audited{ending}.json")
    now = json.loads(command("estimate", *DATA, *flags, "--audit", sheet, "--json"))
    assert_same_keys_and_types(now, released)
    assert now["alpha"] == pytest.approx(released["alpha"])
    for key in "n_checked", "n_positive", "rounds":
        assert now["audit"][key] == released["audit"][key]
