"""A grid with a panel for each group of a table's rows, and what the panels share."""

from math import ceil
from typing import Any

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from puprior.study.figures.style import COLUMN, PAGE, new_figure
from puprior.study.summaries.errors import Titles


def panel_grid(
    data: pd.DataFrame, by: str, titles: Titles, columns: int, height: float, **sharing: Any
) -> tuple[Figure, list[tuple[str, Axes, pd.DataFrame]]]:
    """Make a titled panel for each key of ``titles`` that occurs in the column ``by``.

    Panels are ``height`` inches high, and ``columns`` of them fill the width of a page. Returns the
    figure, which says so if it has no panel, and each panel's key, axes and rows of ``data``.
    """
    keys = [key for key in titles if (data[by] == key).any()]
    if not keys:
        return placeholder(), []
    rows, used = ceil(len(keys) / columns), min(len(keys), columns)
    figure = new_figure(max(PAGE * used / columns, PAGE * 0.6), height * rows + 0.6)
    grid = figure.subplots(rows, used, squeeze=False, **sharing).ravel()
    for index in range(len(keys), len(grid)):
        grid[index].remove()
        grid[index - used].tick_params(labelbottom=True)
    for key, axes in zip(keys, grid, strict=False):
        axes.set_title(titles[key])
    return figure, [(key, grid[i], data[data[by] == key]) for i, key in enumerate(keys)]


def draw_lines(
    axes: Axes, rows: pd.DataFrame, x: str, y: str, by: str, titles: Titles, **more: Any
) -> None:
    """Draw a line for each key of ``titles`` in the column ``by``. Seaborn gets ``more``.

    Markers show the mean of ``y`` at each ``x``, and bars its standard deviation.
    """
    lines, order = rows[by].map(titles), list(titles.values())
    kinds = {"hue": lines, "style": lines, "hue_order": order, "style_order": order}
    look = {"markers": True, "dashes": False, "linewidth": 1, "markersize": 4, "markeredgewidth": 0}
    bars = {"errorbar": "sd", "err_style": "bars", "err_kws": {"elinewidth": 1}}
    sns.lineplot(rows, x=x, y=y, ax=axes, **kinds | look | bars | more)


def with_labels(figure: Figure, x: str = "", y: str = "") -> Figure:
    """Replace the axis labels and the legend that seaborn gives each panel by shared ones."""
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
        axes.set(xlabel="", ylabel="")
        axes.legend([], []).remove()
    if entries:
        columns = int(figure.get_figwidth())  # an entry takes about an inch
        figure.legend(entries.values(), list(entries), loc="outside upper right", ncols=columns)
    if figure.axes:
        figure.supxlabel(x, size="medium")
        figure.supylabel(y, size="medium")
    return figure


def placeholder() -> Figure:
    """What stands in for a figure that has nothing to show."""
    figure = new_figure(COLUMN, 0.6)
    figure.text(0.5, 0.5, "No data set has a result for this figure.", ha="center", va="center")
    return figure
