"""The methods at chosen priors."""

import pandas as pd
from matplotlib.figure import Figure

from puprior.estimators.types import Sample
from puprior.study.figures.colours import colour
from puprior.study.figures.style import GREY, MARKERS, PAGE, new_figure, panel_grid
from puprior.study.summaries.errors import CONSTANT, CONSTANT_TITLE, Titles


def sweep_panels(estimates: pd.DataFrame, methods: Titles) -> Figure:
    """Estimate against truth for each method, beside the constant answer."""
    figure, grid = panel_grid(len(methods), columns=4, height=1.85, sharex=True, sharey=True)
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


def coverage_panels(estimates: pd.DataFrame, methods: Titles) -> Figure:
    """Error against the prior; and coverage and width, for the methods that give an interval."""
    figure = new_figure(PAGE, 2.6)
    labels = {
        "error": "Mean absolute error",
        "covered": "Coverage of the interval",
        "width": "Mean width of the interval",
    }
    grid = figure.subplots(1, len(labels), sharex=True)
    for axes, (column, label) in zip(grid, labels.items(), strict=True):
        for i, (method, title) in enumerate(methods.items()):
            values = estimates[estimates["method"] == method].groupby("target")[column]
            means, marker = values.mean(), MARKERS[i % len(MARKERS)]
            look = {"color": colour(method), "marker": marker, "ms": 3, "lw": 1}
            axes.errorbar(means.index, means, values.sem(), label=title, **look)
        axes.set(xlabel="True alpha", ylabel=label, xlim=(-0.03, 1), ylim=(0, None))
    grid[1].axhline(Sample.level, color=GREY, lw=0.8, ls=":")
    grid[1].text(0.02, 0.04, f"Dotted: the nominal {Sample.level}", color=GREY)
    grid[1].set_ylim(0, 1.03)
    figure.legend(*grid[0].get_legend_handles_labels(), loc="outside lower center", ncols=7)
    return figure
