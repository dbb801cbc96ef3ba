"""``puprior audit``."""

from typing import Any

import click

from puprior.api.estimate import AuditPlan, Estimate
from puprior.base.errors import InputError
from puprior.cli import console
from puprior.cli.estimate import read_and_estimate
from puprior.cli.flags import Flags
from puprior.files.sheet import extended, new_lines
from puprior.files.writing import write_csv
from puprior.report.wording import count, percent


def run_audit(given: dict[str, Any], size: int, width: float | None) -> None:
    flags = Flags.of(given)
    out = flags.out
    if out and out.exists():
        raise InputError(f"{out} exists, and may hold someone's checks. Write to a new file.")
    console.check_outputs([out] if out else [], flags.source.files)
    rows, sheet, estimate = read_and_estimate(flags, quiet=True)
    plan = estimate.plan_audit(size, flags.seed, width=width)
    if out is None:
        _print_costs(estimate, plan)
        console.note("Pass --out to write the sheet.")
        return
    assert plan.round.strata
    lines = new_lines(rows, plan.rows, plan.round.strata, len(estimate.ledger.draws))
    write_csv(out, extended(sheet, lines) if sheet else lines)
    _print_costs(estimate, plan)
    console.note(
        f"Wrote {out}, with {count(len(lines))} {'more ' * bool(sheet)}rows to check. From the top "
        f"down, put 1 or 0 in the column {lines.columns[0]}. Then pass it to estimate with --audit."
    )


def _print_costs(estimate: Estimate, plan: AuditPlan) -> None:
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
