"""Error, coverage and warnings under each kind of labeling."""

import pandas as pd

TITLES = {
    "auto": "auto",
    "auto_named": "auto, column named",
    "auto_search": "auto, search",
    "pulscar": "PULSCAR",
    "pulsnar": "PULSNAR",
    "sar_em": "SAR-EM",
}
PUBLISHED = {"synthetic": 0.034}
"""PULSNAR's mean absolute error, from its authors' spreadsheet."""
_HEADINGS = {"error": "MAE", "covered": "Coverage", "width": "Width", "warned": "Warns of bias"}


def measures(runs: pd.DataFrame) -> pd.DataFrame:
    """Each run's error, coverage, width and warning, as far as its method has them."""
    ours = runs["method"].str.startswith("auto")
    return runs[["labels", "dataset"]].assign(
        method=runs["method"].map(TITLES),
        error=(runs["alpha"] - runs["truth"]).abs(),
        covered=runs["truth"].between(runs["low"], runs["high"]).astype(float).where(ours),
        width=(runs["high"] - runs["low"]).where(ours),
        warned=runs["warned_of_bias"].astype(float).where(runs["method"] == "auto"),
    )


def bias_table(runs: pd.DataFrame) -> pd.DataFrame:
    """A row for each kind of labeling."""
    values = measures(runs)
    means = values.groupby(["labels", "method"])[[*_HEADINGS]].mean()
    table = pd.DataFrame(index=pd.Index(values["labels"].unique(), name="Labels"))
    table["Runs"] = values.groupby(["labels", "method"]).size().groupby("labels").max()
    for measure, word in _HEADINGS.items():
        wide = means[measure].unstack().dropna(axis="columns", how="all")
        for title in (title for title in TITLES.values() if title in wide):
            table[f"{word}: {title}"] = wide[title]
        if measure == "error" and table.index.isin(PUBLISHED).any():
            table["MAE: PULSNAR, published"] = pd.Series(PUBLISHED)
    return table.reset_index()
