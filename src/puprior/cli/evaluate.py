"""``puprior evaluate``."""

from typing import Any

import click

from puprior.base.errors import InputError
from puprior.cli import console
from puprior.cli.flags import Flags
from puprior.data.columns.cells import warn
from puprior.files.source import load
from puprior.metrics.arguments import correct
from puprior.metrics.ranges import ranges, with_doubt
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


def run_evaluate(
    given: dict[str, Any], interval: tuple[float, float] | None, threshold: float | None
) -> None:
    flags = Flags.of(given)
    if interval and flags.prior is None:
        raise InputError("--prior-interval goes with --prior.")
    inputs = load(flags.source, flags.forms).inputs
    data = inputs.data
    correction = correct(data.labeled, inputs, flags.prior or "auto")
    if flags.prior is None:
        warn(
            "The prior was estimated from the score itself. A weak score makes it too high, which "
            "flatters that score. Pass --prior, from 'puprior estimate' on the features or from an "
            "audited sample."
        )
    found = correction.summary(threshold)
    doubted = with_doubt(correction, interval, flags.level, flags.random_labels)
    ends = ranges(doubted, found["threshold"], flags.level, flags.random_labels)
    if flags.as_json:
        sizes = {"n_labeled": int(data.labeled.sum()), "n_unlabeled": int((~data.labeled).sum())}
        doubts = {"intervals": ends, "level": flags.level, "warnings": console.shown_warnings()}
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
    best = ", the best threshold for F1" if threshold is None else ""
    click.echo(f"Calling a row positive from a score of {found['threshold']:.6g}{best}:")
    console.print_table(lines(_AT_THRESHOLD))
    bias = "" if flags.random_labels else " and for biased labels"
    prior = "take the prior as exact; see --prior-interval"
    if doubted.doubt:
        prior = "for a prior of {} to {}".format(*map(percent, doubted.doubt[0]))
    click.echo(f"The {flags.level:.0%} ranges allow for sampling{bias}, and {prior}.")
