"""The manual: its links lead somewhere, and its figures are the run's."""

import re
import tomllib
from importlib.metadata import version

import pandas as pd
import pytest
import yaml

import puprior
from puprior.base.network import SHIPPED, load_network
from puprior.curve.features import RECIPE, SPACE_RECIPE
from puprior.study.outputs.publish import COPIES, publish, with_tables
from tests.pages import GUIDE, PAGES, ROOT, TABLES, text

RESULTS = text("README.md").partition("## Results")[2].partition("\n## ")[0]
PROSE = " ".join(re.sub(r"(?m)^\|.*", "", RESULTS).split())
# A phrase of the README, and the page, row and column whose last figure it quotes.
HEADLINES = [
    ("truth in {} % of runs", "accuracy.md", "Clean, by a column", "Covered"),
    ("median width of {}.", "accuracy.md", "Clean, by a column", "Width"),
    ("in {} % of them", "accuracy.md", "Clean, by a column", "Covered if taken to be random"),
    ("covers in {} % of draws", "accuracy.md", "Biased by a column", "Covered"),
    ("leaves an error of {}.", "accuracy.md", "Biased by a column", "Mean error"),
    ("with {} times the reading", "accuracy.md", "95 % of the hidden papers are found", "Ratio"),
    ("`auto` is {} times", "performance.md", "`auto` on Spambase", "Times as fast"),
]


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_to_files_and_headings(name):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text(name)):
        target = PAGES[name].parent / (path or name)
        assert target.exists(), path
        if anchor and path != "api.md":  # the site's strict build checks that page's anchors
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


@pytest.mark.parametrize("name", [name for name in PAGES if "<!-- table" in text(name)])
def test_quoted_tables_are_the_reference_runs(name):
    assert with_tables(text(name), TABLES) == text(name)


def test_the_reference_tables_follow_from_the_estimates():
    runs = pd.read_csv(TABLES / "main_estimates.csv.gz")
    errors = (runs.alpha - runs.true_alpha).abs().groupby([runs.method, runs.dataset]).mean()
    table = pd.read_csv(TABLES / "table1_all_methods.csv", index_col="Method")
    for method, title in [("auto", "auto"), ("distcurve", "DistCurve"), ("tice", "TIcE")]:
        assert table.at[title, "MAE"] == pytest.approx(errors[method].mean())


def cell(markdown, row, column):
    """The one cell, in any of a page's tables, with this first cell and this heading."""
    found = []
    for table in re.findall(r"(?m)(?:^\|.*\n)+", markdown):
        header, _, *rows = (
            [c.strip() for c in line.split("|")[1:-1]] for line in table.splitlines()
        )
        found += [
            cells[header.index(column)] for cells in rows if cells[0] == row and column in header
        ]
    (value,) = found
    return value


def test_the_reference_run_cuts_nothing_from_the_protocol():
    protocol, run = (
        yaml.safe_load((ROOT / name).read_text())
        for name in ("config.yaml", "workflow/reference.yaml")
    )
    assert {*run} == {"run_name", "network", "blocks", "sweep"}
    assert {*run["sweep"]} == {"blocks"}
    training = protocol["training"]
    for size, file, schedule in [
        ("large", "distcurve.npz", training["schedule"]),
        ("small", "distcurve_small.npz", training["schedule"]),
        ("space", "distcurve_space.npz", protocol["space"]["schedule"]),
    ]:
        record = load_network(SHIPPED / file, RECIPE, SPACE_RECIPE).record
        assert record | training[size] | {"schedule": schedule} == record
        best = min(record["history"], key=lambda epoch: epoch["validation_loss"])["epoch"]
        assert record["epochs_run"] == min(best + schedule["patience"], schedule["epochs"])


def test_each_error_in_the_readmes_table_is_its_methods_cell_of_table_1():
    ours, papers = (
        (TABLES / f"table1_{t}.md").read_text("utf-8") for t in ("all_methods", "ranks")
    )
    headings = re.search(r"(?m)^\| \| (.*) \|$", RESULTS)[1].split(" | ")
    assert len(headings) > 5
    for heading in headings:
        method = heading.partition(",")[0].strip("`")
        assert cell(RESULTS, "Here", heading).strip("*") == cell(ours, method, "MAE")
        published = cell(papers, method, "Published MAE") if f"| {method} |" in papers else ""
        assert cell(RESULTS, "Published, on all 40", heading) == published
    repeats = pd.read_csv(TABLES / "main_estimates.csv.gz")["repeat"].nunique()
    assert f"on {cell(ours, 'auto', 'Sets')} of the DistCurve" in RESULTS
    assert f"with {repeats} repeats" in RESULTS


@pytest.mark.parametrize(("phrase", "page", "row", "column"), HEADLINES)
def test_each_headline_in_the_readme_is_its_cell_in_the_manual(phrase, page, row, column):
    figure = re.findall(r"[\d.]+", cell(text(page), row, column))[-1]
    assert phrase.format(figure) in PROSE


def test_the_readmes_prose_has_no_other_measured_figure():
    assert len(re.findall(r"\d+\.\d+|\d+(?= times| %)", PROSE)) == len(HEADLINES)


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


def test_the_citation_has_both_papers_and_no_second_copy_of_the_version():
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_bytes())
    assert "version" not in citation
    assert version("puprior") == puprior.__version__
    first_authors = [paper["authors"][0]["family-names"] for paper in citation["references"]]
    assert first_authors == ["Zeiberg", "Wilton"]


def test_the_workflow_extra_brings_what_snakemakes_report_needs():
    # Running the report cannot show this, since pytest installs the same package for itself.
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert any(
        line.startswith("snakemake[reports]")
        for line in project["optional-dependencies"]["workflow"]
    )


def test_the_manual_stays_short_and_names_no_target():
    def words(names):
        return sum(len(text(name).split()) for name in names)

    written = PAGES.keys() - {"catalogue.md"}
    assert words(GUIDE) <= 6000
    assert words(written) <= 14_000
    assert not [
        name for name in written if re.search(r"\| (Met|Target) \||\b[0-9a-f]{7}\b", text(name))
    ]
