"""Users' files and methods, from a folder outside the checkout and with a config file alone."""

import re
import subprocess
import sys

import pandas as pd
import pytest
from click.testing import CliRunner

from puprior.cli import main
from tests.samples import gaussians
from tests.workflow.checkout import ENVIRONMENT, ROOT

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("own")]

METHODS = """
import time
from helper import FACTOR

def half(values, labeled, seed):
    return FACTOR * labeled.mean() * (values.ndim == 2)

def hung(values, labeled, seed):
    time.sleep(600)
"""
STUDY = """
preset: smoke
run_name: mine
datasets: [pima]
methods: [tice]
time_limit: 2
variants:
  half: {function: "mine:half", reads: features, title: "=Half"}
  hung: {function: "mine:hung", reads: features}
"""


def snakemake(folder, *arguments, succeeds=True):
    line = ["-s", ROOT / "Snakefile", *arguments, "--cores", "1", "--configfile", "mine.yaml"]
    done = subprocess.run(
        [sys.executable, "-m", "snakemake", *line],
        cwd=folder,
        env=ENVIRONMENT,
        text=True,
        capture_output=True,
    )
    assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
    return done.stdout + done.stderr


def planned(folder, *targets):
    listing = snakemake(folder, *targets, "--dry-run")
    return set(re.findall(r"(?m)^ +output: ([^,\n]*)", listing))


def test_a_file_with_known_positives_gets_the_commands_outputs(tmp_path, monkeypatch):
    X, s, y = gaussians(n_labeled=100, n_unlabeled=300)
    frame = pd.DataFrame(X, columns=["x", "it's; $HOME"]).assign(known=s, town=["a", "b"] * 200)
    frame.to_csv(tmp_path / "my cases.csv", index=False)
    (tmp_path / "later").mkdir()
    frame[:150].to_csv(tmp_path / "later/a.csv", index=False)
    frame[150:].to_parquet(tmp_path / "later/b.parquet")
    entry = "file: my cases.csv, label: known, by: [town], drop: [it's; $HOME], score: later"
    (tmp_path / "mine.yaml").write_text(f"own:\n  cases: {{{entry}, level: 0.8}}")

    printed = snakemake(tmp_path)
    assert [folder.name for folder in (tmp_path / "results").iterdir()] == ["own"]
    assert not (tmp_path / "data").exists()
    assert "unavailable" not in printed
    monkeypatch.chdir(tmp_path)
    line = ["--label=known", "--by=town", "--drop=it's; $HOME", "--level=0.8", "--out=direct"]
    assert CliRunner().invoke(main, ["estimate", "my cases.csv", *line]).exit_code == 0
    results = tmp_path / "results/own/cases"
    for name in "estimate.json", "ranked.csv", "report.html":
        assert (results / name).read_bytes() == (tmp_path / "direct" / name).read_bytes()
    scored = pd.concat(pd.read_csv(results / f"scored/{n}.csv") for n in ("a", "b.parquet"))
    assert ((scored.score > 0.5) == y).mean() > 0.95

    frame[:9].to_csv(tmp_path / "later/c.csv", index=False)
    assert planned(tmp_path, "own") == {"results/own/cases/scored/c.csv"}


def test_an_outside_method_is_compared_and_an_edit_reruns_only_it(tmp_path):
    (tmp_path / "mine.yaml").write_text(STUDY)
    (tmp_path / "mine.py").write_text(METHODS)
    (tmp_path / "helper.py").write_text("FACTOR = 0.5")
    snakemake(tmp_path, "mae_table")
    rows = pd.read_csv(tmp_path / "results/smoke/tables/mine/main_estimates.csv").set_index(
        "method"
    )
    assert rows.alpha["half"].tolist() == pytest.approx([0.5 * 100 / 768] * 2)
    assert rows.reason["hung"].tolist() == ["Passed the time limit of 2 s."] * 2
    assert "'=Half" in (tmp_path / "results/smoke/tables/mine/table2_mae.csv").read_text()

    (tmp_path / "mine.py").write_text(METHODS.replace("600", "700") + "# a comment")
    assert planned(tmp_path, "estimates") == {"results/smoke/main/estimates/pima/hung/0-1.json"}
    (tmp_path / "helper.py").write_text("FACTOR = 0.25")
    assert "results/smoke/main/estimates/pima/half/0-1.json" in (files := planned(tmp_path))
    assert "results/smoke/main/estimates/pima/tice/0-1.json" not in files
    assert "results/smoke/tables/mine/table1_ranks.csv" in files


def test_a_folder_of_partitions_is_scored_whole_with_the_columns_in_its_names(tmp_path):
    X, s, y = gaussians(n_labeled=100, n_unlabeled=300)
    frame = pd.DataFrame(X, columns=["x", "z"]).assign(known=s, town=["a", "b"] * 200, truth=y)
    frame.drop(columns="truth").to_csv(tmp_path / "cases.csv", index=False)
    frame.to_parquet(tmp_path / "later", partition_cols="town")
    (tmp_path / "mine.yaml").write_text(
        "own: {cases: {file: cases.csv, label: known, score: later}}"
    )
    snakemake(tmp_path)
    scored = pd.read_csv(tmp_path / "results/own/cases/scored/later.csv")
    assert scored["town"].tolist() == ["a"] * 200 + ["b"] * 200
    assert ((scored.score > 0.5) == scored.truth).mean() > 0.95

    frame[:9].drop(columns="town").to_parquet(tmp_path / "later/town=a/more.parquet")
    assert planned(tmp_path, "own") == {"results/own/cases/scored/later.csv"}
