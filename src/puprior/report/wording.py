"""Numbers and tables as a reader would say them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


def percent(share: float) -> str:
    """One decimal, or two significant digits where that would round a rare class away."""
    return f"{100 * share:.2g}%" if 1e-6 <= share < 0.01 else f"{share:.1%}"


def at_least(share: float) -> str:
    """Rounded down, as a lower bound must be."""
    return f"{int(1000 * share + 1e-9) / 10:.1f}%"


def count(number: float) -> str:
    return f"{number:,.0f}"


def rows_of(interval: tuple[float, float], total: float) -> str:
    return f"{count(interval[0] * total)} to {count(interval[1] * total)}"


def indented_table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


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
            f"{percent(row.lower)} to {percent(row.upper)}",
            percent(row.alpha),
            count(row.hidden_positives),
        ]
        for name, row in zip(segment_names(shown), shown.itertuples(), strict=True)
    ]
    if others := len(table) - len(shown):
        rest = (table.sum() - shown.sum())[["n_unlabeled", "hidden_positives"]]
        lines.append([f"{count(others)} others", count(rest.iloc[0]), "", "", count(rest.iloc[1])])
    return [
        [str(table.index.name), "Unlabeled", f"{level:.0%} interval", "Estimate", "Positive"],
        *lines,
    ]
