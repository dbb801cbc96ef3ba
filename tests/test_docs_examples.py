"""The manual's examples run as they are written, and compute the right answers.

A new Python example needs nothing here: every estimate and fitted classifier that a statement
yields is compared with the true classes ``y``. To check another value, add a line to the page's
function in ``CHECKS``. An example that makes its own ``X`` and ``s`` must make ``y`` too.
"""

import ast
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from matplotlib.image import imread
from pytest import approx
from sklearn.metrics import f1_score, roc_auc_score

import puprior
from puprior import Estimate
from puprior.cli import main
from puprior.prior.registry import Method, Reads
from puprior.prior.sample import Sample
from tests.pages import PAGES, ROOT, TABLES, blocks, text

NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")


@pytest.fixture(scope="module")
def reader():
    """What a page takes its reader to have at hand, and the true classes. Alpha is 0.3."""
    rng = np.random.default_rng(0)
    order = rng.permutation(1600)
    y, s, y_new = order < 760, order < 400, np.arange(50) < 15
    X, X_new = (rng.normal(size=(len(truth), 3)) + 3 * truth[:, None] for truth in (y, y_new))
    est = puprior.estimate_prior(X, s)
    data = {"X": X, "s": s, "y": y, "X_new": X_new, "y_new": y_new}
    return {"np": np, "puprior": puprior, "est": est, "scores": est.scores, **data}


def statements(name, names):
    """Run a page. Yield the source and the value of each expression, assigned or standing alone."""
    for statement in ast.parse("".join(blocks(name))).body:
        if isinstance(statement, ast.Expr | ast.Assign):
            source = ast.unparse(statement.value)
            names["_"] = eval(source, names)
            yield source, names["_"]
            statement.value = ast.Name("_")  # so that the statement does not compute it again
        exec(ast.unparse(statement), names)


def true_alpha(names):
    return names["y"][names["s"] == 0].mean()


def accuracy(predicted, truth):
    return np.mean(predicted == truth)


def check_estimate(names, values, printed):
    est = names["est"]
    assert str(est) in printed
    assert est.interval[0] < true_alpha(names) < est.interval[1] <= est.upper_bound
    assert not est.warnings
    assert names["y"][names["to_check"].index].mean() > 0.95
    assert "unlabeled rows are positive" in Path("report.html").read_text("utf-8")
    assert imread("estimate.png").std() > 0


def check_audit(names, values, printed):
    assert names["audited"].interval[0] < true_alpha(names) < names["audited"].interval[1]
    assert values["more.estimate(y[more.rows])"].audit.n_checked == 200


def check_review(names, values, printed):
    progress, hidden = names["est"].progress, names["y"][names["s"] == 0].sum()
    assert hidden - progress.found <= progress.at_most_left
    assert progress.recall_at_least >= 0.9
    assert progress.n_checked < 700


def check_decisions(names, values, printed):
    y, unlabeled = names["y"], names["s"] == 0
    assert values["est.finds([10, 100])"].finds[100] == approx(100, abs=5)
    assert y[values["est.select(fdr=0.2)"]].mean() > 0.8
    truth = y[unlabeled & (names["X"][:, 0] > 1)].mean()
    assert values["est.by(X[:, 0] > 1)"].alpha[True] == approx(truth, abs=0.08)
    assert values["est.reasons(10)"].str.contains("is high").all()
    assert np.abs(values["est.probabilities"] - y).mean() < 0.1


def check_batches(names, values, printed):
    y_new = names["y_new"]
    assert names["model"].prior_ == approx(true_alpha(names), abs=0.08)
    assert np.abs(values["model.predict_proba(X_new)[:, 1]"] - y_new).mean() < 0.1
    assert names["batch"].alpha == approx(y_new.mean(), abs=0.05)
    assert accuracy(values["forest.predict(X_new)"], y_new) > 0.9
    assert names["forest"].prior_ == approx(names["y"].mean(), abs=0.06)


def check_metrics(names, values, printed):
    y, scores = (names[name][names["s"] == 0] for name in ("y", "scores"))
    auc, f1 = roc_auc_score(y, scores), f1_score(y, scores >= 0.7)
    assert values["metrics.roc_auc(s, scores, prior=est.alpha)"] == approx(auc, abs=0.03)
    assert values["metrics.f1(s, scores, prior=est.alpha, threshold=0.7)"] == approx(f1, abs=0.07)
    assert values["metrics.summary(s, scores, prior=est.alpha)"]["roc_auc"] == approx(auc, abs=0.05)
    assert names["search"].best_score_ > 0.85


