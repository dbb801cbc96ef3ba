"""Distance curves: the paper's Figures 1 and 3."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from puprior.base.arrays import Floats
from puprior.curve.line import line_curve
from puprior.study.figures.panels import panel_grid, with_labels
from puprior.study.figures.style import COLUMN, GREY, colour, new_figure
from puprior.study.summaries.errors import Titles

_X, _Y = "Share of the unlabeled rows removed", "Distance to the nearest row left"


def ideal_curve(alpha: float, gap: float = 3, n: int = 20_000) -> Floats:
    """The curve of two unit Gaussians ``gap`` apart, from enough rows and runs to be smooth."""
    rng = np.random.default_rng(0)
    unlabeled = rng.normal(size=n) + gap * (np.arange(n) < alpha * n)
    curve = line_curve(rng.normal(gap, size=n), unlabeled, repeats=50)
    return curve.reshape(200, -1).mean(axis=1)


def ideal_figure() -> Figure:
    alpha, figure = 0.4, new_figure(COLUMN, 2.5)
    axes = figure.subplots()
    _draw(axes, ideal_curve(alpha), alpha)
    for x, text in (alpha / 2, "Hidden\npositives"), ((1 + alpha) / 2, "Mostly\nnegatives"):
        axes.text(x, 0.95, f"{text}\nremain", transform=axes.transAxes, ha="center", va="top")
    axes.set(xlabel=_X, ylabel=_Y)
    figure.legend(loc="outside upper right")
    return figure


def example_curves(rows: Sequence[Mapping[str, Any]], titles: Titles) -> Figure:
    """A panel for each of these rows of DistCurve's results."""
    results = pd.DataFrame(rows, columns=["dataset"])
    shown = {name: titles[name] for name in results["dataset"]}
    figure, panels = panel_grid(results, "dataset", shown, columns=2, height=1.9)
    for (name, axes, _), row in zip(panels, rows, strict=True):
        _draw(axes, np.array(row["curve"]), row["true_alpha"])
        axes.axvline(row["alpha"], color="black", ls="--", lw=1, label="Estimate")
        axes.set_title(f"{titles[name]}: true {row['true_alpha']:.3f}, estimate {row['alpha']:.3f}")
    return with_labels(figure, _X, _Y)


def _draw(axes: Axes, curve: Floats, alpha: float) -> None:
    axes.plot((np.arange(len(curve)) + 0.5) / len(curve), curve, color=colour("distcurve"))
    axes.axvline(alpha, color=GREY, label="True alpha")
    axes.set(xlim=(0, 1), ylim=(0, None))
