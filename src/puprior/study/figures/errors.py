"""Box plots of the estimators' errors: the paper's Figures 2 and 4."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import same_color
from matplotlib.figure import Figure

from puprior.study.figures.colours import colour
from puprior.study.figures.style import GREY, PAGE, new_figure, placeholder
from puprior.study.summaries.errors import Titles, by_dataset, mean_ranks, shared

GROUP_TITLES = {"tabular": "Multi-dimensional data", "text": "Text data", "forest": "Other data"}


def error_boxes(estimates: pd.DataFrame, groups: Mapping[str, str], methods: Titles) -> Figure:
    """A panel for each group of data sets, the best mean rank on top."""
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
    ranks = mean_ranks(errors)[::-1]
    drawn = axes.boxplot(
        [runs.loc[runs["method"] == method, "error"].dropna() for method in ranks.index],
        tick_labels=[methods[method] for method in ranks.index],
        orientation="horizontal",
        widths=0.65,
        patch_artist=True,
        flierprops={"marker": ".", "markersize": 3, "markeredgecolor": GREY},
    )
    for box, median, method in zip(drawn["boxes"], drawn["medians"], ranks.index, strict=True):
        box.set(facecolor=(colour(method), 0.8), linewidth=0.7)
        median.set_color("white" if same_color(colour(method), "black") else "black")
    beside = axes.get_yaxis_transform()
    for x, heading, cells in [
        (1.05, "MAE", [f"{errors[method].mean():.3f}" for method in ranks.index]),
        (1.16, "Mean rank", [f"{rank:.2f}" for rank in ranks]),
    ]:
        for y, cell in enumerate([*cells, heading], start=1):
            axes.text(x, y, cell, transform=beside, ha="center", va="center")
