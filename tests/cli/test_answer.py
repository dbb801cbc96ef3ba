"""What the answer leads with, and whether its advice can be followed."""

import json
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import puprior
from puprior.cli import main
from tests.samples import gaussians


def save(name, shift, n_unlabeled=2000):
    X, s, y = gaussians(alpha=0.3, n_labeled=600, n_unlabeled=n_unlabeled, shift=shift)
    pd.DataFrame(X.round(3), columns=["a", "b"]).assign(known=s).to_csv(name, index=False)
    return y


def test_a_tight_answer_leads_with_one_figure(run):
    save("data.csv", shift=5)
    text = run("estimate data.csv --label known --out found").stdout
    assert re.match(r"About (29|30|31)\.\d% of the 2,000 unlabeled rows", text)
    assert "halve" not in text
    assert "<h1>About" in Path("found/report.html").read_text("utf-8")
    answer = json.loads(Path("found/estimate.json").read_bytes())
    assert (answer["is_tight"], answer["checks_to_halve"]) == (True, None)


def test_a_wide_answer_leads_with_its_range_and_its_command_halves_that(run):
    y = save("my data; $x.csv", shift=1.2)

    def invoke(*words):
        result = CliRunner().invoke(main, words)
        assert result.exit_code == 0, result.output
        return result.stdout

    estimate = "estimate", "my data; $x.csv", "--label", "known"
    first, second, *_ = invoke(*estimate, "--out", "found").splitlines()
    answer = json.loads(Path("found/estimate.json").read_bytes())
    assert first == answer["summary"]
    assert first.startswith("Between")
    assert f"{answer['alpha']:.1%}" not in first + second
    assert [*answer].index("interval") < [*answer].index("alpha")
    assert "<h1>Between" in Path("found/report.html").read_text("utf-8")

    invoke(*shlex.split(second.partition(": ")[2])[1:])
    sheet = pd.read_csv("sheet.csv", dtype=str)
    assert len(sheet) == answer["checks_to_halve"]
    sheet.assign(outcome=y[sheet.row.astype(int) - 1]).to_csv("sheet.csv", index=False)
    audited = json.loads(invoke(*estimate, "--audit", "sheet.csv", "--json"))
    assert np.ptp(audited["interval"]) / np.ptp(answer["interval"]) == pytest.approx(0.45, abs=0.15)


def test_the_weight_column_gives_the_share_of_the_rows_that_it_stands_for(run):
    X, s, y = gaussians(alpha=0.5)
    weights = np.where(y, 1, 4) * (np.arange(len(y)) % 50 > 0)
    pd.DataFrame(X, columns=["a", "b"]).assign(known=s, w=weights).to_csv("data.csv", index=False)
    answer = json.loads(run("estimate data.csv --label known --weight w --json").stdout)
    assert answer["alpha"] == pytest.approx(0.2, abs=0.03)
    assert answer["hidden_interval"][0] < weights @ (y - s) < answer["hidden_interval"][1]
    for command in "estimate", "fit", "fit --kind forest":
        run(f"{command} data.csv --label known --weight w --model model.pu")
        model = puprior.load("model.pu")
        assert model.prior_ == pytest.approx(0.2, abs=0.03)
        assert [*model.feature_names_in_] == ["a", "b"]
