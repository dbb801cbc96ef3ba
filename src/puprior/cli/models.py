"""``puprior fit`` and ``puprior predict``."""

from pathlib import Path

import click
import numpy as np

from puprior.classifiers.base import check_choice
from puprior.classifiers.loading import KINDS
from puprior.classifiers.loading import load as load_model
from puprior.cli import console
from puprior.cli.estimate import note_columns
from puprior.cli.outputs import rounded
from puprior.data.encoder import Files
from puprior.data.files import Forms, Source, load
from puprior.report.wording import count, percent
from puprior.tables.cells import warn
from puprior.tables.writing import to_csv, with_columns, write_csv


def run_fit(
    source: Source,
    forms: Forms,
    path: Path,
    *,
    kind: str,
    prior: float | None,
    seed: int,
    jobs: int,
) -> None:
    family = KINDS[check_choice(kind, "--kind", ("posterior", "forest"))]
    console.check_outputs([path], source.files)
    data = load(source, forms).data
    note_columns(data)
    model = family(prior=prior or "auto", random_state=seed, n_jobs=jobs).fit(data, data.labeled)
    model.save(path)
    click.echo(
        f"Fitted to {count(data.labeled.sum())} known positives and {count((~data.labeled).sum())} "
        f"unlabeled rows, of which {percent(model.prior_)} are taken to be positive."
    )
    console.note(f"Wrote {path}.")


def run_predict(
    path: Path, data: Path, forms: Forms, out: Path | None, *, adjust: bool, level: float, jobs: int
) -> None:
    console.check_outputs([out] if out else [], [path, data])
    model = load_model(path)
    model.n_jobs, model.encoder_.assume = jobs, forms.conventions
    table = forms.read(data, [column.name for column in model.encoder_.used])
    scores, doubts = model._score_batch(Files({data: table.features()}))
    summary = f"Scored {count(len(scores))} rows"
    # Only calibrated probabilities give a share.
    if model.kind == "posterior" or adjust:
        share = model._share(scores, doubts, level)
        low, high = (count(end * len(scores)) for end in share.interval)
        summary += f"; about {count(share.alpha * len(scores))} are positive "
        summary += f"({level:.0%} interval: {low} to {high})"
        scores = share.probabilities if adjust else scores
    for doubt in doubts:
        warn(doubt)
    added = {"row": np.arange(1, len(scores) + 1), "score": rounded(scores)}
    scored = with_columns(added, table.frame)
    if (name := scored.columns[1]) != "score":
        console.note(f"The file has a column called score, so the new one is {name}.")
    if out is None:
        click.echo(to_csv(scored), nl=False)
        return
    write_csv(out, scored)
    click.echo(f"{summary}.")
    console.note(f"Wrote {out}.")
