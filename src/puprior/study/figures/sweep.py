"""The methods at chosen priors."""

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from puprior.prior.sample import Sample
from puprior.study.figures.panels import draw_lines, panel_grid, with_labels
from puprior.study.figures.style import GREY, colour
from puprior.study.summaries.errors import CONSTANT, CONSTANT_TITLE, Titles

_MEASURES = {
    "error": "Mean absolute error",
    "covered": "Coverage of the interval",
    "width": "Mean width of the interval",
}


def sweep_panels(estimates: pd.DataFrame, methods: Titles) -> Figure:
    """Estimate against truth for each method, beside the constant answer."""
    figure, panels = panel_grid(estimates, "method", methods, 4, 1.85, sharex=True, sharey=True)
    for method, axes, runs in panels:
        axes.plot([0, 1], [0, 1], color=GREY, lw=0.8, label="Truth")
        axes.axhline(CONSTANT, color=GREY, lw=0.8, ls=":", label=CONSTANT_TITLE)
        axes.plot(runs["true_alpha"], runs["alpha"], ".", color=colour(method), alpha=0.35, mew=0)
        sns.lineplot(runs, x="target", y="alpha", errorbar=None, color=colour(method), ax=axes)
        title = f"{methods[method]}\nMAE {runs['error'].mean():.3f}"
        axes.set(title=title, xticks=[0, 0.5, 1], aspect=1)
    return with_labels(figure, "True alpha", "Estimate")


def coverage_panels(estimates: pd.DataFrame, methods: Titles) -> Figure:
    """Error against the prior; and coverage and width, for the methods that give an interval."""
    values = estimates.melt(["method", "target"], list(_MEASURES)).dropna()
    figure, panels = panel_grid(values, "variable", _MEASURES, 3, 2.2, sharex=True)
    for measure, axes, rows in panels:
        palette = list(map(colour, methods))
        draw_lines(axes, rows, "target", "value", "method", methods, palette=palette, errorbar="se")
        axes.set(xlim=(-0.03, 1), ylim=(0, None))
        if measure == "covered":
            axes.axhline(Sample.level, color=GREY, lw=0.8, ls=":")
            axes.text(0.02, 0.04, f"Dotted: the nominal {Sample.level}", color=GREY)
            axes.set_ylim(0, 1.03)
    return with_labels(figure, "True alpha")
