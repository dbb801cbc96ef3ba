"""Our results against the published ones."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from puprior.study.figures.colours import colour
from puprior.study.figures.style import COLUMN, GREY, new_figure, panel_grid, placeholder
from puprior.study.summaries.errors import Titles


def published_panels(
    ours: pd.DataFrame, theirs: pd.DataFrame, groups: Titles, methods: Titles
) -> Figure:
    """A panel for each method and a point for each data set, from two tables of errors."""
    sets = ours.index.intersection(theirs.index)
    if sets.empty or not methods:
        return placeholder("No result here has a published counterpart.")
    figure, grid = panel_grid(len(methods), columns=3, height=2.2, sharex=True, sharey=True)
    for axes, (method, title) in zip(grid, methods.items(), strict=True):
        axes.plot([0, 1], [0, 1], color=GREY, lw=0.8)
        for group, marker, fill in [("tabular", "o", colour(method)), ("text", "^", "none")]:
            names = sets[sets.map(groups) == group]
            points = theirs.loc[names, method], ours.loc[names, method]
            axes.plot(*points, marker, ms=3.5, mew=0.8, color=colour(method), mfc=fill)
        axes.set(title=title, xticks=[0, 0.5, 1], yticks=[0, 0.5, 1], aspect=1)
    for label, marker, fill in [("Tabular", "o", GREY), ("Text", "^", "none")]:
        grid[0].plot([], [], marker, ms=3.5, color=GREY, mfc=fill, label=label)
    figure.legend(loc="outside upper right", ncols=2)
    figure.supxlabel("Published mean absolute error", size="medium")
    figure.supylabel("Mean absolute error here", size="medium")
    return figure


def selection_bars(shares: pd.DataFrame) -> Figure:
    """From the table of ``selection_shares``."""
    figure = new_figure(COLUMN, 3.9)
    axes = figure.subplots()
    looks: dict[str, dict[str, Any]] = {
        "Tabular sets": {"color": "#333333"},
        "All sets": {"color": "#AAAAAA"},
        "Published": {"color": "white", "hatch": "////"},
    }
    for i, (column, look) in enumerate(looks.items()):
        places, percent = np.arange(len(shares)) + 0.28 * (i - 1), 100 * shares[column]
        bars = axes.barh(places, percent, 0.28, label=column, edgecolor="black", lw=0.4, **look)
        axes.bar_label(bars, fmt="{:.0f}", padding=2, fontsize=7)
    axes.set_yticks(range(len(shares)), shares["Transform"])
    axes.set(xlabel="Splits on which it was selected, %", ylim=(len(shares) - 0.5, -0.5))
    axes.margins(x=0.1)
    figure.legend(loc="outside upper right", ncols=3, handlelength=1.2, columnspacing=1)
    return figure