def check_results(names, values, printed):
    errors = dict(re.findall(r"(?m)^(\w+) +([\d.]+)$", printed))
    table = pd.read_csv(TABLES / "table1_all_methods.csv", index_col="Method")
    for method, title in [("auto", "auto"), ("distcurve", "DistCurve"), ("tice", "TIcE")]:
        assert float(errors[method]) == approx(table.at[title, "MAE"], abs=1e-6)


CHECKS = {
    "audit.md": check_audit,
    "batches.md": check_batches,
    "decisions.md": check_decisions,
    "estimate.md": check_estimate,
    "metrics.md": check_metrics,
    "results.md": check_results,
    "review.md": check_review,
}


@pytest.mark.parametrize("name", [n for n in PAGES if blocks(n) and n != "contributing.md"])
def test_the_python_examples_compute_the_truth(name, reader, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("results").symlink_to(ROOT / "results")
    names, values, compared = dict(reader), {}, 0
    for source, value in statements(name, names):
        values[source] = value
        if isinstance(value, Estimate):
            assert value.alpha == approx(true_alpha(names), abs=0.08), source
            compared += 1
        elif hasattr(value, "classes_"):
            assert accuracy(value.predict(names["X"]), names["y"]) > 0.85, source
            compared += 1
    assert compared or name in CHECKS, "Nothing that this page computes is checked."
    if name in CHECKS:
        CHECKS[name](names, values, capsys.readouterr().out)


def test_the_example_of_a_new_method_estimates():
    module, line = blocks("contributing.md")
    names = {"Method": Method, "Reads": Reads}
    exec(module, names)
    assert eval(line, names).module == "baselines.mean_ratio"
    sample = Sample(np.array([1.0, 1, 1, 0, 0, 0]), np.arange(6) < 2, 0, 1)
    assert names["estimate"](sample).alpha == 0.25


GUIDE = ["index", "estimate", "bias", "audit", "decisions", "batches", "metrics"]


@pytest.mark.parametrize("name", GUIDE)
def test_the_guides_commands_succeed_without_a_warning(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("examples").symlink_to(ROOT / "examples")
    lines = re.findall(r"(?m)^puprior (.*)", "".join(blocks(f"{name}.md", "sh")))
    assert lines
    for line in lines:
        result = CliRunner().invoke(main, shlex.split(line))
        assert result.exit_code == 0, result.output
        assert "Warning" not in result.output


@pytest.mark.slow
def test_the_reviews_transcript_runs_and_says_what_the_page_shows(tmp_path):
    page = tmp_path / "review.md"
    page.write_text(text("review.md"), "utf-8")
    subprocess.run([sys.executable, ROOT / "examples/refresh_tutorial.py", page], check=True)
    printed, shown = (
        NUMBER.sub("#", each) for each in (page.read_text("utf-8"), text("review.md"))
    )
    assert printed == shown
    found = [
        re.findall(r"Found (\d+)", each) for each in (page.read_text("utf-8"), text("review.md"))
    ]
    assert [*map(int, found[0])] == approx([*map(int, found[1])], abs=8)


def test_the_readmes_command_prints_the_readmes_transcript(tmp_path, monkeypatch):
    (block,) = blocks("README.md", "console")
    command, _, transcript = block.partition("\n")
    monkeypatch.chdir(tmp_path)
    Path("examples").symlink_to(ROOT / "examples")
    result = CliRunner().invoke(main, shlex.split(command.removeprefix("$ puprior ")))
    assert result.exit_code == 0, result.output

    assert NUMBER.sub("#", result.output) == NUMBER.sub("#", transcript)
    for pair in zip(NUMBER.findall(result.output), NUMBER.findall(transcript), strict=True):
        printed, shown = (float(number.replace(",", "")) for number in pair)
        # Another kind of processor rounds differently, which moves the last digit.
        last_digit = 10.0 ** -len(pair[1].partition(".")[2])
        is_in_tens = f"About {pair[1]} checks" in transcript
        assert printed == approx(shown, rel=0.01, abs=10 if is_in_tens else 2.5 * last_digit)

    files = re.findall(r"\w+/\w+\.\w+", transcript.partition("Wrote")[2])
    assert [Path(file).is_file() for file in files] == [True] * 3
    found = json.loads(Path(files[0]).read_bytes())
    assert found["alpha"] == approx(200 / 3800, abs=0.015)
    assert found["interval"][0] < 200 / 3800 < found["interval"][1]
    kinds = {column["kind"] for column in found["columns"]}
    assert kinds == {"label", "ID", "date", "number", "category", "text"}
