"""Figures of the estimators' errors and of distance curves."""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from puprior.estimators.registry import METHODS
from puprior.study.style import GREY, PAGE, PALETTE, new_figure, placeholder
from puprior.study.tables import CONSTANT, CONSTANT_TITLE, Titles, by_dataset, shared

GROUP_TITLES = {"tabular": "Multi-dimensional data", "text": "Text data", "forest": "Other data"}

# The methods that are shown most get the most distinct colours.
_BY_COLOUR = (
    "distcurve",
    "auto",
    "elkan_noto",
    "alphamax",
    "km2",
    "tice",
    "pe_dr",
    "bbe",
    "dedpul",
)


def colour(method: str) -> str:
    """One colour for each method in every figure; a variant has the colour of its name's stem."""
    order = list(dict.fromkeys((*_BY_COLOUR, *METHODS)))
    stem = max((name for name in order if method.startswith(name)), key=len, default=None)
    return PALETTE[order.index(stem) % len(PALETTE)] if stem else GREY


def error_boxes(estimates: pd.DataFrame, groups: Mapping[str, str], methods: Titles) -> Figure:
    """The paper's Figure 2: a panel for each group of data sets, the best mean rank on top."""
    panels = {}
    for group, runs in estimates.groupby(estimates["dataset"].map(groups)):
        if not (errors := shared(by_dataset(runs, methods))).empty:
            panels[group] = runs[runs["dataset"].isin(errors.index)], errors
    if not panels:
        return placeholder("No data set has a result from every method.")
    heights = [errors.shape[1] + 1 for _, errors in panels.values()]
    figure = new_figure(PAGE, 0.22 * sum(heights) + 0.5 * len(panels) + 0.2)
    grid = figure.subplots(len(panels), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    for axes, (group, (runs, errors)) in zip(grid, panels.items(), strict=True):
        _boxes(axes, runs, errors, methods)
        axes.set_title(f"{GROUP_TITLES[group]} ({len(errors)} sets)", loc="left")
    grid[-1].set(xlabel="Absolute error of alpha", xlim=(-0.01, 1))
    return figure


def _boxes(axes: Axes, runs: pd.DataFrame, errors: pd.DataFrame, methods: Titles) -> None:
    ranks = errors.rank(axis=1).mean().sort_values(ascending=False)
    drawn = axes.boxplot(
        [runs.loc[runs["method"] == method, "error"].dropna() for method in ranks.index],
        tick_labels=[methods[method] for method in ranks.index],
        orientation="horizontal",
        widths=0.65,
        patch_artist=True,
        medianprops={"color": "black"},
        flierprops={"marker": ".", "markersize": 3, "markeredgecolor": GREY},
    )
    for box, method in zip(drawn["boxes"], ranks.index, strict=True):
        box.set(facecolor=(colour(method), 0.65), linewidth=0.7)
    beside = axes.get_yaxis_transform()
    for x, heading, cells in [
        (1.05, "MAE", [f"{errors[method].mean():.3f}" for method in ranks.index]),
        (1.16, "Mean rank", [f"{rank:.2f}" for rank in ranks]),
    ]:
        for y, cell in enumerate([*cells, heading], start=1):
            axes.text(x, y, cell, transform=beside, ha="center", va="center")


def example_curves(rows: Sequence[Mapping[str, Any]], titles: Titles) -> Figure:
    """The paper's Figure 3, from rows of DistCurve's results."""
    if not rows:
        return placeholder("No data set has a distance curve.")
    figure, grid = _panels(len(rows), columns=2, height=1.9)
    for axes, row in zip(grid, rows, strict=True):
        curve = row["curve"]
        axes.plot((np.arange(len(curve)) + 0.5) / len(curve), curve, color=colour("distcurve"))
        axes.axvline(row["true_alpha"], color=PALETTE[1], label="True alpha")
        axes.axvline(row["alpha"], color="black", ls="--", label="Estimate")
        values = f"true {row['true_alpha']:.3f}, estimate {row['alpha']:.3f}"
        axes.set(title=f"{titles[row['dataset']]}: {values}", xlim=(0, 1), ylim=(0, None))
    figure.legend(*grid[0].get_legend_handles_labels(), loc="outside upper right", ncols=2)
    figure.supxlabel("Share of the unlabeled rows removed", size="medium")
    figure.supylabel("Distance to the nearest remaining row", size="medium")
    return figure


def sweep_panels(estimates: pd.DataFrame, methods: Titles) -> Figure:
    """Estimate against truth for each method, beside the constant answer."""
    figure, grid = _panels(len(methods), columns=4, height=1.85, sharex=True, sharey=True)
    for axes, (method, title) in zip(grid, methods.items(), strict=True):
        runs = estimates[estimates["method"] == method]
        means = runs.groupby("target")[["true_alpha", "alpha"]].mean()
        axes.plot([0, 1], [0, 1], color=GREY, lw=0.8, label="Truth")
        axes.axhline(CONSTANT, color=GREY, lw=0.8, ls=":", label=CONSTANT_TITLE)
        axes.plot(runs["true_alpha"], runs["alpha"], ".", color=colour(method), alpha=0.35, mew=0)
        axes.plot(means["true_alpha"], means["alpha"], color=colour(method))
        axes.set(title=f"{title}\nMAE {runs['error'].mean():.3f}", xticks=[0, 0.5, 1], aspect=1)
    figure.legend(*grid[0].get_legend_handles_labels(), loc="outside upper right", ncols=2)
    figure.supxlabel("True alpha", size="medium")
    figure.supylabel("Estimate", size="medium")
    return figure


def _panels(n: int, columns: int, height: float, **sharing: Any) -> tuple[Figure, list[Axes]]:
    rows, used = ceil(n / columns), min(n, columns)
    figure = new_figure(max(PAGE * used / columns, PAGE / 2), height * rows + 0.6)
    grid = figure.subplots(rows, used, squeeze=False, **sharing).ravel()
    for index in range(n, len(grid)):
        grid[index].remove()
        grid[index - used].tick_params(labelbottom=True)
    return figure, list(grid[:n])
