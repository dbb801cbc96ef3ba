"""Numbers and answers as a reader would say them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

    from puprior.pipeline import Result
    from puprior.prior.share import Audit


def percent(share: float) -> str:
    """One decimal, or two significant digits where that would round a rare class away."""
    return f"{100 * share:.2g}%" if 1e-6 <= share < 0.01 else f"{share:.1%}"


def count(number: float) -> str:
    return f"{number:,.0f}"


def indented_table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def plain_answer(result: "Result") -> str:
    share, n, lines = result.share, result.n_unlabeled, []
    level = f"{100 * share.level:g}%"
    if share.interval:
        low, high = share.interval
        rows = f"{count(low * n)} to {count(high * n)} rows"
        lines.append([f"{level} interval", f"{percent(low)} to {percent(high)} ({rows})"])
    if (bound := share.upper_bound) is not None:
        lines.append([f"{level} upper bound", f"{percent(bound)} ({count(bound * n)} rows)"])
    lines.append(["Among all rows", f"{percent(result.pooled_prior)} are positive"])
    lines.append(["Of all positives", f"{percent(result.label_frequency)} are known"])
    if share.purity < 1:
        lines.append(["Of the known ones", f"{percent(share.purity)} are truly positive"])
    if result.n_groups:
        known, others = map(count, result.n_groups)
        lines.append(["Groups of rows", f"{known} known and {others} unlabeled"])
    if share.bias and not share.audit:
        lines.append(["Allowing for bias", share.bias.description])
    if result.n_checked:
        checks = f"{count(result.n_checked)} rows, of which {count(result.n_found)} are positive"
        lines.append(["Checked", checks])
    if share.audit:
        lines.append(["Before the audit", before_audit(share.audit)])
    method = (
        f"an audit of {count(share.audit.n_checked)} rows"
        if share.audit
        else result.settings.method.name
    )
    hidden = count(share.alpha * n)
    return (
        f"About {percent(share.alpha)} of the {count(n)} unlabeled rows are positive: "
        f"{hidden} hidden {'positive' if hidden == '1' else 'positives'}, "
        f"beside {count(result.n_labeled)} known.\n" + indented_table([*lines, ["Method", method]])
    )


def before_audit(audit: "Audit") -> str:
    low, high = map(percent, audit.first_interval)
    verdict = "contradicts" if audit.contradicted else "does not contradict"
    return f"{percent(audit.first_alpha)} ({low} to {high}), which the audit {verdict}"


def segment_names(table: "pd.DataFrame") -> list[str]:
    return [
        "(missing)" if missing else str(name)
        for name, missing in zip(table.index, table.index.isna(), strict=True)
    ]


def segment_lines(table: "pd.DataFrame", level: float, most: int = 30) -> list[list[str]]:
    """A header, and a line for each segment; of very many, those with the most positives."""
    shown = table if len(table) <= most else table.nlargest(most, "hidden_positives")
    lines = [
        # A line break or an escape code in a name must not reach the terminal.
        [
            name if name.isprintable() else repr(name),
            count(row.n_unlabeled),
            count(row.hidden_positives),
            percent(row.alpha),
            f"{percent(row.lower)} to {percent(row.upper)}",
        ]
        for name, row in zip(segment_names(shown), shown.itertuples(), strict=True)
    ]
    if others := len(table) - len(shown):
        rest = (table.sum() - shown.sum())[["n_unlabeled", "hidden_positives"]]
        lines.append([f"{count(others)} others", *map(count, rest), "", ""])
    return [
        [str(table.index.name), "Unlabeled", "Positive", "Share", f"{level:.0%} interval"],
        *lines,
    ]


def short_list(result: "Result", fdr: float) -> str:
    """The short list's size, and what its promise rests on."""
    size, share = len(result.forecast.select(fdr)), f"{100 * fdr:g}%"
    if not size:
        return (
            f"No short list can promise at most {share} false rows. Allow more, or check some of "
            "the top rows: if they prove positive, a list becomes possible."
        )
    finds, low, high = (count(each) for (each,) in result.forecast.finds([size]))
    basis = (
        "the labels being random, and on few negatives looking just like positives. Checking the "
        "top rows would test both"
    )
    if result.n_checked:
        basis = "the checks so far, and on the unchecked rows being like those of a similar score"
    return (
        f"Short list: the top {count(size)} unchecked rows, with about {finds} "
        f"positives ({low} to {high}). On average at most {share} are "
        f"false. That rests on {basis}."
    )
