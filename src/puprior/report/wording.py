"""Numbers and answers as a reader would say them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

    from puprior.api.estimate import Estimate


def percent(share: float) -> str:
    """One decimal, or two significant digits where that would round a rare class away."""
    return f"{100 * share:.2g}%" if 1e-6 <= share < 0.01 else f"{share:.1%}"


def count(number: float) -> str:
    return f"{number:,.0f}"


def indented_table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def plain_answer(estimate: "Estimate") -> str:
    n, level, lines = estimate.n_unlabeled, f"{100 * estimate.level:g}%", []
    if estimate.interval:
        low, high = estimate.interval
        rows = f"{count(low * n)} to {count(high * n)} rows"
        lines.append([f"{level} interval", f"{percent(low)} to {percent(high)} ({rows})"])
    if (bound := estimate.upper_bound) is not None:
        lines.append([f"{level} upper bound", f"{percent(bound)} ({count(bound * n)} rows)"])
    lines.append(["Among all rows", f"{percent(estimate.pooled_prior)} are positive"])
    lines.append(["Of all positives", f"{percent(estimate.label_frequency)} are known"])
    if estimate.purity < 1:
        lines.append(["Of the known ones", f"{percent(estimate.purity)} are truly positive"])
    if estimate.n_groups:
        known, others = map(count, estimate.n_groups)
        lines.append(["Groups of rows", f"{known} known and {others} unlabeled"])
    if estimate.bias and not estimate.audit:
        lines.append(["Allowing for bias", estimate.bias.description])
    if estimate.n_checked:
        checks = (
            f"{count(estimate.n_checked)} rows, of which {count(estimate.n_found)} are positive"
        )
        lines.append(["Checked", checks])
    if estimate.audit:
        lines.append(["Before the audit", before_audit(estimate)])
    method = (
        f"an audit of {count(estimate.audit.n_checked)} rows" if estimate.audit else estimate.method
    )
    hidden = count(estimate.alpha * n)
    return (
        f"About {percent(estimate.alpha)} of the {count(n)} unlabeled rows are positive: "
        f"{hidden} hidden {'positive' if hidden == '1' else 'positives'}, "
        f"beside {count(estimate.n_labeled)} known.\n"
        + indented_table([*lines, ["Method", method]])
    )


def before_audit(estimate: "Estimate") -> str:
    audit: Any = estimate.audit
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


def short_list(estimate: "Estimate", fdr: float) -> str:
    """The short list's size, and what its promise rests on."""
    size, share = len(estimate.select(fdr)), f"{100 * fdr:g}%"
    if not size:
        return (
            f"No short list can promise at most {share} false rows. Allow more, or check some of "
            "the top rows: if they prove positive, a list becomes possible."
        )
    finds = estimate.finds(size).iloc[0]
    basis = (
        "the labels being random, and on few negatives looking just like positives. Checking the "
        "top rows would test both"
    )
    if estimate.n_checked:
        basis = "the checks so far, and on the unchecked rows being like those of a similar score"
    return (
        f"Short list: the top {count(size)} unchecked rows, with about {count(finds.finds)} "
        f"positives ({count(finds.lower)} to {count(finds.upper)}). On average at most {share} are "
        f"false. That rests on {basis}."
    )
