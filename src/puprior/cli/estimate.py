"""``puprior estimate``."""

import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import pandas as pd

from puprior.api.estimate import Estimate
from puprior.api.functions import estimate_prior
from puprior.base.errors import Doubt, EstimateWarning, InputError, NotApplicable
from puprior.base.parallel import progress
from puprior.cli import console, outputs
from puprior.cli.flags import Flags, audit_command
from puprior.data.columns.cells import quote_all
from puprior.data.columns.kinds import LeftOut
from puprior.data.encoder import DROPPED
from puprior.data.object import Data
from puprior.files.keeping import check_outputs, replacing
from puprior.files.source import Loaded, load
from puprior.inputs import Inputs
from puprior.prior.registry import METHODS, Reads
from puprior.report.answer import plain_answer, short_list
from puprior.report.wording import count, percent, segment_lines


def run_estimate(given: dict[str, Any], model: Path | None) -> None:
    flags = Flags.of(given)
    out = flags.out
    paths = [out / name for name in outputs.FILES] if out else []
    if model and model.resolve() in map(Path.resolve, paths):
        raise InputError(f"--out writes {model} too. Give --model another name.")
    paths += [model] if model else []
    check_outputs(paths, flags.source.files)
    rows, _, estimate = read_and_estimate(flags)
    comparison = _compare(estimate, flags) if flags.method == "all" else {}
    segments = [estimate.by(rows.values(name)) for name in flags.by]
    # Doubts about the file belong with the answer, wherever that is stored.
    own = {doubt.message: doubt for doubt in estimate.share.doubts}
    doubts = tuple(own.get(text) or Doubt("input", text) for text in console.shown_warnings())
    estimate = replace(estimate, share=replace(estimate.share, doubts=doubts))
    answer = outputs.Answer(estimate, comparison, segments, flags.fdr, flags.seed, audit_command)
    if out:
        outputs.write_outputs(out, rows, answer)
    if model:
        # Imported here because scikit-learn takes most of a second.
        from puprior.classifiers.posterior import PosteriorClassifier

        how = {"random_state": flags.seed, "n_jobs": flags.jobs}
        classifier = PosteriorClassifier(random_labels=flags.random_labels, **how)
        inputs = Inputs(estimate.data, estimate.ledger, estimate.ranked)
        classifier.fit(inputs, estimate.labeled)
        with replacing(model) as (scratch,):
            classifier.save(scratch)
    if flags.as_json:
        click.echo(outputs.describe(answer))
    else:
        _print(answer)
    if paths:
        console.note(f"Wrote {', '.join(map(str, paths))}.")


def read_rows(flags: Flags) -> tuple[Loaded, pd.DataFrame | None]:
    """The rows, with the sheets' answers in their ledger; and the cells, if there is one sheet."""
    rows = load(flags.source, flags.forms)
    note_columns(rows.data)
    if not flags.audit:
        return rows, None
    from puprior.files.sheet.reading import read_sheets

    frames, rounds, _ = read_sheets(flags.audit, rows, flags.forms.encoding)
    if not rounds:
        raise InputError(
            f"{flags.audit} has no outcome yet. Fill in 1 or 0 for each row of a sheet."
        )
    inputs = rows.inputs._replace(ledger=rows.inputs.ledger.with_sheets(rounds))
    return replace(rows, inputs=inputs), frames.get(flags.audit)


def read_and_estimate(
    flags: Flags, quiet: bool = False
) -> tuple[Loaded, pd.DataFrame | None, Estimate]:
    """``quiet`` holds back the doubts that an audit would settle, but not what was mended."""
    rows, sheet = read_rows(flags)
    for name in flags.by:
        rows.column(name)  # a mistake in the name should not wait for the models
    inputs, method = rows.inputs, "auto" if flags.method == "all" else flags.method
    if flags.audit or not quiet:
        return rows, sheet, _estimate(inputs, method, flags)
    with warnings.catch_warnings(action="ignore", category=EstimateWarning):
        estimate = _estimate(inputs, method, flags)
    replace(estimate.share, doubts=estimate.data.mends).warn(1)
    return rows, sheet, estimate


def _estimate(inputs: Inputs, method: str, flags: Flags) -> Estimate:
    how = flags.level, flags.noisy, None, flags.seed, flags.jobs
    return estimate_prior(inputs, None, method, *how, random_labels=flags.random_labels)


def _print(answer: outputs.Answer) -> None:
    click.echo(plain_answer(answer.estimate, answer.drawing))
    for table in answer.segments:
        click.echo()
        console.print_table(segment_lines(table, answer.estimate.level))
    if answer.fdr:
        click.echo(f"\n{short_list(answer.estimate, answer.fdr)}")
    if answer.comparison:
        _print_comparison(answer.comparison)


def note_columns(data: Data) -> None:
    """Say which columns were left out without being asked."""
    by_reason: dict[str, list[str]] = {}
    for name, kind, reason in data.treatments:
        if kind == LeftOut.kind and reason != DROPPED:
            by_reason.setdefault(reason, []).append(name)
    for reason, names in by_reason.items():
        console.note(f"Left out {quote_all(names)}: {reason}.")


def _compare(first: Estimate, flags: Flags) -> outputs.Comparison:
    """The other methods' answers, without any sheets, which would make them all the same."""
    results: dict[str, Estimate | str] = {first.method: first}
    inputs = Inputs(first.data, first.ledger.callers_own(), first.ranked)
    # Each estimate keeps its own warnings.
    with warnings.catch_warnings(action="ignore", category=EstimateWarning):
        for name in progress([name for name in METHODS if name not in results], "methods"):
            try:
                results[name] = found = _estimate(inputs, name, flags)
            except NotApplicable as reason:
                results[name] = str(reason)
            else:
                # Most methods read the same scores, which are then fitted only once.
                if found.settings.reads is not Reads.FEATURES:
                    inputs = inputs._replace(ranking=found.ranked)
    return results


def _print_comparison(comparison: outputs.Comparison) -> None:
    lines = [["Method", "Share", "Rows", ""]]
    for name, result in comparison.items():
        if isinstance(result, str):
            lines.append([name, "-", "-", f"Skipped. {result}"])
        else:
            hidden = count(result.alpha * result.totals[1])
            doubts = "" if name == "auto" else " ".join(result.warnings)
            lines.append([name, percent(result.alpha), hidden, doubts])
    click.echo()
    console.print_table(lines)
