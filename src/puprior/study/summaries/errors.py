"""Tables of errors. Each says which splits and data sets its averages cover."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.stats import wilcoxon

Titles = Mapping[str, str]

CONSTANT = 0.2
"""The answer of the baseline that ignores the data. Set by hand."""
CONSTANT_TITLE = f"Always {CONSTANT}"
PAIRED_COLUMNS = ("Difference", "SE of difference", "p")


def by_dataset(estimates: pd.DataFrame, methods: Titles, value: str = "error") -> pd.DataFrame:
    """The mean of ``value`` over the splits that gave a result: data sets by methods."""
    means = estimates.groupby(["dataset", "method"], sort=False)[value].mean().unstack()
    return means.reindex(index=estimates["dataset"].unique(), columns=list(methods))


def shared(table: pd.DataFrame) -> pd.DataFrame:
    """Drop methods with no result at all, and then the data sets that any other method lacks."""
    return table.dropna(axis=1, how="all").dropna()


def mean_ranks(errors: pd.DataFrame) -> pd.Series:
    """Each method's mean rank over the data sets, best first; the lower error breaks a tie."""
    ranks = errors.rank(axis=1).mean()
    return ranks[errors.mean().sort_values().index].sort_values(kind="stable")


def paired(first: pd.Series, second: pd.Series) -> dict[str, float]:
    """Compare ``first - second`` where both have a value, as the cells of ``PAIRED_COLUMNS``.

    p is that of Wilcoxon's two-sided signed-rank test, and NaN without any difference.
    """
    differences = (first - second).dropna()
    p = wilcoxon(differences).pvalue if differences.any() else np.nan
    return dict(zip(PAIRED_COLUMNS, [differences.mean(), differences.sem(), p], strict=True))


def mae_table(
    estimates: pd.DataFrame, datasets: pd.DataFrame, titles: Titles, methods: Titles
) -> pd.DataFrame:
    """The paper's Table 2: a row for each data set in ``titles``, available or not."""
    facts = datasets.set_index("dataset").reindex(list(titles))
    errors = by_dataset(estimates, methods).reindex(facts.index).rename(columns=methods)
    alpha = estimates.groupby("dataset")["true_alpha"].mean().reindex(facts.index).astype(float)
    errors[CONSTANT_TITLE] = (alpha - CONSTANT).abs()
    sizes = facts[["rows", "columns"]].astype("Int64").set_axis(["n", "d"], axis=1)
    table = pd.Series(titles).to_frame("Data set").join(sizes).assign(alpha=alpha).join(errors)
    table["Note"] = [
        _note(row, estimates[estimates["dataset"] == name], methods)
        for name, row in facts.iterrows()
    ]
    covered = int(alpha.notna().sum())
    partial = [f"{title}: {n} sets" for title, n in errors.count().items() if n < covered]
    mean = {"Data set": f"Mean of {covered} sets", **errors.mean(), "Note": "; ".join(partial)}
    return pd.concat([table, pd.DataFrame([mean])], ignore_index=True)


def _note(facts: pd.Series, runs: pd.DataFrame, methods: Titles) -> str:
    if facts["status"] == "unavailable":
        return f"Unavailable. {facts['reason']}"
    notes = [f"Differs from the paper's: {facts['differs']}"] if pd.notna(facts["differs"]) else []
    for (method, status), n in runs.groupby(["method", "status"], sort=False).size().items():
        if status != "ok":
            notes.append(f"{methods[method]} {status} on {n} of {runs['repeat'].nunique()} splits.")
    return " ".join(notes)


def sweep_table(estimates: pd.DataFrame, methods: Titles) -> pd.DataFrame:
    """Error, bias and interval coverage for each method at each prior asked for, and over all."""
    constant = estimates.drop_duplicates(["dataset", "repeat", "target"])[["target", "true_alpha"]]
    constant = constant.assign(method=CONSTANT_TITLE, alpha=CONSTANT)
    runs = pd.concat([estimates.assign(method=estimates["method"].map(methods)), constant])
    runs = runs.assign(bias=runs["alpha"] - runs["true_alpha"], target=runs["target"].astype(str))
    runs = pd.concat([runs, runs.assign(target="all")])
    table = runs.groupby(["method", "target"]).agg(
        **{
            "Splits": ("true_alpha", "size"),
            "With a result": ("alpha", "count"),
            "MAE": ("bias", lambda bias: bias.abs().mean()),
            "Bias": ("bias", "mean"),
            "Coverage": ("covered", "mean"),
            "Width": ("width", "mean"),
        }
    )
    table = table.reindex([*methods.values(), CONSTANT_TITLE], level="method")
    return table.rename_axis(["Method", "alpha"]).reset_index()
