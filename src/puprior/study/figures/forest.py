"""Figures of the forest experiments, each from the runs and the titles of the sets to show.

Points are means over the repeats, and error bars are standard deviations.
"""

import math
from itertools import pairwise

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from puprior.study.figures.panels import draw_lines, panel_grid, placeholder, with_labels
from puprior.study.figures.style import GREY, PAGE, PALETTE, new_figure
from puprior.study.forest.runs import ARRAYS, MODELS
from puprior.study.summaries.errors import Titles

_MIN_TICK_RATIO = 1.4  # set by hand: closer labels on a logarithmic axis would overlap
_SETTINGS = {
    "trees": "Trees",
    "features": "Features tried per node",
    "thresholds": "Thresholds per feature",
}


def comparison_figure(runs: pd.DataFrame, datasets: Titles) -> Figure:
    fitted = _fitted(runs, "comparison").rename(columns={"accuracy": "Accuracy", "f1": "F1"})
    scores = fitted.melt(["dataset", "model"], ["Accuracy", "F1"], value_name="score")
    figure, panels = panel_grid(scores, "dataset", datasets, 3, 2.2, sharey=True)
    for _, axes, rows in panels:
        sns.pointplot(
            rows,
            x="score",
            y="model",
            order=list(MODELS["comparison"]),
            formatter=MODELS["comparison"].get,
            hue="variable",
            errorbar="sd",
            dodge=0.3,
            markers=["o", "s"],
            linestyle="none",
            linewidth=1,
            ax=axes,
        )
        axes.set_xlim(-0.04, 1.04)
        axes.grid(axis="x", linewidth=0.3)
    return with_labels(figure, "On the test rows")


def training_figure(runs: pd.DataFrame, datasets: Titles) -> Figure:
    networks = _fitted(runs, "comparison").dropna(subset="risks")
    curves = networks.assign(risk=networks["risks"].map(str.split)).explode("risk")
    curves = curves.assign(epoch=curves.groupby(level=0).cumcount() + 1).astype({"risk": float})
    curves = curves.reset_index().replace({"model": MODELS["comparison"]})
    figure, panels = panel_grid(curves, "dataset", datasets, 3, 2)
    for _, axes, rows in panels:
        axes.axhline(0, color=GREY, linewidth=0.5)
        sns.lineplot(rows, x="epoch", y="risk", hue="model", errorbar="sd", linewidth=1, ax=axes)
    return with_labels(figure, "Epoch", "Risk on the training rows")


def priors_figure(runs: pd.DataFrame, datasets: Titles) -> Figure:
    figure, panels = panel_grid(_fitted(runs, "priors"), "dataset", datasets, 3, 2.2)
    for _, axes, rows in panels:
        given, estimated = (rows[rows["model"] == model] for model in ("given", "estimated"))
        # The true prior differs a little between repeats, so each multiple is drawn at its mean.
        prior = given.groupby("value")["prior"].transform("mean")
        axes.axvline(rows["true_prior"].mean(), color=GREY, linestyle=":", label="True prior")
        draw_lines(axes, given.assign(x=prior), "x", "accuracy", "model", {"given": "Given prior"})
        points = estimated["prior"], estimated["accuracy"]
        axes.plot(*points, "s", color=PALETTE[1], markersize=3, label="Estimated prior")
    return with_labels(figure, "Prior used", "Test accuracy")


def robustness_figure(runs: pd.DataFrame, datasets: Titles) -> Figure:
    fitted = _fitted(runs, "robustness")
    shown = {name: title for name, title in datasets.items() if name in set(fitted["dataset"])}
    figure, panels = panel_grid(fitted, "model", _SETTINGS, 3, 2, sharey=True)
    for _, axes, rows in panels:
        _accuracy_by_count(axes, rows, "dataset", shown)
    return with_labels(figure, "Value of the setting", "Test accuracy")


def ranking_figure(runs: pd.DataFrame, datasets: Titles) -> Figure:
    figure, panels = panel_grid(_fitted(runs, "ranking"), "dataset", datasets, 3, 2.2)
    for _, axes, rows in panels:
        _accuracy_by_count(axes, rows, "model", MODELS["ranking"])
    return with_labels(figure, "Top-ranked features kept", "Test accuracy of the PU forest")


def maps_figure(runs: pd.DataFrame, datasets: Titles) -> Figure:
    fitted = _fitted(runs, "importance")
    both = fitted.groupby("dataset")["model"].nunique() == 2
    names = [name for name in datasets if both.get(name)]
    if not names:
        return placeholder()
    figure = new_figure(PAGE, 2.2 * len(names))
    parts = iter(figure.subfigures(len(names), len(ARRAYS), squeeze=False).flat)
    for name in names:
        own = fitted[fitted["dataset"] == name]
        for column, kind in zip(ARRAYS, ["risk reduction", "normalised"], strict=True):
            means = {
                title: np.mean(list(own.loc[own["model"] == model, column]), axis=0)
                for model, title in MODELS["importance"].items()
            }
            part, r = next(parts), np.corrcoef(*means.values())[0, 1]
            part.suptitle(f"{datasets[name]}, {kind} (r = {r:.2f})")
            for axes, (title, mean) in zip(part.subplots(1, 2), means.items(), strict=True):
                image = axes.imshow(_square(mean), cmap="magma", vmin=0)
                axes.set(title=title, xticks=[], yticks=[])
                bar = part.colorbar(image, ax=axes, location="bottom", shrink=0.85)
                bar.ax.locator_params(nbins=3)
    return figure


def _fitted(runs: pd.DataFrame, experiment: str) -> pd.DataFrame:
    return runs[(runs["experiment"] == experiment) & (runs["status"] == "ok")]


def _accuracy_by_count(axes: Axes, runs: pd.DataFrame, by: str, titles: Titles) -> None:
    """Draw a line for each key of ``titles`` in the column ``by``, on a logarithmic x axis."""
    draw_lines(axes, runs, "value", "accuracy", by, titles)
    counts = sorted(set(runs["value"].astype(int)))
    ticks = [count for before, count in pairwise([0, *counts]) if count >= _MIN_TICK_RATIO * before]
    axes.set_xscale("log")
    axes.minorticks_off()
    axes.set_xticks(ticks, map(str, ticks))


def _square(values: np.ndarray) -> np.ndarray:
    """Fold into a square, row by row; cells beyond the last value stay blank."""
    side = math.ceil(math.sqrt(len(values)))
    return np.pad(values, (0, side**2 - len(values)), constant_values=np.nan).reshape(side, side)
