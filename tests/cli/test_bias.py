import json

import pandas as pd
import pytest

from puprior import estimate_prior
from tests.samples import biased


@pytest.fixture
def table(tmp_path):
    X, s, y = biased("town", n=2500)
    X = X.assign(town=X.town.replace("Graz", "<b>$Graz$"), known=s.astype(int))
    X.to_csv(tmp_path / "data.csv", index=False)
    X[s].drop(columns="known").to_csv(tmp_path / "p.csv", index=False)
    X[~s].drop(columns="known").to_csv(tmp_path / "u.csv", index=False)
    return X.assign(truth=y)


def test_the_default_warns_in_the_terminal_the_json_and_the_report(run, table, tmp_path):
    result = run("estimate data.csv --label known --out r")
    assert "--bias COL" in result.stderr
    stored = json.loads((tmp_path / "r/estimate.json").read_text())
    assert stored["bias"] is None
    assert stored["bias_check"]["columns"] == ["town"]
    page = (tmp_path / "r/report.html").read_text()
    assert "The share of positives that are marked" in page
    assert "&lt;b&gt;$graz$" in page
    assert "<b>" not in page


@pytest.mark.parametrize(
    "flags",
    [
        "data.csv --label known --bias town",
        "data.csv --label known --bias town --bias opened",
        "data.csv --label known --bias town --drop town",
        "data.csv --label known --bias town --score x",
        "data.csv --label known --bias auto",
        "--positives p.csv --unlabeled u.csv --bias Town",
    ],
)
def test_the_flag_corrects_the_estimate(run, table, flags):
    found = json.loads(run(f"estimate {flags} --json").stdout)
    assert found["alpha"] == pytest.approx(table.truth[table.known == 0].mean(), abs=0.045)
    assert found["bias"]["columns"][0] == "town"


def test_the_command_and_python_agree(run, table):
    found = json.loads(run("estimate data.csv --label known --bias town --json").stdout)
    X = pd.read_csv("data.csv")
    assert found["alpha"] == pytest.approx(estimate_prior(X, X.pop("known"), bias=["town"]).alpha)


def test_fit_and_evaluate_take_the_flag(run, table):
    run("fit data.csv --label known --bias town --model m.pu")
    run("predict m.pu data.csv --out scored.csv")
    assert ((pd.read_csv("scored.csv").score > 0.5) == table.truth).mean() > 0.97

    table.assign(score=table.x + 6 * table.town.str.contains("Graz")).to_csv("own.csv")
    line = "evaluate own.csv --label known --score score --prior 0.23 --threshold 8 --json"
    truth = table.query("known == 0 and truth").town.str.contains("Graz").mean()
    assert json.loads(run(line).stdout)["recall"] > truth + 0.3
    assert json.loads(run(f"{line} --bias town").stdout)["recall"] == pytest.approx(truth, abs=0.06)


def test_an_unknown_column_is_refused(run, table):
    assert "Did you mean 'town'" in run("estimate data.csv --label known --bias twon", 2).stderr
