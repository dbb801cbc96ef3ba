"""``puprior evaluate``."""

from dataclasses import dataclass

import click

from puprior.base.errors import InputError
from puprior.cli import console
from puprior.data.columns.cells import warn
from puprior.files.reading import Forms
from puprior.files.source import Source, load
from puprior.metrics.correction import correct
from puprior.metrics.ranges import ranges, with_doubt
from puprior.metrics.selection import summarise
from puprior.report.wording import count, percent

_OF_RANKING = {"roc_auc": "AUC", "average_precision": "Average precision"}
_AT_THRESHOLD = {
    "precision": "Precision",
    "recall": "Recall",
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "f1": "F1",
    "mcc": "MCC",
}


@dataclass(frozen=True)
class Question:
    """The command's own flags."""

    prior: float | None
    prior_interval: tuple[float, float] | None
    threshold: float | None
    level: float


def run_evaluate(source: Source, forms: Forms, asked: Question, as_json: bool) -> None:
    if asked.prior_interval and asked.prior is None:
        raise InputError("--prior-interval goes with --prior.")
    inputs = load(source, forms).inputs
    data = inputs.data
    correction = correct(data.labeled, inputs, asked.prior or "auto", purity=1)
    if asked.prior is None:
        warn(
            "The prior was estimated from the score itself. A weak score makes it too high, which "
            "flatters that score. Pass --prior, from 'puprior estimate' on the features or from an "
            "audited sample."
        )
    found = summarise(correction, asked.threshold)
    doubted = with_doubt(correction, asked.prior_interval, asked.level)
    ends = ranges(doubted, found["threshold"], asked.level)
    if as_json:
        sizes = {"n_labeled": int(data.labeled.sum()), "n_unlabeled": int((~data.labeled).sum())}
        doubts = {"intervals": ends, "level": asked.level, "warnings": console.shown_warnings()}
        click.echo(console.to_json(found | sizes | doubts))
        return

    def lines(titles: dict[str, str]) -> list[list[str]]:
        return [
            [title, f"{found[name]:.3f}", "{:.3f} to {:.3f}".format(*ends[name]), ""]
            for name, title in titles.items()
        ]

    measured = count((~correction.labeled).sum())
    click.echo(f"On the {measured} unlabeled rows, if {percent(found['prior'])} are positive:")
    ranking = lines(_OF_RANKING)
    ranking[0][3] = f"({found['auc_pu']:.3f} if they all counted as negative)"
    console.print_table(ranking)
    best = ", the best threshold for F1" if asked.threshold is None else ""
    click.echo(f"Calling a row positive from a score of {found['threshold']:.6g}{best}:")
    console.print_table(lines(_AT_THRESHOLD))
    prior = "take the prior as exact; see --prior-interval"
    if doubted.doubt:
        prior = "for a prior of {} to {}".format(*map(percent, doubted.doubt[0]))
    click.echo(f"The {asked.level:.0%} ranges allow for sampling, and {prior}.")
