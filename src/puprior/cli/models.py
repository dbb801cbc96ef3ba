"""``puprior fit`` and ``puprior predict``."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
import numpy as np
import pyarrow as pa

from puprior.base.parallel import ahead, progress
from puprior.classifiers.base import check_choice, score_batch, share_of_batch
from puprior.classifiers.loading import KINDS
from puprior.classifiers.loading import load as load_model
from puprior.cli import console
from puprior.cli.estimate import read_rows
from puprior.cli.flags import Flags
from puprior.cli.outputs import rounded
from puprior.data.columns.cells import warn
from puprior.data.encoder import Files
from puprior.files.keeping import check_outputs, replacing
from puprior.files.reading import read_table
from puprior.files.writing import csv_lines, free_names, with_columns, write_lines
from puprior.prior.share import Share
from puprior.report.wording import count, percent, rows_of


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


def run_predict(given: dict[str, Any], path: Path, adjust: bool) -> None:
    flags = Flags.of(given)
    (data,), forms, out, level = flags.source.files, flags.forms, flags.out, flags.level
    check_outputs([out] if out else [], [path, data])
    model = load_model(path)
    model.n_jobs, model.encoder_.assume = flags.jobs, forms.conventions
    table = read_table(data, [column.name for column in model.encoder_.used], forms)
    scores, doubts = score_batch(model, Files({data: table.features()}), len(table))
    summary = f"Scored {count(len(scores))} rows"
    # Only calibrated probabilities give a share.
    if model.kind == "posterior" or adjust:
        share = share_of_batch(model, scores, doubts, level)
        best, rows = count(share.alpha * len(scores)), rows_of(share.interval, len(scores))
        if Share(share.alpha, share.interval).is_tight:
            summary += f"; about {best} are positive ({level:.0%} interval: {rows})"
        else:
            summary += f"; {rows} are positive ({level:.0%} interval; the estimate is {best})"
        scores = share.probabilities if adjust else scores
    for doubt in doubts:
        warn(doubt)
    names = free_names(("row", "score"), table.names)
    if names[1] != "score":
        console.note(f"The file has a column called score, so the new one is {names[1]}.")

    def lines() -> Iterator[pa.Table]:
        done = 0
        for frame in progress(table.batches(), "Writing", table.n_batches):
            rows, done = np.arange(done, done + len(frame)), done + len(frame)
            yield csv_lines(with_columns({"row": rows + 1, "score": rounded(scores[rows])}, frame))

    if out is None:
        write_lines(sys.stdout.buffer, [*names, *table.names], ahead(lines(), flags.jobs))
        sys.stdout.buffer.flush()
        return
    with replacing(out) as (scratch,), scratch.open("wb") as file:
        write_lines(file, [*names, *table.names], ahead(lines(), flags.jobs))
    click.echo(f"{summary}.")
    console.note(f"Wrote {out}.")
