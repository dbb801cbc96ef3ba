"""``puprior predict``."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import numpy as np
import pandas as pd

from puprior.base.parallel import progress, thread_stream
from puprior.classifiers.fitted import Fitted
from puprior.classifiers.model_file import read_model
from puprior.cli import console
from puprior.cli.flags import Flags
from puprior.data.columns.cells import warn
from puprior.data.encoder import Files
from puprior.files.keeping import check_outputs, replacing
from puprior.files.reading import read_table
from puprior.files.writing import csv_lines, free_names, print_lines, rounded, write_lines
from puprior.prior.share import Share
from puprior.report.wording import count, rows_of


def run_predict(given: dict[str, Any], path: Path, adjust: bool) -> None:
    flags = Flags.of(given)
    (data,), forms, out, level = flags.source.files, flags.forms, flags.out, flags.level
    check_outputs([out] if out else [], [path, data])
    with read_model(path) as stored:
        model = replace(Fitted.restore(stored), n_jobs=flags.jobs)
    model.encoder.assume, model.encoder.n_jobs = forms.conventions, flags.jobs
    table = read_table(data, [column.name for column in model.encoder.used], forms)
    scores, doubts = model.score(Files({data: table.features()}), len(table))
    summary = f"Scored {count(len(scores))} rows"
    # Only calibrated probabilities give a share.
    if model.kind == "posterior" or adjust:
        share = model.share(scores, doubts, level)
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

    def frames() -> Iterator[list[pd.DataFrame]]:
        done = 0
        for frame in progress(table.batches(), "Writing", table.n_batches):
            rows, done = np.arange(done, done + len(frame)), done + len(frame)
            yield [pd.DataFrame({"row": rows + 1, "score": rounded(scores[rows])}), frame]

    lines = thread_stream(csv_lines, frames(), flags.jobs)
    if out is None:
        print_lines([*names, *table.names], lines)
        return
    with replacing(out) as (scratch,), scratch.open("w+b") as file:
        write_lines(file, [*names, *table.names], lines)
    click.echo(f"{summary}.")
    console.note(f"Wrote {out}.")
