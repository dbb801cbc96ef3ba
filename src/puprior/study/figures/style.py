"""The look of every figure of the study."""

from math import ceil
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

COLUMN, PAGE = 3.4, 7.0
"""Widths in inches of a journal's column and page."""

PALETTE = (
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"),  # Okabe-Ito
    *("#882255", "#999933", "#332288", "#44AA99", "#AA4499", "#117733"),  # Tol
)
"""Colours that stay distinct with the common kinds of colour blindness."""
GREY = "#777777"
MARKERS = "os^DvPX"

_RC = {
    "font.size": 8,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "text.parse_math": False,
}


def new_figure(width: float, height: float) -> Figure:
    mpl.rcParams.update(_RC)  # type: ignore[arg-type]
    return Figure(figsize=(width, height), layout="constrained")


def panel_grid(
    n: int, columns: int, height: float, width: float | None = None, **sharing: Any
) -> tuple[Figure, list[Axes]]:
    """``n`` panels of this ``height``, ``columns`` to a row. Fewer make a narrower figure."""
    rows, used = ceil(n / columns), min(n, columns)
    figure = new_figure(width or max(PAGE * used / columns, PAGE / 2), height * rows + 0.6)
    grid = figure.subplots(rows, used, squeeze=False, **sharing).ravel()
    for index in range(n, len(grid)):
        grid[index].remove()
        grid[index - used].tick_params(labelbottom=True)
    return figure, list(grid[:n])


def placeholder(message: str) -> Figure:
    """What stands in for a figure that has nothing to show."""
    figure = new_figure(COLUMN, 0.6)
    figure.text(0.5, 0.5, message, ha="center", va="center")
    return figure
