"""Numbers and answers as a reader would say them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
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
    if estimate.bias:
        lines.append(["Allowing for bias", estimate.bias.description])
    hidden = count(estimate.alpha * n)
    return (
        f"About {percent(estimate.alpha)} of the {count(n)} unlabeled rows are positive: "
        f"{hidden} hidden {'positive' if hidden == '1' else 'positives'}, "
        f"beside {count(estimate.n_labeled)} known.\n"
        + indented_table([*lines, ["Method", estimate.method]])
    )
