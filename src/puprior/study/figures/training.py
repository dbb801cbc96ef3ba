"""How DistCurve's networks learned."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.figure import Figure

from puprior.base.network import Network
from puprior.study.figures.panels import draw_lines, panel_grid, with_labels

_LOSSES = {"training_loss": "Training curves", "validation_loss": "Validation curves"}


def training_curves(networks: Mapping[str, Network]) -> Figure:
    """A panel for each network, from the record that its weights carry."""
    records = {size: network.record for size, network in networks.items()}
    history = pd.concat(pd.DataFrame(r["history"]).assign(size=size) for size, r in records.items())
    titles = {
        size: f"{size} ({'-'.join(map(str, r['hidden']))}): best {r['validation_mae']:.4f}"
        for size, r in records.items()
    }
    figure, panels = panel_grid(history, "size", titles, columns=2, height=2, sharey=True)
    for _, axes, epochs in panels:
        draw_lines(axes, epochs.melt("epoch", list(_LOSSES)), "epoch", "value", "variable", _LOSSES)
        axes.locator_params("x", integer=True)
    return with_labels(figure, "Epoch", "Mean absolute error of alpha")
