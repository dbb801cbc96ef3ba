"""The manual's examples run as they are written, and compute the right answers.

A new Python example needs nothing here: every estimate and fitted classifier that a statement
yields is compared with the true classes ``y``. To check another value, add a line to the page's
function in ``CHECKS``. An example that makes its own ``X`` and ``s`` must make ``y`` too.
"""

import ast
import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread
from pytest import approx
from sklearn.metrics import f1_score, roc_auc_score

import puprior
from docs.transcripts import refreshed
from puprior import Estimate
from puprior.example import past_payments
from puprior.prior.registry import Method, Reads
from puprior.prior.sample import Sample
from tests.pages import GUIDE, PAGES, blocks, text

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
    check_uses(names, values)


def check_audit(names, values, printed):
    assert names["audited"].interval[0] < true_alpha(names) < names["audited"].interval[1]
    assert values["more.estimate(y[more.rows])"].audit.n_checked == 200


def check_review(names, values, printed):
    progress, hidden = names["est"].progress, names["y"][names["s"] == 0].sum()
    assert hidden - progress.found <= progress.at_most_left
    assert progress.recall_at_least >= 0.9
    assert progress.n_checked < 700


def check_uses(names, values):
    y, unlabeled = names["y"], names["s"] == 0
    assert values["est.finds([10, 100])"].finds[100] == approx(
        y[names["to_check"].index].sum(), abs=5
    )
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


CHECKS = {
    "audit.md": check_audit,
    "batches.md": check_batches,
    "estimate.md": check_estimate,
    "metrics.md": check_metrics,
    "review.md": check_review,
}


@pytest.mark.parametrize("name", [n for n in PAGES if blocks(n) and n != "contributing.md"])
def test_the_python_examples_compute_the_truth(name, reader, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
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


def test_the_guide_has_no_kind_of_code_that_no_test_runs():
    kinds = {name: set(re.findall(r"(?m)^```(\w+)", text(name))) for name in ["README.md", *GUIDE]}
    assert kinds.pop("README.md") == {"sh", "console"}  # see also tests/test_installation.py
    assert kinds.pop("tutorial.md") == {"console"}
    assert set().union(*kinds.values()) == {"python"}


def figures(page):
    """Each number in a page, with the size of its last digit."""
    numbers = (each.replace(",", "") for each in NUMBER.findall(page))
    return [(float(each), 10.0 ** -len(each.partition(".")[2])) for each in numbers]


def test_the_readmes_commands_print_what_it_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    printed, shown = refreshed(text("README.md")), text("README.md")
    assert NUMBER.sub("#", printed) == NUMBER.sub("#", shown)
    for (found, _), (expected, digit) in zip(figures(printed), figures(shown), strict=True):
        # Another kind of processor rounds differently, which moves the last digit.
        is_in_tens = f"About {expected:.0f} checks" in shown
        assert found == approx(expected, rel=0.01, abs=10 if is_in_tens else 2.5 * digit)

    files = re.findall(r"findings/\w+\.\w+", blocks("README.md", "console")[0])
    assert [Path(file).is_file() for file in files] == [True] * 3
    found = json.loads(Path(files[0]).read_bytes())
    assert found["alpha"] == approx(200 / 3800, abs=0.015)
    assert found["interval"][0] < 200 / 3800 < found["interval"][1]
    kinds = {column["kind"] for column in found["columns"]}
    assert kinds == {"label", "ID", "date", "number", "category", "text"}


def test_the_tutorials_commands_print_what_it_shows_and_find_the_truth(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    printed, shown = refreshed(text("tutorial.md")), text("tutorial.md")
    assert NUMBER.sub("#", printed) == NUMBER.sub("#", shown)
    for (found, _), (expected, digit) in zip(figures(printed), figures(shown), strict=True):
        # Another kind of processor may draw other rows.
        assert found == approx(expected, rel=0.3, abs=10 * digit)

    frauds = past_payments().query("fraud")["transaction_id"]
    found = pd.read_csv("review/positives.csv", dtype=str)["transaction_id"]
    assert found.isin(frauds).all()
    assert len(found) >= 0.9 * len(frauds)
    assert pd.read_csv("scored.csv")["score"].sum() == approx(30, abs=8)
