import numpy as np
import pandas as pd
import pytest

from puprior.study.datasets import Unavailable
from puprior.study.datasets.availability import attempt
from puprior.study.datasets.store import Dataset, save_dataset
from puprior.study.figures import forest as figures
from puprior.study.forest.experiments import JOBS, run_block
from puprior.study.forest.runs import MODELS, collect, summary_table
from puprior.study.forest.task import draw_task
from tests.samples import gaussians

X, _, Y = gaussians(0.4, 0, 800, d=4, shift=np.array([0, 0, 5, 0]))
DATASET = Dataset(X, Y == 1)
SETTINGS = {
    "labeled": 100,
    "trees": 7,
    "thresholds": 1,
    "prior_factors": [0.25, 1, 3],
    "network": {"hidden": [4], "epochs": 2},
    "values": {"trees": [1, 5], "features": [1, 4, 9], "thresholds": [2]},
    "top": [1, 4],
}
TITLES = {"toy": "Toy", "lost": "Lost", "absent": "Absent"}
FIGURES = [getattr(figures, name) for name in dir(figures) if name.endswith("_figure")]
FIGURES.remove(figures.new_figure)


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forest")
    save_dataset(folder / "toy.npz", DATASET)
    with attempt("lost", folder / "lost.npz", strict=False):
        raise Unavailable("the download failed")
    rows = []
    for name in ("toy", "lost"):
        for job in JOBS:
            block = run_block(job, folder / f"{name}.npz", {0: 10, 1: 11}, SETTINGS, 1)
            rows += block.assign(dataset=name).to_dict("records")
    return collect(rows, {"absent": "no source"})


def test_a_task_copies_training_positives_and_keeps_the_test_rows_apart():
    task = draw_task(DATASET, 100, seed=1)
    assert (task.s.sum(), len(task.y), len(task.y_test)) == (100, 640, 160)
    np.testing.assert_array_equal(task.X[task.s], task.X_train[task.copied])
    assert task.y[task.copied].all()
    assert not np.isin(task.X_test[:, 0], task.X[:, 0]).any()
    assert len(set(draw_task(DATASET, 1000, seed=1).copied)) == task.y.sum() // 2


def test_official_test_rows_are_used():
    test = np.arange(len(X)) < 50
    np.testing.assert_array_equal(draw_task(DATASET._replace(test=test), 9, 0).X_test, X[test])


def test_the_comparison_averages_the_repeats_and_lists_missing_sets(runs):
    table = summary_table(runs, "comparison", TITLES)
    toy = table[table["Data set"] == "Toy"].set_index("Model")
    assert list(toy.index) == list(MODELS["comparison"].values())
    assert (toy["Runs"] == 2).all()
    a, b = runs.loc[runs["model"] == "upu_quadratic", "accuracy"]
    summary = toy.loc["uPU forest, quadratic", ["Accuracy", "Accuracy sd"]].tolist()
    assert summary == pytest.approx([(a + b) / 2, abs(a - b) / 2**0.5])
    accuracy = toy["Accuracy"]
    assert accuracy["nnPU forest, quadratic"] > 0.9 > 0.75 > accuracy["Naive forest"]
    assert accuracy["PosteriorClassifier"] > 0.9
    assert toy["Epochs"].dropna().to_dict() == {"nnPU network": 2, "uPU network": 2}
    assert table["Note"].tolist()[-2:] == [
        "Unavailable: the download failed",
        "Unavailable: no source",
    ]


def test_the_training_curves_are_the_means_of_the_networks_risks(runs):
    (axes,) = figures.training_figure(runs, TITLES).axes
    risks = runs.loc[runs["model"] == "nnpu_network", "risks"].str.split(expand=True).astype(float)
    np.testing.assert_allclose(axes.lines[1].get_xydata(), np.c_[[1, 2], risks.mean()])


def test_wrong_priors_hurt_and_the_estimate_is_of_the_whole_training_set(runs):
    table = summary_table(runs, "priors", {"toy": "Toy"})
    assert table["Prior used"].tolist() == pytest.approx([0.1, 0.4, 0.99, 0.4], abs=0.05)
    low, true, high, estimated = table["Accuracy"]
    assert min(true, estimated) > max(low, high) + 0.1


def test_more_features_than_there_are_count_once(runs):
    table = summary_table(runs, "robustness", {"toy": "Toy"})
    assert table.loc[table["Setting"] == "Features", "Value"].tolist() == [1, 4]


def test_the_comparisons_points_are_the_tables_means(runs):
    (axes,) = figures.comparison_figure(runs, TITLES).axes
    table = summary_table(runs, "comparison", {"toy": "Toy"})
    assert [label.get_text() for label in axes.get_yticklabels()] == list(table["Model"])
    points = [line.get_xdata() for line in axes.lines if len(line.get_xdata()) == len(table)]
    np.testing.assert_allclose(points, table[["Accuracy", "F1"]].T)


def test_the_top_ranked_feature_is_enough(runs):
    table = summary_table(runs, "ranking", {"toy": "Toy"}).set_index(["Ranking", "Features kept"])
    assert table.loc[("PU", 1), "Accuracy"] > 0.9


def test_a_model_that_cannot_be_fitted_keeps_its_row(tmp_path):
    save_dataset(tmp_path / "toy.npz", DATASET)
    settings = SETTINGS | {"network": {"device": "abacus"}}
    rows = run_block("networks", tmp_path / "toy.npz", {0: 0}, settings, 1)
    assert rows["status"].tolist() == ["skipped", "skipped"]
    assert rows["reason"].str.contains("abacus").all()
    assert pd.isna(rows["accuracy"]).all()


@pytest.mark.parametrize("draw", FIGURES)
def test_figures_show_what_there_is_or_say_that_there_is_nothing(runs, draw):
    assert any(axes.has_data() for axes in draw(runs, TITLES).get_axes())
    for nothing in (collect([], {"absent": "no source"}), collect([], {})):
        assert "No data set" in draw(nothing, TITLES).texts[0].get_text()
        assert summary_table(nothing, "ranking", TITLES)["Runs"].tolist() == [0] * len(nothing)
