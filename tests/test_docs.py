"""The manual: its Python examples run, its links lead somewhere, and its figures are the run's."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

import puprior
from puprior.estimators.registry import Method, Reads
from puprior.estimators.types import Sample
from puprior.study.outputs.publish import COPIES, publish, with_tables

ROOT = Path(__file__).parents[1]
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
TABLES = ROOT / "results/reference"


def text(name):
    return PAGES[name].read_text("utf-8")


def examples(name):
    return re.findall(r"(?ms)^```python\n(.*?)^```", text(name))


@pytest.fixture(scope="module")
def reader():
    """What a page takes its reader to have at hand."""
    rng = np.random.default_rng(0)
    order = rng.permutation(400)
    X, s = rng.normal(size=(400, 3)) + 3 * (order < 190)[:, None], order < 100
    est = puprior.estimate_prior(X, s)
    data = {"X": X, "s": s, "X_new": X[::9], "est": est, "scores": est.scores}
    return {"np": np, "puprior": puprior, **data}


@pytest.mark.parametrize("name", [n for n in PAGES if examples(n) and n != "architecture.md"])
def test_the_python_examples_run(name, reader, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "results").symlink_to(ROOT / "results")
    names = dict(reader)
    for code in examples(name):
        exec(compile(code, name, "exec"), names)
    assert 0.15 < names["est"].alpha < 0.45


def test_the_example_of_a_new_method_estimates():
    module, line = examples("architecture.md")
    names = {"Method": Method, "Reads": Reads}
    exec(module, names)
    assert eval(f"{{{line}}}", names)["mean_ratio"].function == "estimate"
    sample = Sample(np.array([1.0, 1, 1, 0, 0, 0]), np.arange(6) < 2, 0, 1)
    assert names["estimate"](sample).alpha == 0.25


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_to_files_and_headings(name):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text(name)):
        target = PAGES[name].parent / (path or name)
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


@pytest.mark.parametrize("name", [name for name in PAGES if "<!-- table" in text(name)])
def test_quoted_tables_are_the_reference_runs(name):
    assert with_tables(text(name), TABLES) == text(name)


def test_the_reference_tables_follow_from_the_estimates():
    runs = pd.read_csv(TABLES / "main_estimates.csv")
    errors = (runs.alpha - runs.true_alpha).abs().groupby([runs.method, runs.dataset]).mean()
    table = pd.read_csv(TABLES / "table1_all_methods.csv", index_col="Method")
    for method, title in [("auto", "auto"), ("distcurve", "DistCurve"), ("tice", "TIcE")]:
        assert table.at[title, "MAE"] == pytest.approx(errors[method].mean())


def test_the_readmes_results_are_in_the_reference_run_or_the_benchmarks():
    measured = text("performance.md") + "".join(t.read_text("utf-8") for t in TABLES.glob("*.md"))
    section = text("README.md").partition("## Results")[2].partition("\n## ")[0]
    figures = re.findall(r"\d+\.\d+|\d+(?= times)", section)
    assert len(figures) > 5
    assert set(figures) <= set(re.findall(r"\d+\.?\d*", measured))


def test_publishing_copies_the_run_and_replaces_only_the_marked_tables(tmp_path):
    with pytest.raises(SystemExit, match="make reference"):
        publish(tmp_path)
    for folder in [*COPIES, "docs"]:
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "results/paper/tables/reference/costs.md").write_text("| new \\1 |\n")
    (tmp_path / "figures/paper/reference/a.png").write_bytes(b"\x89")
    (tmp_path / "docs/page.md").write_text("<!-- table costs -->\n| old |\n| er |\n\n| own |\n")
    publish(tmp_path)
    assert (
        tmp_path / "docs/page.md"
    ).read_text() == "<!-- table costs -->\n| new \\1 |\n\n| own |\n"
    assert (tmp_path / "figures/reference/a.png").read_bytes() == b"\x89"


def test_the_citation_has_this_version_and_both_papers():
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_bytes())
    assert citation["version"] == puprior.__version__
    first_authors = [paper["authors"][0]["family-names"] for paper in citation["references"]]
    assert first_authors == ["Zeiberg", "Wilton"]
