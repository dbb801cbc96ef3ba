"""``puprior fit`` and ``puprior predict``."""

from pathlib import Path

import click
import numpy as np

from puprior.base.checks import check_seed
from puprior.base.errors import unknown
from puprior.base.parallel import thread_count
from puprior.classifiers.model_file import DEFAULT_KIND, KINDS, fit_model, load_model, save_model
from puprior.cli import console
from puprior.cli.estimate import note_columns
from puprior.cli.outputs import rounded
from puprior.report.wording import count, percent
from puprior.tables.inputs import Features, Forms, Source, load
from puprior.tables.reading import about
from puprior.tables.writing import to_csv, with_columns, write_csv


def run_fit(
    source: Source, forms: Forms, path: Path, *, kind: str | None, prior: float | None, seed: int
) -> None:
    if kind is not None and kind not in KINDS:
        raise unknown("--kind", kind, KINDS)
    console.check_outputs([path], source.files)
    rows = load(source, forms)
    note_columns(rows)
    alpha = "auto" if prior is None else prior
    threads = thread_count(-1)
    model = fit_model(kind or DEFAULT_KIND, rows.X, rows.labeled, alpha, check_seed(seed), threads)
    save_model(path, model, rows.features.to_dict())
    click.echo(
        f"Fitted to {count(rows.labeled.sum())} known positives and {count((~rows.labeled).sum())} "
        f"unlabeled rows, of which {percent(model.prior)} are taken to be positive."
    )
    console.note(f"Wrote {path}.")


def run_predict(path: Path, data: Path, forms: Forms, out: Path | None) -> None:
    console.check_outputs([out] if out else [], [path, data])
    model, extra = load_model(path)
    with about(path):
        features = Features.from_dict(extra)
    table = forms.read(data, features.columns)
    with about(data):
        X = features.matrix(table, forms)
    scores = model.probabilities(X, n_jobs=thread_count(-1))
    added = {"row": np.arange(1, len(scores) + 1), "score": rounded(scores)}
    scored = with_columns(added, table.frame)
    if (name := scored.columns[1]) != "score":
        console.note(f"The file has a column called score, so the new one is {name}.")
    if out is None:
        click.echo(to_csv(scored), nl=False)
        return
    write_csv(out, scored)
    # A forest's votes are no probabilities, so their sum is no count.
    expected = "" if model.kind == "forest" else f"; about {count(scores.sum())} are positive"
    click.echo(f"Scored {count(len(scores))} rows{expected}.")
    console.note(f"Wrote {out}.")
