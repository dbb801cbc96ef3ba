"""The commands on a file that is read in batches give what they give on one that is read whole."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import roc_auc_score

from benchmarks.mixed_file import write_mixed
from puprior.base import sampling, spool, stored
from puprior.data import table

ROWS = "data.csv --label known --id id"


@pytest.fixture
def truth(tmp_path, monkeypatch):
    monkeypatch.setattr(sampling, "MAX_UNLABELED", 1500)
    return write_mixed(tmp_path / "data.csv", 5000)


def in_batches(monkeypatch):
    monkeypatch.setattr(table, "BATCH_ROWS", (500, 500))
    monkeypatch.setattr(stored, "BLOCK_ROWS", 700)
    monkeypatch.setattr(spool, "SORTED_BYTES", 200_000)


def test_estimate_ranks_every_row_once_with_its_own_cells(run, truth, monkeypatch):
    in_batches(monkeypatch)
    run(f"estimate {ROWS} --by channel --fdr 0.5 --bias amount --out r")
    given, ranked = (pd.read_csv(name, dtype=str) for name in ("data.csv", "r/ranked.csv"))
    assert ranked["rank"].tolist() == [str(at + 1) for at in range(5000)]
    probabilities, rows = ranked.probability.astype(float), ranked.row.astype(int) - 1
    assert probabilities.is_monotonic_decreasing
    pd.testing.assert_frame_equal(ranked[list(given)], given.iloc[rows].reset_index(drop=True))
    assert roc_auc_score(truth[rows], probabilities) > 0.98
    assert ranked.reasons[ranked.labeled == "0"][:100].notna().all()
    low, high = json.loads(Path("r/estimate.json").read_text())["interval"]
    assert low < truth[given.known == "0"].mean() < high < 0.25


@pytest.mark.parametrize("kind", ["posterior", "forest"])
def test_predict_gives_the_same_lines_in_batches(run, truth, monkeypatch, kind):
    with monkeypatch.context() as patch:
        in_batches(patch)
        run(f"fit {ROWS} --prior 0.08 --kind {kind} --model m.pu")
        run("predict m.pu data.csv --out batches.csv")
    run("predict m.pu data.csv --out whole.csv")
    batches, whole = (pd.read_csv(f"{name}.csv") for name in ("batches", "whole"))
    assert batches.pop("score").to_numpy() == approx((scores := whole.pop("score")), abs=1e-6)
    pd.testing.assert_frame_equal(batches, whole)
    assert roc_auc_score(truth, scores) > 0.9


def test_a_method_that_needs_all_rows_says_when_they_do_not_fit(run, truth, monkeypatch):
    in_batches(monkeypatch)
    monkeypatch.setattr(stored, "MAX_VALUES_IN_MEMORY", 1000)
    assert "Use the default" in run(f"estimate {ROWS} --method km2", 2).stderr


def test_an_audit_of_a_folder_comes_back(run, truth, monkeypatch):
    in_batches(monkeypatch)
    Path("parts").mkdir()
    for at, part in pd.read_csv("data.csv").groupby(np.arange(5000) // 2000):
        part.to_parquet(f"parts/{at}.parquet")
    rows = "parts --label known --id id --score amount"
    assert "part of the input" in run(f"audit {rows} --out parts/sheet.csv", 2).stderr
    run(f"audit {rows} --size 400 --out sheet.csv")
    sheet = pd.read_csv("sheet.csv")
    sheet.assign(outcome=truth[sheet.row - 1]).to_csv("sheet.csv", index=False)
    found = json.loads(run(f"estimate {rows} --audit sheet.csv --json").stdout)
    assert found["alpha"] == approx(0.08, abs=0.035)
