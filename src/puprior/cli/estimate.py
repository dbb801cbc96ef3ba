"""``puprior estimate``."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from puprior.base.errors import EstimateWarning, NotApplicable
from puprior.base.parallel import progress
from puprior.cli import console, outputs
from puprior.estimators.api import estimate_prior_from_scores, method_runner
from puprior.estimators.registry import METHODS
from puprior.estimators.types import Estimate
from puprior.report.wording import count, percent
from puprior.tables.cells import quote_all
from puprior.tables.columns import LeftOut
from puprior.tables.encoding import DROPPED
from puprior.tables.inputs import Forms, Rows, Source, load


def run_estimate(
    source: Source, forms: Forms, *, method: str, seed: int, as_json: bool, out: Path | None
) -> None:
    paths = [out / name for name in outputs.FILES] if out else []
    console.check_outputs(paths, source.files)
    rows = load(source, forms)
    note_columns(rows)
    run = runner(rows, seed)
    estimate = run("auto" if method == "all" else method)
    comparison = _compare(run, estimate) if method == "all" else {}
    # Doubts about the file belong with the answer, wherever that is stored.
    estimate = replace(estimate, warnings=tuple(console.shown_warnings()))
    if as_json:
        click.echo(outputs.describe(rows, estimate, comparison, seed))
    else:
        _print_answer(estimate)
        _print_comparison(comparison)
    if out:
        outputs.write_outputs(out, rows, estimate, comparison, seed)
        console.note(f"Wrote {', '.join(map(str, paths))}.")


def runner(rows: Rows, seed: int) -> Callable[[str], Estimate]:
    """The estimate for these rows, as a function of the method's name."""
    if rows.source.score:
        return partial(estimate_prior_from_scores, rows.X, rows.labeled, random_state=seed)
    return method_runner(rows.X, rows.labeled, rows.names, random_state=seed)


def note_columns(rows: Rows) -> None:
    """Say which columns were left out without being asked."""
    by_reason: dict[str, list[str]] = {}
    for name, kind, reason in rows.treatments:
        if kind == LeftOut.kind and reason != DROPPED:
            by_reason.setdefault(reason, []).append(name)
    for reason, names in by_reason.items():
        console.note(f"Left out {quote_all(names)}: {reason}.")


def _compare(run: Callable[[str], Estimate], first: Estimate) -> outputs.Comparison:
    results: dict[str, Estimate | str] = {first.method: first}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", EstimateWarning)  # each estimate keeps its own
        for name in progress([name for name in METHODS if name not in results], "methods"):
            try:
                results[name] = run(name)
            except NotApplicable as reason:
                results[name] = str(reason)
    return results


def _print_answer(estimate: Estimate) -> None:
    n = estimate.n_unlabeled
    hidden = count(estimate.alpha * n)
    noun = "positive" if hidden == "1" else "positives"
    level = f"{estimate.level:.0%}"
    click.echo(
        f"About {percent(estimate.alpha)} of the {count(n)} unlabeled rows are positive: "
        f"{hidden} hidden {noun}, beside {count(estimate.n_labeled)} known."
    )
    lines = []
    if estimate.interval:
        low, high = estimate.interval
        rows = f"{count(low * n)} to {count(high * n)} rows"
        lines.append([f"{level} interval", f"{percent(low)} to {percent(high)} ({rows})"])
    if (bound := estimate.upper_bound) is not None:
        lines.append([f"{level} upper bound", f"{percent(bound)} ({count(bound * n)} rows)"])
    lines.append(["Among all rows", f"{percent(estimate.pooled_prior)} are positive"])
    lines.append(["Of all positives", f"{percent(estimate.label_frequency)} are known"])
    console.print_table([*lines, ["Method", estimate.method]])


def _print_comparison(comparison: outputs.Comparison) -> None:
    if not comparison:
        return
    lines = [["Method", "Share", "Rows", ""]]
    for name, result in comparison.items():
        if isinstance(result, str):
            lines.append([name, "-", "-", f"Skipped. {result}"])
        else:
            hidden = count(result.alpha * result.n_unlabeled)
            doubts = "" if name == "auto" else " ".join(result.warnings)
            lines.append([name, percent(result.alpha), hidden, doubts])
    click.echo()
    console.print_table(lines)
