"""Box plots of the estimators' errors: the paper's Figures 2 and 4."""

from collections.abc import Mapping
from functools import partial

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from puprior.study.figures.panels import panel_grid, with_labels
from puprior.study.figures.style import GREY, colour
from puprior.study.summaries.errors import Titles, by_dataset, mean_ranks, shared

GROUP_TITLES = {"tabular": "Multi-dimensional data", "text": "Text data", "forest": "Other data"}


def error_boxes(estimates: pd.DataFrame, groups: Mapping[str, str], methods: Titles) -> Figure:
    """A panel for each group of data sets, the best mean rank on top."""
    runs = estimates.assign(group=estimates["dataset"].map(groups))
    means = {group: shared(by_dataset(rows, methods)) for group, rows in runs.groupby("group")}
    titles = {g: f"{GROUP_TITLES[g]} ({len(means[g])} sets)" for g in means if not means[g].empty}
    figure, panels = panel_grid(runs, "group", titles, 1, 0.22 * len(methods) + 0.5, sharex=True)
    for group, axes, rows in panels:
        ranks = mean_ranks(means[group])
        sns.boxplot(
            rows[rows["dataset"].isin(means[group].index) & rows["method"].isin(ranks.index)],
            x="error",
            y="method",
            order=ranks.index,
            formatter=methods.get,
            hue="method",
            hue_order=ranks.index,
            palette=list(map(colour, ranks.index)),
            saturation=1,
            width=0.65,
            linecolor="black",
            boxprops={"alpha": 0.65},
            flierprops={"marker": ".", "markersize": 3, "markeredgecolor": GREY},
            legend=False,
            ax=axes,
        )
        cells = [(f"{means[group][m].mean():.3f}", f"{rank:.2f}") for m, rank in ranks.items()]
        beside = partial(axes.text, transform=axes.get_yaxis_transform(), ha="center", va="center")
        for y, (error, rank) in enumerate([("MAE", "Mean rank"), *cells], start=-1):
            beside(1.05, y, error)
            beside(1.16, y, rank)
        axes.set_xlim(-0.01, 1)
    return with_labels(figure, "Absolute error of alpha")
