"""Table 1, the comparison with the paper, and the two network sizes."""

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from puprior.base.network import Layer, Network
from puprior.prior.registry import METHODS, Reads
from puprior.study.datasets.catalogue import read_catalogue
from puprior.study.figures.curves import ideal_curve
from puprior.study.figures.style import colour
from puprior.study.planning.variants import PAPER_METHODS
from puprior.study.summaries import beside_paper
from puprior.study.summaries.errors import paired
from puprior.study.summaries.network_sizes import size_table
from puprior.study.summaries.ranks import rank_table, timed_as_in_paper

DATA = Path(__file__).parents[2] / "data"
PUBLISHED = beside_paper.read_published(
    DATA / "published/errors.csv", DATA / "published/summary.csv"
)
CATALOGUE = read_catalogue(DATA / "catalogue.yaml")
GROUPS = {name: entry.group for name, entry in CATALOGUE.items()}
SIX = {name: name.upper() for name in PAPER_METHODS}


def as_estimates(errors):
    """One repeat for each cell of a table of data sets by methods."""
    rows = errors.stack().rename_axis(["dataset", "method"]).rename("error").reset_index()
    return rows.assign(repeat=0, seconds=1.0)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([-1, 1]), min_size=2, max_size=8))
def test_the_paired_test_is_the_count_over_all_sign_flips(signs):
    sizes = np.arange(1, len(signs) + 1)
    differences = sizes * signs / 100
    flips = np.array(list(product([-1, 1], repeat=len(signs))))
    result = paired(pd.Series(0.5 + differences), pd.Series([0.5] * (len(signs) + 1)))
    assert result["p"] == pytest.approx(np.mean(abs(flips @ sizes) >= abs(sizes @ signs)))
    assert result["Difference"] == pytest.approx(differences.mean())
    assert result["SE of difference"] == pytest.approx(
        differences.std(ddof=1) / np.sqrt(len(signs))
    )


def test_the_published_table_has_the_catalogues_sets_and_the_published_means():
    errors = PUBLISHED.errors
    assert set(errors.index) == {name for name, entry in CATALOGUE.items() if entry.in_paper}
    for sets in ("all", "tabular", "text"):
        means = errors[(errors.index.map(GROUPS) == sets) | (sets == "all")].mean()
        assert (means - PUBLISHED.figures("mae", sets)).abs().max(skipna=True) < 0.004
    assert PUBLISHED.figures("selected", "unstated").sum() == pytest.approx(1)


def test_ranking_the_published_errors_gives_the_published_ranks():
    table = beside_paper.with_published_ranks(
        rank_table(as_estimates(PUBLISHED.errors), SIX), PUBLISHED
    )
    assert list(table.index) == ["distcurve", "alphamax", "km2", "elkan_noto", "tice", "pe_dr"]
    np.testing.assert_allclose(table["Error rank"], table["Published error rank"], atol=0.0051)
    assert list(table["p against first"].isna()) == [True] + [False] * 5


def test_a_method_without_results_stays_in_table_1_and_moves_no_rank():
    errors = pd.DataFrame({"a": [0.1, 0.3, 0.1], "b": [0.2, 0.2, np.nan]}, index=list("xyz"))
    table = rank_table(as_estimates(errors), {"gone": "Gone", "a": "A", "b": "B"})
    assert list(table["Method"]) == ["A", "B", "Gone"]
    np.testing.assert_allclose(table["Error rank"], [1.5, 1.5, np.nan])
    assert set(table["Sets"]) == {2}


def test_a_method_is_charged_for_the_transforms_that_it_reads():
    reads = {"one": Reads.SCORE, "all": Reads.ALL_SCORES, "raw": Reads.FEATURES}
    estimates = as_estimates(pd.DataFrame(0.1, index=["table", "text"], columns=list(reads)))
    transforms = pd.DataFrame(
        {
            "dataset": ["text", "table"],
            "repeat": 0,
            "seconds_net_5": [None, 10],
            "seconds_svm_linear": [7, 100],
        }
    )
    timed = timed_as_in_paper(estimates, transforms, reads)
    np.testing.assert_allclose(timed["seconds"], [11, 111, 1, np.nan, np.nan, np.nan])
    assert set(rank_table(timed, dict.fromkeys(reads, ""))["Timed sets"]) == {1}


def test_the_comparison_pairs_only_the_sets_that_both_have():
    ours = PUBLISHED.errors.loc[["pima", "wine", "bbc"], ["km2"]].add([0.01, 0.03, 0.08], axis=0)
    ours.loc["digits"] = 0.9
    estimates = as_estimates(ours.assign(distcurve_multi=0.2, auto=0.1))
    methods = {"km2": "KM2", "distcurve_multi": "Multi", "auto": "auto"}
    table = beside_paper.method_comparison(estimates, PUBLISHED, GROUPS, methods)
    table = table.set_index(["Method", "Data"])
    assert dict(table.loc["KM2", "Sets"]) == {"all": 3, "tabular": 2, "text": 1}
    np.testing.assert_allclose(table.loc["KM2", "Difference"], [0.04, 0.02, 0.08])
    assert table.at[("KM2", "tabular"), "Published, same sets"] == pytest.approx(0.1985)
    assert table.at[("Multi", "tabular"), "Published, all its sets"] == 0.061
    assert len(table) == 4

    titles = {name: entry.title for name, entry in CATALOGUE.items()}
    twice = pd.concat([estimates, estimates.assign(error=estimates["error"] + 0.02)])
    table = beside_paper.dataset_comparison(twice, PUBLISHED, titles, methods)
    assert list(table["Data set"]) == ["Pima", "Wine", "BBC"]
    np.testing.assert_allclose(table["Difference"], [0.02, 0.04, 0.09])
    np.testing.assert_allclose(table["SE"], 0.01)


def test_text_counts_only_among_all_sets_selections():
    chosen = pd.DataFrame(
        {"dataset": ["pima", "pima", "bbc", "bbc"], "transform": ["trees", *["svm_linear"] * 3]}
    )
    table = beside_paper.selection_shares(chosen, PUBLISHED, GROUPS)
    assert list(table["Tabular sets"]) == [0.5, 0, 0, 0, 0, 0.5]
    assert list(table["All sets"]) == [0.75, 0, 0, 0, 0, 0.25]
    assert table.at["net_5", "Published"] == 0.259


def test_both_networks_read_the_same_features():
    def reading(feature):
        return Network((Layer(np.eye(2)[:, [feature]], np.ones(1), np.zeros(1)),), "", {})

    rows = [
        {"method": "m", "dataset": dataset, "true_alpha": 0.2, "features": features}
        for dataset, features in [("a", [0.3, 0.7]), ("a", [0.1, 0.9]), ("b", [0.4, 0.6])]
    ]
    (row,) = size_table(rows, reading(0), reading(1), {"m": "M"}).to_dict("records")
    assert [row["Large"], row["Small"], row["Difference"]] == pytest.approx([0.15, 0.5, 0.35])


@pytest.mark.parametrize("alpha", [0.2, 0.6])
def test_the_ideal_curve_bends_at_alpha(alpha):
    curve = ideal_curve(alpha, gap=5, n=2000)
    assert np.mean(curve < 0.5) == pytest.approx(alpha, abs=0.02)


def test_no_two_methods_share_a_colour():
    assert len({colour(method) for method in METHODS}) == len(METHODS)
    assert colour("distcurve_raw_yang1") == colour("distcurve_raw")
