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


def run_predict(path: Path, data: Path, forms: Forms, out: Path | None, jobs: int) -> None:
    console.check_outputs([out] if out else [], [path, data])
    model = load_model(path)
    model.n_jobs, model.encoder_.assume = jobs, forms.conventions
    table = forms.read(data, [column.name for column in model.encoder_.used])
    scores = model.predict_proba(Files({data: table.features()}))[:, 1]
    added = {"row": np.arange(1, len(scores) + 1), "score": rounded(scores)}
    scored = with_columns(added, table.frame)
    if (name := scored.columns[1]) != "score":
        console.note(f"The file has a column called score, so the new one is {name}.")
    if out is None:
        click.echo(to_csv(scored), nl=False)
        return
    write_csv(out, scored)
    # Only calibrated probabilities add up to a count.
    expected = f"; about {count(scores.sum())} are positive" if model.kind == "posterior" else ""
    click.echo(f"Scored {count(len(scores))} rows{expected}.")
    console.note(f"Wrote {out}.")
