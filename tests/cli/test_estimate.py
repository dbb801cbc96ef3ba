import json
import re
from pathlib import Path

import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import puprior
from puprior.cli import estimate as command

EXAMPLES = Path(__file__).parents[2] / "examples"
LINE = "estimate data.csv --label known"


def test_json_is_the_librarys_answer(run, data):
    found = json.loads(run(f"{LINE} --drop town --seed 3 --json").stdout)
    expected = puprior.estimate_prior(data[["x", "y"]], data["known"], random_state=3)
    assert expected.to_dict().items() <= found.items()
    assert found["format_version"] == 1
    assert {"name": "id", "kind": "left out", "note": "looks like an ID"} in found["columns"]


def test_plain_answer_counts_the_hidden_positives(run, data):
    result = run(LINE)
    hidden = re.search(r"of the 200 unlabeled rows.* (\d+) hidden positives", result.stdout)
    assert int(hidden[1]) == round(200 * json.loads(run(f"{LINE} --json").stdout)["alpha"])
    assert "90% interval" in result.stdout
    assert "Left out 'id'" in result.stderr


def test_seed_decides_the_result(run, data):
    first, again, other = (run(f"{LINE} --json --seed {seed}").stdout for seed in (1, 1, 2))
    assert first == again
    assert json.loads(first)["auc_pu"] != json.loads(other)["auc_pu"]


def test_out_writes_the_json_the_ranking_and_the_report(run, data):
    data.loc[0, "id"] = "=HYPERLINK(1)"
    data.rename(columns={"x": "<b>x</b>"}).drop(columns="truth").to_csv("data.csv", index=False)
    printed = run(f"{LINE} --id ID --json --out out").stdout
    assert Path("out/estimate.json").read_text() == printed

    ranked = pd.read_csv("out/ranked.csv", dtype={"id": str})
    assert list(ranked)[:5] == ["rank", "probability", "labeled", "row", "id"]
    assert ranked["probability"].is_monotonic_decreasing
    assert ranked["probability"].between(0, 1).all()
    in_order = ranked.sort_values("row")
    assert in_order["id"].tolist() == ["'=HYPERLINK(1)", *data["id"][1:]]
    assert in_order["labeled"].tolist() == data["known"].tolist()
    assert roc_auc_score(data["truth"], in_order["probability"]) > 0.98

    page = Path("out/report.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;x" in page
    assert "<b>x" not in page


def test_two_files_give_the_result_of_one_however_each_is_written(run, data):
    ordered = data.sort_values("known", ascending=False, kind="stable").drop(columns="truth")
    ordered.to_csv("data.csv", index=False)
    ordered[:100].to_csv("p.csv", index=False, sep=";", decimal=",", encoding="utf-16")
    ordered[100:].iloc[:, ::-1].rename(columns=str.upper).to_excel("u.xlsx", index=False)
    one = json.loads(run(f"{LINE} --json").stdout)
    two = json.loads(run("estimate --positives p.csv --unlabeled u.xlsx --json --out out").stdout)
    assert two["alpha"] == one["alpha"]
    ranked = pd.read_csv("out/ranked.csv", dtype=str).set_index("id")
    assert ranked["town"].to_dict() == data.set_index("id")["town"].to_dict()


def test_rows_in_both_files_are_pointed_out(run, data):
    data[data["known"] == 1].to_csv("p.csv", index=False)
    result = run("estimate --positives p.csv --unlabeled data.csv --id id --score x")
    assert "100 unlabeled rows have the ID of a known positive" in result.stderr


def test_score_column_stands_for_the_features(run, data):
    found = json.loads(run(f"{LINE} --score x --method bbe --json").stdout)
    assert (
        found["alpha"] == puprior.estimate_prior_from_scores(data["x"], data["known"], "bbe").alpha
    )


def test_all_compares_the_methods_and_says_why_one_is_skipped(run, data, monkeypatch):
    monkeypatch.setattr(command, "METHODS", ("auto", "bbe", "dedpul"))  # the others take long
    data.groupby("known").head(15).to_csv("data.csv", index=False)
    line = f"{LINE} --score x --method all"
    found = json.loads(run(f"{line} --json").stdout)
    assert list(found["methods"]) == ["auto", "bbe", "dedpul"]
    assert found["methods"]["auto"]["alpha"] == found["alpha"]
    assert found["methods"]["dedpul"]["skipped"] in run(line).stdout


def test_doubts_about_the_file_reach_both_outputs(run, data):
    data.astype({"x": str}).replace({"x": {str(data["x"][3]): "huge"}}).drop(
        columns="truth"
    ).to_csv("data.csv", index=False)
    result = run(f"{LINE} --json")
    assert "'huge' (line 5)" in json.loads(result.stdout)["warnings"][0]
    assert result.stderr.count("'huge' (line 5)") == 1


@pytest.mark.parametrize("flags", ["--id id", "--group id", "--id id --group id"])
def test_rows_that_share_an_id_or_a_group_count_once(run, data, flags):
    again = data.assign(x=data.x + 0.01)
    pd.concat([data, again]).drop(columns="truth").to_csv("twice.csv", index=False)
    found = json.loads(run(f"estimate twice.csv --label known --json {flags}").stdout)
    assert found["n_groups"] == [100, 200]
    assert found["interval"][0] < 0.3 < found["interval"][1]
    assert "--group" in run("estimate twice.csv --label known --drop id").stderr
