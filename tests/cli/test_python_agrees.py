"""The command and the Python interface give one answer."""

import io
import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from pyarrow import csv

import puprior

EXAMPLE = Path(__file__).parents[2] / "examples/transactions.csv"
READERS = [pd.read_csv, pl.read_csv, csv.read_csv, lambda f: pl.read_csv(f, try_parse_dates=True)]
LINE = "estimate data.csv --label known"


def split(table):
    s = table["known"]
    return table.drop(columns="known") if isinstance(table, pd.DataFrame) else table.drop(
        "known"
    ), s


@pytest.fixture(params=["mixed", "numeric"])
def table(request, data):
    """data.csv: the example's dates, categories, text and gaps, or numbers beside a telling ID."""
    if request.param == "mixed":
        frame = pd.read_csv(EXAMPLE, nrows=700, dtype=str)
    else:
        frame = data.sort_values("known").assign(id=range(300))[["id", "x", "y", "known"]]
    frame.to_csv(Path(request.getfixturevalue("tmp_path")) / "data.csv", index=False)


def test_one_table_gives_one_estimate_as_a_file_and_as_any_frame(run, table):
    found = json.loads(run(f"{LINE} --json").stdout)
    for read in READERS:
        est = puprior.estimate_prior(*split(read("data.csv")))
        assert est.to_dict().items() <= found.items()
        assert est.columns["kind"].tolist() == [column["kind"] for column in found["columns"][1:]]
        assert est.columns["note"].iloc[0] == "looks like an ID"


@pytest.mark.parametrize("family", [puprior.PosteriorClassifier, puprior.PUExtraTrees])
def test_a_model_saved_on_either_side_predicts_the_same_on_the_other(run, table, family):
    X, s = split(pd.read_csv("data.csv"))
    model = family(prior=0.2).fit(X, s)
    model.save("python.pu")
    run(f"fit data.csv --label known --prior 0.2 --kind {model.kind} --model command.pu")
    expected = model.predict_proba(X)[:, 1]
    for file in "python.pu", "command.pu":
        printed = pd.read_csv(io.StringIO(run(f"predict {file} data.csv").stdout))
        np.testing.assert_allclose(printed["score"], expected, atol=1e-6)
        loaded = puprior.load(file)
        assert list(loaded.feature_names_in_) == list(X)
        np.testing.assert_allclose(loaded.predict_proba(pl.read_csv("data.csv"))[:, 1], expected)


def test_a_model_of_an_array_scores_a_file_with_just_those_columns(run, data):
    X = data[["x", "y"]].to_numpy()
    model = puprior.PUNetwork(0.3, epochs=2).fit(X, data["known"])
    model.save("model.pu")
    data[["x", "y"]].to_csv("later.csv", index=False)
    printed = pd.read_csv(io.StringIO(run("predict model.pu later.csv").stdout))
    np.testing.assert_allclose(printed["score"], model.predict_proba(X)[:, 1], atol=1e-6)
    assert "no names to match" in run("predict model.pu data.csv", 2).stderr


def test_the_answer_the_ranking_and_the_report_are_the_commands(run, data):
    printed = run(f"{LINE} --level 0.975 --noisy --jobs 1 --out out").stdout
    frame = pd.read_csv("data.csv").set_axis(range(1, 301))  # as the command numbers its rows
    est = puprior.estimate_prior(*split(frame), level=0.975, noisy=True)

    def without_advice(text):
        """Each face gives its own way to draw rows, and to vouch."""
        return re.sub(r"(puprior audit|est.plan_audit|vouch with).*", "", text)

    assert without_advice(f"{est}\n") == without_advice(f"{est!r}\n") == without_advice(printed)
    assert "97.5% interval" in printed
    assert "are truly positive" in printed
    ranked = pd.read_csv("out/ranked.csv")
    assert ranked["row"].tolist() == est.ranking().index.tolist()
    np.testing.assert_allclose(ranked["probability"], est.ranking()["probability"], rtol=1e-6)
    pages = est.report("new/page.html", title="data.csv"), Path("out/report.html")
    ours, its = (page.read_text("utf-8").partition("How was each column")[0] for page in pages)
    assert without_advice(ours) == without_advice(its)


def test_advice_names_flags_in_the_command_only(run, data):
    frame = data.assign(weight=[f"{at}.5 {unit}" for at, unit in enumerate(["kg", "lb"] * 150)])
    frame.to_csv("data.csv", index=False)
    assert "leave it out with --drop" in run(LINE, 2).stderr
    with pytest.raises(puprior.InputError, match=r"or leave it out\.$"):
        puprior.estimate_prior(*split(frame))


def test_the_model_of_an_estimate_is_that_of_fit(run, table):
    run(f"{LINE} --model early.pu")
    run("fit data.csv --label known --model late.pu")
    early, late = (run(f"predict {name}.pu data.csv --adjust").stdout for name in ("early", "late"))
    assert early == late
    assert len(early.splitlines()) > 300


@pytest.mark.parametrize("flags", ["--noisy", "--score x", "--method bbe"])
def test_no_model_is_saved_that_would_ignore_a_flag(run, data, flags):
    assert f"would ignore {flags.split()[0]}" in run(f"{LINE} {flags} --model m.pu", 2).stderr
    assert not Path("m.pu").exists()
