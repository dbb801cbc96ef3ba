"""Figures of the forest experiments, each from the runs and the titles of the sets to show."""

import math
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from puprior.study.figures.style import (
    COLUMN,
    GREY,
    MARKERS,
    PAGE,
    PALETTE,
    new_figure,
    panel_grid,
    placeholder,
)
from puprior.study.forest.runs import ARRAYS, MODELS, Titles, summarise

_NO_RESULT = "No data set has a result for this figure."
_PER_ROW = 3
_TICK_RATIO = 1.4  # closer labels on a logarithmic axis would collide


def comparison_figure(runs: pd.DataFrame, datasets: Titles) -> Figure:
    figure, panels = _panels(summarise(runs, "comparison"), datasets, sharey=True, margin=1.2)
    models = MODELS["comparison"]
    for axes, _, summary in panels:
        summary = summary.set_index("model").reindex(list(models))
        for i, (measure, label) in enumerate([("accuracy", "Accuracy"), ("f1", "F1")]):
            heights, sd = np.arange(len(models)) + 0.3 * (i - 0.5), summary[f"{measure}_sd"]
            axes.errorbar(summary[measure], heights, xerr=sd, ls="", label=label, **_look(i))
        axes.set_yticks(range(len(models)), list(models.values()))
        axes.set(ylim=(len(models) - 0.5, -0.5), xlim=(-0.04, 1.04), xlabel="On the test rows")
        axes.grid(axis="x", linewidth=0.3)
    return _with_legend(figure)


def priors_figure(runs: pd.DataFrame, datasets: Titles) -> Figure:
    figure, panels = _panels(summarise(runs, "priors"), datasets)
    for axes, name, summary in panels:
        own = runs[(runs["dataset"] == name) & (runs["experiment"] == "priors")]
        estimated = own[own["model"] == "estimated"]
        axes.axvline(own["true_prior"].mean(), color=GREY, linestyle=":", label="True prior")
        _line(axes, summary[summary["model"] == "given"], "prior", 0, "Given prior")
        points = estimated["prior"], estimated["accuracy"]
        axes.plot(*points, linestyle="", zorder=3, label="Estimated prior", **_look(1))
        axes.set(xlabel="Prior used", ylabel="Test accuracy")
    return _with_legend(figure)


def robustness_figure(runs: pd.DataFrame, datasets: Titles) -> Figure:
    summary = summarise(runs, "robustness").dropna(subset="accuracy")
    if summary.empty:
        return placeholder(_NO_RESULT)
    labels = {
        "trees": "Trees",
        "features": "Features tried per node",
        "thresholds": "Thresholds per feature",
    }
    figure = new_figure(PAGE, 2.5)
    grid = figure.subplots(1, len(labels), sharey=True)
    for axes, (setting, label) in zip(grid, labels.items(), strict=True):
        varied = summary[summary["model"] == setting]
        for i, (name, title) in enumerate(datasets.items()):
            if name in set(summary["dataset"]):
                _line(axes, varied[varied["dataset"] == name], "value", i, title)
        _count_axis(axes, varied["value"], label)
    grid[0].set_ylabel("Test accuracy")
    return _with_legend(figure)


def ranking_figure(runs: pd.DataFrame, datasets: Titles) -> Figure:
    figure, panels = _panels(summarise(runs, "ranking"), datasets)
    for axes, _, summary in panels:
        for i, (model, title) in enumerate(MODELS["ranking"].items()):
            _line(axes, summary[summary["model"] == model], "value", i, title)
        _count_axis(axes, summary["value"], "Top-ranked features kept")
        axes.set_ylabel("Test accuracy of the PU forest")
    return _with_legend(figure)


def maps_figure(runs: pd.DataFrame, datasets: Titles) -> Figure:
    fitted = runs[(runs["experiment"] == "importance") & (runs["status"] == "ok")]
    both = fitted.groupby("dataset")["model"].nunique() == 2
    names = [name for name in datasets if both.get(name)]
    if not names:
        return placeholder(_NO_RESULT)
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
                part.colorbar(image, ax=axes, location="bottom", shrink=0.85).ax.locator_params(
                    nbins=3
                )
    return figure


def _square(values: np.ndarray) -> np.ndarray:
    """Fold into a square, row by row; cells beyond the last value stay blank."""
    side = math.ceil(math.sqrt(len(values)))
    return np.pad(values, (0, side**2 - len(values)), constant_values=np.nan).reshape(side, side)


def _panels(
    summary: pd.DataFrame, datasets: Titles, sharey: bool = False, margin: float = 0
) -> tuple[Figure, list[tuple[Axes, str, pd.DataFrame]]]:
    """A panel for each data set with a result, and that set's rows of the summary."""
    summary = summary.dropna(subset="accuracy")
    names = [name for name in datasets if name in set(summary["dataset"])]
    if not names:
        return placeholder(_NO_RESULT), []
    width = min(PAGE, COLUMN * len(names) + margin)
    figure, grid = panel_grid(len(names), _PER_ROW, 2.2, width, sharey=sharey)
    panels = []
    for axes, name in zip(grid, names, strict=True):
        axes.set_title(datasets[name], loc="left")
        panels.append((axes, name, summary[summary["dataset"] == name]))
    return figure, panels


def _look(i: int) -> dict[str, Any]:
    colour, marker = PALETTE[i % len(PALETTE)], MARKERS[i % len(MARKERS)]
    return {"color": colour, "marker": marker, "markersize": 3, "linewidth": 1}


def _line(axes: Axes, summary: pd.DataFrame, x: str, look: int, label: str) -> None:
    axes.errorbar(
        summary[x], summary["accuracy"], summary["accuracy_sd"], label=label, **_look(look)
    )


def _count_axis(axes: Axes, values: pd.Series, label: str) -> None:
    counts = sorted(set(values.astype(int)))
    ticks = [count for before, count in pairwise([0, *counts]) if count >= _TICK_RATIO * before]
    axes.set(xscale="log", xlabel=label)
    axes.set_xticks(ticks, map(str, ticks))
    axes.xaxis.set_minor_locator(NullLocator())


def _with_legend(figure: Figure) -> Figure:
    if figure.axes:
        handles, labels = figure.axes[0].get_legend_handles_labels()
        columns = len(labels) if figure.get_figwidth() > COLUMN else 2
        figure.legend(handles, labels, loc="outside lower center", ncols=columns)
    return figure
