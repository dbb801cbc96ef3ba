"""The methods under biased labels."""

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from puprior.prior.sample import Sample
from puprior.study.bias.summary import TITLES, measures
from puprior.study.figures.panels import panel_grid, with_labels
from puprior.study.figures.style import GREY

_MEASURES = {
    "error": "Mean absolute error",
    "covered": "Coverage of the interval",
    "warned": "Runs that warn of bias",
}


def bias_figure(runs: pd.DataFrame) -> Figure:
    """A panel for each measure, with a group of bars for each kind of labeling."""
    values = measures(runs).melt(["labels", "method"], list(_MEASURES)).dropna()
    kinds, titles = values["labels"].unique(), values["method"].unique()
    colours = dict(zip(TITLES.values(), sns.color_palette("colorblind"), strict=False))
    figure, panels = panel_grid(values, "variable", _MEASURES, 3, 0.5 * len(kinds), sharey=True)
    for measure, axes, rows in panels:
        sns.barplot(
            rows,
            x="value",
            y="labels",
            order=kinds,
            hue="method",
            hue_order=[title for title in titles if (rows["method"] == title).any()],
            palette=colours,
            errorbar="se",
            err_kws={"linewidth": 0.6},
            ax=axes,
        )
        axes.set_xlim(0, None if measure == "error" else 1.02)
        if measure == "covered":
            axes.axvline(Sample.level, color=GREY, lw=0.8, ls=":")
    return with_labels(figure)
