"""``puprior fit``."""

from pathlib import Path
from typing import Any

import click

from puprior.base.checks import check_choice
from puprior.classifiers.loading import KINDS
from puprior.cli import console
from puprior.cli.estimate import read_rows
from puprior.cli.flags import Flags
from puprior.files.keeping import check_outputs, replacing
from puprior.report.wording import count, percent


def run_fit(given: dict[str, Any], path: Path, kind: str) -> None:
    flags = Flags.of(given)
    family = KINDS[check_choice(kind, "--kind", ("posterior", "forest"))]
    check_outputs([path], flags.source.files)
    inputs = read_rows(flags)[0].inputs
    data = inputs.data
    model = family(prior=flags.prior or "auto", random_state=flags.seed, n_jobs=flags.jobs)
    model.set_params(random_labels=flags.random_labels).fit(inputs, data.labeled)
    with replacing(path) as (scratch,):
        model.save(scratch)
    low, high = map(percent, model.prior_interval_)
    doubt = "" if low == high else f" (90% interval: {low} to {high})"
    click.echo(
        f"Fitted to {count(data.labeled.sum())} known positives and {count((~data.labeled).sum())} "
        f"unlabeled rows, of which {percent(model.prior_)} are taken to be positive{doubt}."
    )
    console.note(f"Wrote {path}.")
