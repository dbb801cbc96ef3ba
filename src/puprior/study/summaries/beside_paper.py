"""Our results beside those of Zeiberg, Jain and Radivojac (2020), kept in data/published/."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import pandas as pd

from puprior.study.summaries.errors import PAIRED_COLUMNS, Titles, by_dataset, paired

TRANSFORM_TITLES = {
    "svm_linear": "Linear SVM",
    "net_1": "Networks, 1 unit",
    "net_5": "Networks, 5 units",
    "net_25": "Networks, 25 units",
    "svm_quadratic": "Quadratic SVM",
    "trees": "Trees",
}


class Published(NamedTuple):
    """``errors`` is the paper's Table 2, data sets by methods; ``summary`` has the rest."""

    errors: pd.DataFrame
    summary: pd.DataFrame

    def figures(self, measure: str, sets: str) -> pd.Series:
        """One value for each method or transform that the paper gives it for."""
        rows = self.summary[(self.summary["measure"] == measure) & (self.summary["sets"] == sets)]
        return rows.set_index("name")["value"]


def read_published(errors: str, summary: str) -> Published:
    table = pd.read_csv(errors, index_col="dataset").drop(columns=["rows", "columns"])
    return Published(table, pd.read_csv(summary))


def with_published_ranks(ranks: pd.DataFrame, published: Published) -> pd.DataFrame:
    """Table 1 with the paper's own columns, which cover its 40 sets and its six methods."""
    columns = {
        "Published error rank": published.figures("error_rank", "all"),
        "Published MAE": published.figures("mae", "all"),
        "Published time rank": published.figures("time_rank", "tabular"),
        "Published seconds": published.figures("seconds", "tabular"),
    }
    return ranks.join(pd.DataFrame(columns))


def dataset_comparison(
    estimates: pd.DataFrame, published: Published, titles: Titles, methods: Titles
) -> pd.DataFrame:
    """A row for each data set and method that both have. The standard error is over repeats."""
    errors = estimates.groupby(["dataset", "method"], sort=False)["error"]
    theirs = published.errors.stack().rename_axis(["dataset", "method"]).rename("Published")
    both = errors.agg(MAE="mean", SE="sem").join(theirs).dropna(subset=["MAE", "Published"])
    both["Difference"] = both["MAE"] - both["Published"]
    both = both.rename(index=titles, level="dataset").rename(index=methods, level="method")
    return both.rename_axis(["Data set", "Method"]).reset_index()


def method_comparison(
    estimates: pd.DataFrame, published: Published, groups: Mapping[str, str], methods: Titles
) -> pd.DataFrame:
    """Each method over all, the tabular and the text sets. Standard errors are over data sets.

    The paper gives DistCurve's other inputs only as a mean, so those rows have no paired test.
    """
    errors = by_dataset(estimates, methods)
    errors = errors[errors.index.isin(published.errors.index)]
    rows = []
    for sets in ("all", "tabular", "text"):
        chosen = errors if sets == "all" else errors[errors.index.map(groups) == sets]
        for method, whole in published.figures("mae", sets).items():
            if method not in methods or (ours := chosen[method].dropna()).empty:
                continue
            row: dict[str, Any] = {"Data": sets, "Method": methods[method], "Sets": len(ours)}
            row |= {"MAE": ours.mean(), "SE": ours.sem(), "Published, all its sets": whole}
            if method in published.errors:
                theirs = published.errors.loc[ours.index, method]
                row["Published, same sets"] = theirs.mean()
                row |= paired(ours, theirs)
            rows.append(row)
    errors_shown = ["MAE", "SE", "Published, all its sets", "Published, same sets"]
    return pd.DataFrame(rows, columns=["Data", "Method", "Sets", *errors_shown, *PAIRED_COLUMNS])


def selection_shares(
    transforms: pd.DataFrame, published: Published, groups: Mapping[str, str]
) -> pd.DataFrame:
    """How often each transform was selected. On text only the linear SVM competes."""
    chosen = transforms["transform"]
    tabular = chosen[transforms["dataset"].map(groups) != "text"]
    shares = {
        title: some.value_counts(normalize=True).reindex(list(TRANSFORM_TITLES), fill_value=0.0)
        for title, some in [("Tabular sets", tabular), ("All sets", chosen)]
    }
    theirs = published.figures("selected", "unstated")
    table = pd.DataFrame({"Transform": TRANSFORM_TITLES, **shares, "Published": theirs})
    return table.loc[list(TRANSFORM_TITLES)]
