"""Estimates that were computed again, beside the published ones."""

import numpy as np
import pandas as pd

TOLERANCE = 0.01
"""Between processors, estimates differ by up to half of this, unless rounding tips a choice."""


def beside_published(fresh: pd.DataFrame, published: pd.DataFrame) -> pd.DataFrame:
    """A row for each of the ``fresh`` estimates.

    One is "tipped" if the published value is among its ``nearby`` ones, the answers on slightly
    other scores. AlphaMax's elbow often is. A method may have one more that is far off, as when
    rounding selects another transform.
    """
    stored = published[["key", "repeat", "commit", "status", "alpha"]]
    both = fresh.merge(stored, on=["key", "repeat"], suffixes=("", "_stored"))
    gap = (both["alpha"] - both["alpha_stored"]).abs().astype(float)
    reached = [
        (np.abs(np.array(nearby, float) - alpha) <= TOLERANCE).any()
        for nearby, alpha in zip(both["nearby"], both["alpha_stored"], strict=True)
    ]
    tipped = (gap > TOLERANCE) & np.array(reached)
    far = (gap > TOLERANCE) & ~tipped
    is_alone = far.groupby(both["method"]).transform("sum") == 1
    verdicts = (
        pd.Series("agrees", both.index).mask(far, "DIFFERS").mask(far & is_alone, "differs alone")
    )
    verdicts = verdicts.mask(tipped, "tipped").mask(
        both["status"] != both["status_stored"], "DIFFERS"
    )
    columns = {"Method": "method", "Data set": "dataset", "Repeat": "repeat"}
    columns |= {"Made at": "commit_stored", "Published": "alpha_stored", "Now": "alpha"}
    table = pd.DataFrame({title: both[name] for title, name in columns.items()})
    table = table.assign(Difference=gap, Verdict=verdicts)
    return table.sort_values("Method", kind="stable")
