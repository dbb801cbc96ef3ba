"""Two sets of errors on the same data sets: how far apart they are, and how surely."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import wilcoxon

PAIRED_COLUMNS = ("Difference", "SE of difference", "p")


class Paired(NamedTuple):
    """The mean difference, its standard error, and p of Wilcoxon's two-sided signed-rank test."""

    difference: float
    standard_error: float
    p: float


def paired(first: pd.Series, second: pd.Series) -> Paired:
    """Compare ``first - second`` where both have a value. Without any difference, p is NaN."""
    differences = (first - second).dropna()
    p = wilcoxon(differences).pvalue if differences.any() else np.nan
    return Paired(differences.mean(), differences.sem(), float(p))
