import numpy as np
import pandas as pd
import pytest

from puprior.study.figures.errors import error_boxes
from puprior.study.outputs.save import save_table
from puprior.study.summaries.collect import COLUMNS, read_estimates
from puprior.study.summaries.errors import mae_table, sweep_table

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
    assert "(1 sets)" in axes.get_title("left")
    assert [label.get_text() for label in axes.get_yticklabels()] == ["TIcE", "BBE"]


def test_text_stays_text_in_markdown_and_latex(tmp_path):
    paths = [str(tmp_path / "table.md"), str(tmp_path / "table.tex")]
    save_table(pd.DataFrame({"name": ["a|b_<c> 5%"], "value": [1 / 3]}), paths)
    assert "| a\\|b_&lt;c> 5% | 0.333 |" in (tmp_path / "table.md").read_text()
    assert r"b\_\textless{}c\textgreater{} 5\% & 0.333 \\" in (tmp_path / "table.tex").read_text()
