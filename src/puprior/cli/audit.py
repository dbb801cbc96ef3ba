"""``puprior audit``."""

from typing import Any

import click

from puprior.api.estimate import Estimate
from puprior.api.plans import AuditPlan
from puprior.cli import console
from puprior.cli.estimate import read_and_estimate
from puprior.cli.flags import Flags
from puprior.files.keeping import check_outputs
from puprior.files.sheet.writing import check_unused, extended, new_lines, write_sheet
from puprior.report.wording import count, percent


def run_audit(given: dict[str, Any], size: int, width: float | None) -> None:
    flags = Flags.of(given)
    out = flags.out
    if out:
        check_unused(out)
        check_outputs([out], flags.source.files)
    rows, sheet, estimate = read_and_estimate(flags, quiet=True)
    plan = estimate.plan_audit(size, flags.seed, width=width)
    if out is None:
        _print_costs(estimate, plan)
        console.note("Pass --out to write the sheet.")
        return
    lines = new_lines(rows, plan.round)
    write_sheet(out, lines if sheet is None else extended(sheet, lines))
    _print_costs(estimate, plan)
    whole = "it" if sheet is not None or not flags.audit else "a folder with all the sheets"
    console.note(
        f"Wrote {out}, with {count(len(lines))} {'more ' * bool(flags.audit)}rows to check. From "
        f"the top down, put 1 or 0 in the column {lines.columns[0]}. Then pass {whole} to estimate "
        "with --audit."
    )


def _print_costs(estimate: Estimate, plan: AuditPlan[Estimate]) -> None:
    """The interval's width under this plan, and what narrower and wider ones would take."""
    widths = [min(plan.width * factor, 0.99) for factor in (2, 0.5) if plan.width > 1e-4]
    plans = plan, *(estimate.plan_audit(width=width) for width in widths)
    more = "Further checks" if estimate.audit else "Checks"
    click.echo(f"If the probabilities are about right, the {estimate.level:.0%} interval will be:")
    lines = [
        [count(size), percent(width), "(planned)" * (size == len(plan.rows))]
        for size, width in sorted({len(each.rows): each.width for each in plans}.items())
    ]
    console.print_table([[more, "Wide", ""], *lines])
