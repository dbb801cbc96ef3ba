"""The commands and their flags.

Each imports its work when it runs, so that ``--help`` never waits for the numerical stack.
"""

from pathlib import Path
from typing import Any

import click

from puprior import __version__
from puprior.cli import options
from puprior.cli.console import Commands
from puprior.prior.registry import METHODS


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="puprior")
@options.traceback
def main() -> None:
    """What share of your unlabeled rows is positive, which rows, and how good is your model?

    Reads CSV, TSV, xlsx, Parquet, SVMlight, npy and npz files, and folders of parts. Start with:

    \b
        puprior estimate data.csv --label known
    """


@main.command(short_help="Count the hidden positives, and rank the rows.")
@options.rows
@options.columns
@options.score
@click.option(
    "--method",
    type=click.Choice([*METHODS, "all"], case_sensitive=False),
    default="auto",
    metavar="NAME",
    show_default=True,
    help=f"One of {', '.join(METHODS)}; or all, to compare them.",
)
@options.level
@click.option("--noisy", is_flag=True, help="Allow for negatives among the known positives.")
@options.weight
@options.audit
@click.option("--by", metavar="COL", multiple=True, help="Also count by this column. Repeatable.")
@click.option(
    "--fdr",
    type=options.SHARE,
    callback=options.finite,
    metavar="SHARE",
    help="Also pick a short list in which at most this share should be false.",
)
@options.seed
@options.as_json
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Also write estimate.json, ranked.csv and report.html there.",
)
@click.option(
    "--model", type=options.OUTPUT, help="Also save the model of 'puprior fit', in less time."
)
@options.forms
@options.running
def estimate(model: Path | None, **given: Any) -> None:
    """Estimate the share and number of positives among the unlabeled rows of DATA.

    \b
        puprior estimate data.csv --label known --out findings
        puprior estimate --positives p.csv --unlabeled u.csv
    """
    other = [f"--{name}" for name in ("score", "noisy") if given[name]]
    if model and (other := other + ["--method"] * (given["method"] not in ("auto", "all"))):
        raise click.UsageError(
            f"The model of --model would ignore {other[0]}. Leave that out, or pass the share "
            "that it gives to 'puprior fit --prior'."
        )
    from puprior.cli.estimate import run_estimate

    run_estimate(given, model)


@main.command(short_help="Pick rows to check, for an answer that needs no assumption.")
@options.rows
@options.columns
@options.score
@options.weight
@click.option("--size", type=click.IntRange(min=2), metavar="N", help="Rows to check. Default 100.")
@click.option(
    "--width",
    type=options.SHARE,
    callback=options.finite,
    metavar="SHARE",
    help="Instead of --size: as many rows as an interval of this width should take.",
)
@options.audit
@options.level
@options.seed
@click.option("--out", type=options.OUTPUT, help="The CSV sheet to write. It must not exist yet.")
@options.forms
@options.running
def audit(size: int | None, width: float | None, **given: Any) -> None:
    """Draw unlabeled rows of DATA to check, and say how exact an answer they will give.

    \b
        puprior audit data.csv --label known --id ID --size 100 --out sheet.csv
        puprior estimate data.csv --label known --id ID --audit sheet.csv
    """
    if size and width:
        raise click.UsageError("Pass either --size or --width.")
    from puprior.cli.audit import run_audit

    run_audit(given, size or 100, width)


@main.command(short_help="Find the hidden positives in rounds, and know when to stop.")
@options.rows
@options.columns
@options.score
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    metavar="DIR",
    help="The review's folder, which holds its sheets.",
)
@click.option(
    "--size",
    type=click.IntRange(min=1),
    metavar="N",
    help="Rows on the next sheet. As on the last one, or 100.",
)
@click.option(
    "--recall",
    type=options.SHARE,
    callback=options.finite,
    metavar="SHARE",
    help="The share of all positives to prove that you have. It holds for later runs too.",
)
@options.level
@options.seed
@options.as_json
@options.forms
@options.running
def review(size: int | None, recall: float | None, **given: Any) -> None:
    """Read the filled sheets in a folder, say where things stand, and write the next sheet.

    Run it again after each sheet.

    \b
        puprior review data.csv --label known --id ID --out review --recall 0.9
    """
    from puprior.cli.review import run_review

    run_review(given, size, recall)


@main.command(short_help="Save a model that scores later files.")
@options.rows
@options.columns
@click.option("--model", type=options.OUTPUT, required=True, help="The model file to write.")
@click.option(
    "--kind",
    metavar="NAME",
    default="posterior",
    help="posterior (the default; calibrated) or forest.",
)
@options.prior
@options.audit
@options.weight
@options.seed
@options.forms
@options.running
def fit(model: Path, kind: str, **given: Any) -> None:
    """Fit a model to DATA and save it, with the encoding of the columns.

    \b
        puprior fit data.csv --label known --model model.pu
    """
    from puprior.cli.fit import run_fit

    run_fit(given, model, kind)


@main.command(short_help="Score a later file with a saved model.")
@click.argument("model", type=options.INPUT)
@click.argument("data", type=options.TABLE)
@click.option("--out", type=options.OUTPUT, help="The CSV file to write, instead of printing it.")
@click.option("--adjust", is_flag=True, help="Adjust the scores to this file's share of positives.")
@options.level
@options.forms
@options.running
def predict(model: Path, adjust: bool, **given: Any) -> None:
    """Add to each row of DATA a score: its probability of being positive under MODEL.

    \b
        puprior predict model.pu new.csv --out scored.csv
    """
    from puprior.cli.models import run_predict

    run_predict(given, model, adjust)


@main.command(short_help="Measure a score, allowing for the hidden positives.")
@options.rows
@click.option("--score", metavar="COL", required=True, help="The column of scores to measure.")
@options.prior
@click.option(
    "--prior-interval",
    type=click.FloatRange(0, 1),
    nargs=2,
    metavar="LOW HIGH",
    help="The interval of --prior, for the ranges. Without it, the prior counts as exact.",
)
@options.level
@click.option(
    "--threshold",
    type=float,
    callback=options.finite,
    metavar="SCORE",
    help="Call a row positive from this score up. The best for F1 if not given.",
)
@options.seed
@options.as_json
@options.forms
@options.running
def evaluate(
    prior_interval: tuple[float, float] | None, threshold: float | None, **given: Any
) -> None:
    """Estimate the AUC, precision, recall and more that true labels would give a score in DATA.

    The score must come from a model that was not trained on these rows.

    \b
        puprior evaluate scored.csv --label known --score score --prior 0.03
    """
    from puprior.cli.evaluate import run_evaluate

    run_evaluate(given, prior_interval, threshold)
