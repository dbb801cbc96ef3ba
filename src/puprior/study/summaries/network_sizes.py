"""DistCurve's large network against a small one, on the very same curves."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from puprior.base.network import Network
from puprior.baselines.distcurve import read_alpha
from puprior.study.summaries.errors import PAIRED_COLUMNS, Titles, paired


def size_table(
    rows: Sequence[Mapping[str, Any]], large: Network, small: Network, methods: Titles
) -> pd.DataFrame:
    """A row for each input of DistCurve, from results that hold their curve's features.

    The difference is the small network's error less the large one's, paired by data set.
    """
    networks = {"Large": large, "Small": small}
    runs = pd.DataFrame(rows, columns=["method", "dataset", "features", "true_alpha"])
    for size, network in networks.items():
        alphas = [read_alpha(network, np.array(features)) for features in runs["features"]]
        runs[size] = abs(alphas - runs["true_alpha"])
    table = []
    for method, own in runs.groupby("method", sort=False):
        errors = own.groupby("dataset")[list(networks)].mean()
        difference = paired(errors["Small"], errors["Large"]).values()
        table.append([methods[method], len(errors), len(own), *errors.mean(), *difference])
    return pd.DataFrame(table, columns=["Method", "Sets", "Splits", *networks, *PAIRED_COLUMNS])
