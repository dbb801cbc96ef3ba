"""Estimates that were computed again, beside the published ones."""

import pandas as pd

TOLERANCE = 0.01


def beside_published(fresh: pd.DataFrame, published: pd.DataFrame) -> pd.DataFrame:
    """A row for each of the ``fresh`` estimates."""
    stored = published[["key", "repeat", "commit", "status", "alpha"]]
    both = fresh.merge(stored, on=["key", "repeat"], suffixes=("", "_stored"))
    gap = (both["alpha"] - both["alpha_stored"]).abs().astype(float)
    differs = (gap > TOLERANCE) | (both["status"] != both["status_stored"])
    columns = {"Method": "method", "Data set": "dataset", "Repeat": "repeat"}
    columns |= {"Made at": "commit_stored", "Published": "alpha_stored", "Now": "alpha"}
    table = pd.DataFrame({title: both[name] for title, name in columns.items()})
    table = table.assign(Difference=gap, Verdict=differs.map({True: "DIFFERS", False: "agrees"}))
    return table.sort_values("Method", kind="stable")
