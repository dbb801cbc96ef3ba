"""How DistCurve's networks learned."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from puprior.estimators.support.network import Network
from puprior.study.figures.colours import colour
from puprior.study.figures.style import panel_grid


def training_curves(networks: Mapping[str, Network]) -> Figure:
    """A panel for each network, from the record that its weights carry."""
    figure, grid = panel_grid(len(networks), columns=2, height=2, sharey=True)
    for axes, (size, network) in zip(grid, networks.items(), strict=True):
        history = pd.DataFrame(network.record["history"]).set_index("epoch")
        for part, look in [("training", "s--"), ("validation", "o-")]:
            losses, label = history[f"{part}_loss"], f"{part.capitalize()} curves"
            axes.plot(losses, look, ms=3, lw=1, color=colour("distcurve"), label=label)
        layers = "-".join(map(str, network.record["hidden"]))
        title = f"{size} ({layers}): best {network.record['validation_mae']:.4f}"
        axes.set(title=title, xlabel="Epoch")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    grid[0].set_ylabel("Mean absolute error of alpha")
    figure.legend(*grid[0].get_legend_handles_labels(), loc="outside upper right", ncols=2)
    return figure
