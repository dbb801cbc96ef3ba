"""The sizes, fonts and colours that all figures of the study share."""

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from puprior.prior.registry import METHODS

COLUMN, PAGE = 3.4, 7.0
"""Widths in inches of a journal's column and page."""

PALETTE = (
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"),  # Okabe-Ito
    *("#882255", "#999933", "#332288", "#44AA99", "#AA4499", "#117733"),  # Tol
    *("#88CCEE", "#CC6677", "#DDCC77"),  # Tol
)
"""Colours that stay distinct with the common kinds of colour blindness."""
GREY = "#777777"

_RC = {
    "font.size": 8,
    "axes.titlesize": 9,
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "lines.solid_capstyle": "butt",  # the default would lengthen seaborn's error bars
    "pdf.fonttype": 42,
    "text.parse_math": False,
}
# The methods that are shown most often come first, to get the most distinct colours.
_FIRST = ("distcurve", "auto", "elkan_noto", "alphamax", "km2", "tice", "pe_dr", "bbe", "dedpul")


def new_figure(width: float, height: float) -> Figure:
    mpl.rcParams.update(_RC)  # type: ignore[arg-type]
    return Figure(figsize=(width, height), layout="constrained")


def colour(method: str) -> str:
    """The same in every figure. A variant has the colour of the method that begins its name."""
    order = list(dict.fromkeys((*_FIRST, *METHODS)))
    stem = max((name for name in order if method.startswith(name)), key=len, default=None)
    return PALETTE[order.index(stem) % len(PALETTE)] if stem else GREY
