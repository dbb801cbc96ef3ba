"""``puprior audit``."""

from pathlib import Path

import click

from puprior.api.audit import checks_for, expected_width
from puprior.api.estimate import Estimate
from puprior.base.errors import InputError
from puprior.cli import console
from puprior.cli.estimate import Settings, read_and_estimate
from puprior.files.reading import Forms
from puprior.files.sheet import extended, new_lines
from puprior.files.source import Source
from puprior.files.writing import write_csv
from puprior.report.wording import count, percent


def run_audit(
    source: Source,
    forms: Forms,
    settings: Settings,
    size: int,
    width: float | None,
    out: Path | None,
) -> None:
    if out and out.exists():
        raise InputError(f"{out} exists, and may hold someone's checks. Write to a new file.")
    console.check_outputs([out] if out else [], source.files)
    rows, sheet, estimate = read_and_estimate(source, forms, settings, quiet=True)
    plan = estimate.plan_audit(size, settings.seed, width=width)
    if out is None:
        _print_costs(estimate, len(plan.rows))
        console.note("Pass --out to write the sheet.")
        return
    number = len(sheet.rounds) if sheet else 0
    lines = new_lines(rows, plan._round, number)
    write_csv(out, extended(sheet, lines) if sheet else lines)
    _print_costs(estimate, len(plan.rows))
    console.note(
        f"Wrote {out}, with {count(len(lines))} {'more ' * bool(sheet)}rows to check. From the top "
        f"down, put 1 or 0 in the column {lines.columns[0]}. Then pass it to estimate with --audit."
    )


def _print_costs(estimate: Estimate, size: int) -> None:
    """The interval's width at this size, and what narrower and wider ones would take."""
    planned = expected_width(estimate, size)
    sizes = sorted(
        {size, *(checks_for(estimate, min(planned * f, 0.99)) for f in (2, 0.5) if planned > 1e-4)}
    )
    more = "Further checks" if estimate.audit else "Checks"
    click.echo(f"If the probabilities are about right, the {estimate.level:.0%} interval will be:")
    lines = [
        [count(each), percent(expected_width(estimate, each)), "(planned)" * (each == size)]
        for each in sizes
    ]
    console.print_table([[more, "Wide", ""], *lines])
