"""fit, predict and evaluate."""

import io
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import dump_svmlight_file
from sklearn.metrics import f1_score, roc_auc_score

FIT = "fit data.csv --label known --model model.pu"


def predicted(run, name):
    return pd.read_csv(io.StringIO(run(f"predict model.pu {name}").stdout), dtype={"id": str})


def test_model_scores_a_later_file_however_it_is_written(run, data):
    assert "30.0% are taken to be positive" in run(f"{FIT} --prior 0.3").stdout
    plain = predicted(run, "data.csv")
    unlabeled = plain["score"][data["known"] == 0]
    assert unlabeled.mean() == pytest.approx(0.3, abs=0.08)
    assert roc_auc_score(data["truth"], plain["score"]) > 0.98

    later = data[["town", "y", "id", "x"]].assign(score=1).rename(columns={"x": " X"})
    later.loc[0, "town"] = "Turin"
    later.to_csv("later.csv", index=False, sep=";", decimal=",")
    result = run("predict model.pu later.csv --out scored.csv")
    assert "'Turin' (line 2)" in result.stderr
    scored = pd.read_csv("scored.csv", dtype={"id": str})
    assert scored["id"].tolist() == data["id"].tolist()
    assert scored["puprior_score"][1:].tolist() == plain["score"][1:].tolist()

    data.head(1).to_csv("one.csv", index=False)
    assert predicted(run, "one.csv")["score"][0] == plain["score"][0]


def test_fit_takes_the_prior_that_estimate_gives(run, data):
    answer = json.loads(run("estimate data.csv --label known --seed 4 --json").stdout)
    words = "{:.1%} are taken to be positive (90% interval: {:.1%} to {:.1%})"
    assert words.format(answer["alpha"], *answer["interval"]) in run(f"{FIT} --seed 4").stdout


def test_later_sparse_file_may_be_narrower_or_wider(run, data):
    dump_svmlight_file(data[["x", "y"]].to_numpy(), data["known"], "data.svm")
    run("fit data.svm --prior 0.3 --model model.pu")
    Path("narrow.svm").write_text("0 0:4\n")
    Path("wide.svm").write_text("0 0:4 9:1\n0 0:4 1:4\n0 0:-1 1:-1\n")
    narrow, wide = (predicted(run, name)["score"] for name in ("narrow.svm", "wide.svm"))
    assert narrow[0] == wide[0]
    assert wide[2] < 0.5 < wide[1]
    assert "sparse matrix" in run("predict model.pu data.csv", 2).stderr


def test_predict_refuses_to_overwrite_and_names_what_is_wrong(run, data):
    run(f"{FIT} --prior 0.3")
    model = Path("model.pu").read_bytes()
    assert "overwritten" in run("predict model.pu data.csv --out model.pu", 2).stderr
    assert Path("model.pu").read_bytes() == model
    data.drop(columns="y").to_csv("less.csv", index=False)
    assert "lacks columns that were fitted: 'y'" in run("predict model.pu less.csv", 2).stderr
    Path("model.pu").write_bytes(model[:-50])
    assert "damaged" in run("predict model.pu data.csv", 2).stderr


def test_evaluate_recovers_what_true_labels_give(run, data):
    line = "evaluate data.csv --label known --score x --prior 0.3 --threshold 2"
    found = json.loads(run(f"{line} --json").stdout)
    rest = data[data["known"] == 0]
    assert found["roc_auc"] == pytest.approx(roc_auc_score(rest["truth"], rest["x"]), abs=0.05)
    assert found["f1"] == pytest.approx(f1_score(rest["truth"], rest["x"] >= 2), abs=0.05)
    assert found["auc_pu"] == pytest.approx(roc_auc_score(data["known"], data["x"]))
    assert f"{found['mcc']:.3f}" in run(line).stdout


def test_evaluate_says_that_it_estimated_the_prior(run, data):
    found = json.loads(run("evaluate data.csv --label known --score x --json").stdout)
    assert found["prior"] == pytest.approx(0.3, abs=0.1)
    assert "--prior" in found["warnings"][-1]


def test_evaluate_refuses_rows_without_a_score(run, data):
    data.assign(x=np.where(data.index == 7, np.nan, data["x"])).to_csv("data.csv", index=False)
    assert "(line 9)" in run("evaluate data.csv --label known --score x", 2).stderr


def test_predicting_a_small_file_imports_neither_scikit_learn_nor_numba(run, data):
    run("fit data.csv --label known --model m.pu")
    code = (
        "import sys; from puprior.cli import main\n"
        "main(['predict', 'm.pu', 'data.csv', '--out', 's.csv'], standalone_mode=False)\n"
        "sys.exit(' '.join({'sklearn', 'numba', 'scipy.optimize'} & set(sys.modules)) or 0)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
