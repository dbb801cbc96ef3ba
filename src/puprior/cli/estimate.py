"""``puprior estimate``."""

import warnings
from dataclasses import dataclass, replace
from pathlib import Path

import click

from puprior.api.audit import audited
from puprior.api.estimate import Estimate
from puprior.api.functions import estimate_prior, estimate_with
from puprior.base.errors import EstimateWarning, InputError, NotApplicable
from puprior.base.parallel import progress
from puprior.cli import console, outputs
from puprior.data.columns.cells import quote_all
from puprior.data.columns.kinds import LeftOut
from puprior.data.encoder import DROPPED
from puprior.data.object import Data
from puprior.files.reading import Forms
from puprior.files.sheet import Sheet, read_sheet
from puprior.files.source import Loaded, Source, load
from puprior.prior.registry import METHODS
from puprior.report.wording import count, percent, plain_answer, segment_lines, short_list


@dataclass(frozen=True)
class Settings:
    """The flags that say how to estimate, and what to work out beside the share."""

    level: float
    seed: int
    jobs: int
    method: str = "auto"
    noisy: bool = False
    audit: Path | None = None
    by: tuple[str, ...] = ()
    fdr: float | None = None


def run_estimate(
    source: Source,
    forms: Forms,
    settings: Settings,
    as_json: bool,
    out: Path | None,
    model: Path | None,
) -> None:
    paths = [out / name for name in outputs.FILES] if out else []
    if model and model.resolve() in map(Path.resolve, paths):
        raise InputError(f"--out writes {model} too. Give --model another name.")
    paths += [model] if model else []
    console.check_outputs(paths, source.files)
    rows, _, estimate = read_and_estimate(source, forms, settings)
    comparison = _compare(estimate, settings.noisy) if settings.method == "all" else {}
    segments = [estimate.by(rows.column(name)) for name in settings.by]
    # Doubts about the file belong with the answer, wherever that is stored.
    estimate = replace(estimate, warnings=tuple(console.shown_warnings()))
    answer = outputs.Answer(estimate, comparison, segments, settings.fdr, settings.seed)
    if out:
        outputs.write_outputs(out, rows, answer)
    if model:
        # Imported here because scikit-learn takes most of a second.
        from puprior.classifiers.posterior import PosteriorClassifier

        classifier = PosteriorClassifier(random_state=settings.seed, n_jobs=settings.jobs)
        classifier._fit_after(estimate._fitted).save(model)
    if as_json:
        click.echo(outputs.describe(answer))
    else:
        _print(answer)
    if paths:
        console.note(f"Wrote {', '.join(map(str, paths))}.")


def read_and_estimate(
    source: Source, forms: Forms, settings: Settings, quiet: bool = False
) -> tuple[Loaded, Sheet | None, Estimate]:
    """``quiet`` holds back the doubts about the estimate, as an audit does, which settles them."""
    rows = load(source, forms)
    note_columns(rows.data)
    sheet = read_sheet(settings.audit, rows, forms) if settings.audit else None
    for name in settings.by:
        rows.column(name)  # a mistake in the name should not wait for the models
    with warnings.catch_warnings():
        if quiet or sheet:
            warnings.simplefilter("ignore", EstimateWarning)
        estimate = estimate_prior(
            rows.data,
            rows.data.labeled,
            method="auto" if settings.method == "all" else settings.method,
            level=settings.level,
            noisy=settings.noisy,
            random_state=settings.seed,
            n_jobs=settings.jobs,
        )
    return rows, sheet, audited(estimate, sheet.rounds, sheet.outcomes) if sheet else estimate


def _print(answer: outputs.Answer) -> None:
    click.echo(plain_answer(answer.estimate))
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


def _compare(first: Estimate, noisy: bool) -> outputs.Comparison:
    results: dict[str, Estimate | str] = {first.method: first}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", EstimateWarning)  # each estimate keeps its own
        for name in progress([name for name in METHODS if name not in results], "methods"):
            try:
                results[name] = estimate_with(first._fitted, name, first.level, noisy, {})
            except NotApplicable as reason:
                results[name] = str(reason)
    return results


def _print_comparison(comparison: outputs.Comparison) -> None:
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
