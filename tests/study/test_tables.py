import numpy as np
import pandas as pd
import pytest

from puprior.study.figures.beside_paper import published_panels
from puprior.study.figures.curves import example_curves
from puprior.study.figures.errors import error_boxes
from puprior.study.figures.sweep import coverage_panels, sweep_panels
from puprior.study.outputs.save import save_table
from puprior.study.summaries.collect import COLUMNS, read_estimates
from puprior.study.summaries.errors import by_dataset, mae_table, sweep_table

METHODS = {"tice": "TIcE", "bbe": "BBE"}


@pytest.fixture
def estimates(tmp_path):
    """TIcE errs by 0.1 and 0.3 on a, and fails on b; BBE errs by 0.1 on a and 0.2 on b."""
    rows = [
        ("a", 0, "tice", "ok", 0.6, None, None),
        ("a", 1, "tice", "ok", 0.2, None, None),
        ("b", 0, "tice", "failed", None, None, None),
        ("a", 0, "bbe", "ok", 0.6, 0.4, 0.7),
        ("a", 1, "bbe", "ok", 0.6, 0.55, 0.65),
        ("b", 0, "bbe", "ok", 0.3, 0.1, 0.6),
    ]
    frame = pd.DataFrame(
        rows, columns=["dataset", "repeat", "method", "status", "alpha", "lower", "upper"]
    )
    frame.assign(true_alpha=0.5, target=0.5).reindex(columns=COLUMNS).to_csv(tmp_path / "all.csv")
    return read_estimates(tmp_path / "all.csv")


def test_the_mae_table_says_what_each_average_covers(estimates):
    datasets = pd.DataFrame(
        {
            "dataset": ["a", "b", "c"],
            "status": ["ok", "ok", "unavailable"],
            "rows": [10, 20, None],
            "columns": [1, 2, None],
            "differs": ["fewer rows.", None, None],
            "reason": [None, None, "No public source."],
        }
    )
    table = mae_table(estimates, datasets, {"a": "A", "b": "B", "c": "C"}, METHODS)
    assert list(table["Data set"]) == ["A", "B", "C", "Mean of 2 sets"]
    np.testing.assert_allclose(table["TIcE"], [0.2, np.nan, np.nan, 0.2])
    np.testing.assert_allclose(table["BBE"], [0.1, 0.2, np.nan, 0.15])
    np.testing.assert_allclose(table["Always 0.2"], [0.3, 0.3, np.nan, 0.3])
    assert list(table["Note"]) == [
        "Differs from the paper's: fewer rows.",
        "TIcE failed on 1 of 1 splits.",
        "Unavailable. No public source.",
        "TIcE: 1 sets",
    ]


def test_the_sweep_table_counts_coverage_only_for_intervals(estimates):
    table = sweep_table(estimates, METHODS).query("alpha == '0.5'").set_index("Method")
    assert list(table.index) == ["TIcE", "BBE", "Always 0.2"]
    assert list(table["With a result"]) == [2, 3, 3]
    np.testing.assert_allclose(table["Bias"], [-0.1, 0, -0.3], atol=1e-12)
    np.testing.assert_allclose(table["Coverage"], [np.nan, 2 / 3, np.nan])
    assert table.at["BBE", "Width"] == pytest.approx(0.3)


def test_ranks_use_only_the_sets_that_every_method_solved(estimates):
    (axes,) = error_boxes(estimates, {"a": "tabular", "b": "tabular"}, METHODS).axes
    assert "(1 sets)" in axes.get_title()
    assert axes.yaxis_inverted()
    assert [label.get_text() for label in axes.get_yticklabels()] == ["BBE", "TIcE"]
    assert [text.get_text() for text in axes.texts[2:]] == ["0.100", "1.00", "0.200", "2.00"]
    quartiles = [box.get_path().get_extents().intervalx for box in axes.patches]
    np.testing.assert_allclose(quartiles, [[0.1, 0.1], [0.15, 0.25]])


def test_only_methods_with_an_interval_have_coverage_and_width(estimates):
    error, coverage, width = coverage_panels(estimates, METHODS).axes
    for axes, means in [(error, [0.2, 0.4 / 3]), (coverage, [2 / 3]), (width, [0.3])]:
        drawn = [y for line in axes.lines if line.get_marker() != "None" for y in line.get_ydata()]
        assert drawn == pytest.approx(means)
    assert len(coverage_panels(estimates.query("method == 'tice'"), METHODS).axes) == 1


def test_a_figure_with_nothing_to_show_says_so(estimates):
    groups, ours = {"a": "tabular", "b": "text"}, by_dataset(estimates, METHODS)
    for figure in [
        error_boxes(estimates[:0], groups, METHODS),
        error_boxes(estimates, groups, {}),
        error_boxes(estimates, {}, METHODS),
        sweep_panels(estimates[:0], METHODS),
        coverage_panels(estimates[:0], METHODS),
        published_panels(ours, ours.set_axis(["c", "d"]), groups, METHODS),
        published_panels(by_dataset(estimates, {}), ours, groups, {}),
        example_curves([], {}),
    ]:
        assert "No data set" in figure.texts[0].get_text()


def test_text_stays_text_in_markdown_and_latex(tmp_path):
    paths = [str(tmp_path / "table.md"), str(tmp_path / "table.tex")]
    save_table(pd.DataFrame({"name": ["a|b_<c> 5%"], "value": [1 / 3]}), paths)
    assert "| a\\|b_&lt;c> 5% | 0.333 |" in (tmp_path / "table.md").read_text()
    latex = " ".join((tmp_path / "table.tex").read_text().split())
    assert r"b\_\ensuremath{<}c\ensuremath{>} 5\% & 0.333 \\" in latex


def test_a_title_reaches_no_table_as_a_formula(tmp_path):
    save_table(pd.DataFrame({"=mine": ["=1+1"], "bias": [-0.5]}), [str(tmp_path / "table.csv")])
    assert (tmp_path / "table.csv").read_text() == "'=mine,bias\n'=1+1,-0.5\n"
