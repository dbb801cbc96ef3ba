"""Our results against those of the DistCurve paper."""

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from puprior.study.figures.panels import panel_grid, with_labels
from puprior.study.figures.style import COLUMN, GREY, new_figure
from puprior.study.summaries.errors import Titles


def published_panels(
    ours: pd.DataFrame, theirs: pd.DataFrame, groups: Titles, methods: Titles
) -> Figure:
    """A panel for each method and a point for each data set, from two tables of errors."""
    both = pd.concat({"ours": ours.stack(), "theirs": theirs.stack()}, axis=1).dropna()
    both = both.rename_axis(["dataset", "method"]).reset_index()
    both["group"] = [groups[name].capitalize() for name in both["dataset"]]
    order = ["Tabular", "Text"]
    by_group = {"hue": "group", "style": "group", "hue_order": order, "style_order": order}
    figure, panels = panel_grid(both, "method", methods, 3, 2.2, sharex=True, sharey=True)
    for _, axes, rows in panels:
        axes.plot([0, 1], [0, 1], color=GREY, lw=0.8)
        sns.scatterplot(rows, x="theirs", y="ours", markers=["o", "^"], s=18, ax=axes, **by_group)
        axes.set(xticks=[0, 0.5, 1], yticks=[0, 0.5, 1], aspect=1)
    return with_labels(figure, "Published mean absolute error", "Mean absolute error here")


def selection_bars(shares: pd.DataFrame) -> Figure:
    """How often each transform was selected, from the table of ``selection_shares``."""
    figure = new_figure(COLUMN, 3.9)
    axes = figure.subplots()
    sns.barplot(shares.melt("Transform"), x="value", y="Transform", hue="variable", ax=axes)
    for bars in axes.containers:
        axes.bar_label(bars, fmt="{:.0%}", padding=2, fontsize=7)  # type: ignore[arg-type]
    axes.margins(x=0.12)
    return with_labels(figure, "Share of the splits on which it was selected")
