"""The paper's Table 1: methods ranked by error and by time."""

from collections.abc import Mapping

import pandas as pd

from puprior.prior.registry import Reads
from puprior.study.summaries.errors import Titles, by_dataset, mean_ranks, paired, shared


def timed_as_in_paper(
    estimates: pd.DataFrame, transforms: pd.DataFrame, reads: Mapping[str, Reads]
) -> pd.DataFrame:
    """Add the time of the transform to the time of each estimate.

    As in the paper, a method that reads one score is charged for the networks with 5 hidden units,
    whichever transform was selected. Those do not run on text, so text sets get no time.
    """
    spent = transforms.set_index(["dataset", "repeat"]).filter(like="seconds_")
    spent = spent.reindex(pd.MultiIndex.from_frame(estimates[["dataset", "repeat"]]))
    one = spent.reindex(columns=["seconds_net_5"]).to_numpy(float)[:, 0]
    kind = estimates["method"].map(reads)
    extra = (kind == Reads.SCORE) * one + (kind == Reads.ALL_SCORES) * spent.sum(axis=1).to_numpy()
    return estimates.assign(seconds=estimates["seconds"] + extra)


def rank_table(timed: pd.DataFrame, methods: Titles) -> pd.DataFrame:
    """A row for each method, indexed by its name, the best mean rank of error first.

    Errors and times each cover the data sets on which all of ``methods`` have one.
    """
    errors = shared(by_dataset(timed, methods))
    seconds = shared(by_dataset(timed, methods, "seconds"))
    ranks = mean_ranks(errors)
    p = {m: paired(errors[m], errors[ranks.index[0]])["p"] for m in errors}
    table = pd.DataFrame(
        {
            "Method": methods,
            "Sets": len(errors),
            "Error rank": ranks,
            "MAE": errors.mean(),
            "SE": errors.sem(),
            "p against first": p,
            "Timed sets": len(seconds),
            "Time rank": seconds.rank(axis=1).mean(),
            "CPU seconds": seconds.mean(),
        }
    )
    return table.reindex([*ranks.index, *(name for name in methods if name not in ranks)])
