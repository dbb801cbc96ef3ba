"""``puprior estimate``."""

import warnings
from dataclasses import dataclass, replace
from pathlib import Path

import click

from puprior.api.estimate import Estimate
from puprior.api.functions import estimate_prior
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
from puprior.inputs import Inputs
from puprior.prior.registry import METHODS, Reads
from puprior.prior.share import Doubt
from puprior.report.wording import count, percent, plain_answer, segment_lines, short_list


@dataclass(frozen=True)
class Question:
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
    asked: Question,
    as_json: bool,
    out: Path | None,
    model: Path | None,
) -> None:
    paths = [out / name for name in outputs.FILES] if out else []
    if model and model.resolve() in map(Path.resolve, paths):
        raise InputError(f"--out writes {model} too. Give --model another name.")
    paths += [model] if model else []
    console.check_outputs(paths, source.files)
    rows, _, estimate = read_and_estimate(source, forms, asked)
    comparison = _compare(estimate, asked) if asked.method == "all" else {}
    segments = [estimate.by(rows.column(name)) for name in asked.by]
    # Doubts about the file belong with the answer, wherever that is stored.
    own = {doubt.message: doubt for doubt in estimate.share.doubts}
    doubts = tuple(own.get(text) or Doubt("input", text) for text in console.shown_warnings())
    estimate = replace(estimate, share=replace(estimate.share, doubts=doubts))
    answer = outputs.Answer(estimate, comparison, segments, asked.fdr, asked.seed)
    if out:
        outputs.write_outputs(out, rows, answer)
    if model:
        # Imported here because scikit-learn takes most of a second.
        from puprior.classifiers.posterior import PosteriorClassifier

        classifier = PosteriorClassifier(random_state=asked.seed, n_jobs=asked.jobs)
        inputs = Inputs(estimate.data, estimate.ledger, estimate.ranked)
        classifier.fit(inputs, estimate.labeled).save(model)
    if as_json:
        click.echo(outputs.describe(answer))
    else:
        _print(answer)
    if paths:
        console.note(f"Wrote {', '.join(map(str, paths))}.")


def read_and_estimate(
    source: Source, forms: Forms, asked: Question, quiet: bool = False
) -> tuple[Loaded, Sheet | None, Estimate]:
    """``quiet`` holds back the doubts about the estimate, as an audit does, which settles them."""
    rows = load(source, forms)
    note_columns(rows.data)
    sheet = read_sheet(asked.audit, rows, forms) if asked.audit else None
    for name in asked.by:
        rows.column(name)  # a mistake in the name should not wait for the models
    inputs = rows.inputs._replace(
        ledger=rows.inputs.ledger.appended(*sheet.rounds if sheet else ())
    )
    method = "auto" if asked.method == "all" else asked.method
    with warnings.catch_warnings():
        if quiet and not sheet:
            warnings.simplefilter("ignore", EstimateWarning)
        return rows, sheet, _estimate(inputs, method, asked)


def _estimate(inputs: Inputs, method: str, asked: Question) -> Estimate:
    return estimate_prior(
        inputs, None, method, asked.level, asked.noisy, {}, asked.seed, asked.jobs
    )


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


def _compare(first: Estimate, asked: Question) -> outputs.Comparison:
    """The other methods' answers, without any audit, which would make them all the same."""
    results: dict[str, Estimate | str] = {first.method: first}
    inputs = Inputs(first.data, first.ledger.without_draws(), first.ranked)
    # Each estimate keeps its own warnings.
    with warnings.catch_warnings(action="ignore", category=EstimateWarning):
        for name in progress([name for name in METHODS if name not in results], "methods"):
            try:
                results[name] = found = _estimate(inputs, name, asked)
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
            hidden = count(result.alpha * result.n_unlabeled)
            doubts = "" if name == "auto" else " ".join(result.warnings)
            lines.append([name, percent(result.alpha), hidden, doubts])
    click.echo()
    console.print_table(lines)
