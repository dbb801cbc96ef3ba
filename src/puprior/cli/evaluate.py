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
    ends = narrow = ranges(doubted, found["threshold"], flags.level, flags.random_labels)
    if not flags.random_labels:
        vouched = with_doubt(correction, interval, flags.level, True)
        narrow = ranges(vouched, found["threshold"], flags.level, True)
    if flags.as_json:
        sizes = {"n_labeled": int(data.labeled.sum()), "n_unlabeled": int((~data.labeled).sum())}
        both = {"intervals": ends, "intervals_if_random": narrow, "level": flags.level}
        click.echo(console.to_json(found | sizes | both | {"warnings": console.shown_warnings()}))
        return

    def lines(titles: dict[str, str]) -> list[list[str]]:
        def line(name: str) -> list[str]:
            figure = f"{found[name]:.3f}"
            wide, if_random = ("{:.3f} to {:.3f}".format(*each[name]) for each in (ends, narrow))
            if flags.random_labels:
                return [figure, wide]
            return [wide, f"if labels are random, {figure} ({if_random})"]

        return [[title, *line(name)] for name, title in titles.items()]

    measured = count((~correction.labeled).sum())
    click.echo(f"On the {measured} unlabeled rows, if {percent(found['prior'])} are positive:")
    console.print_table(lines(_OF_RANKING))
    click.echo(f"The AUC would be {found['auc_pu']:.3f} if they all counted as negative.")
    best = ", the best threshold for F1" if threshold is None else ""
    click.echo(f"Calling a row positive from a score of {found['threshold']:.6g}{best}:")
    console.print_table(lines(_AT_THRESHOLD))
    bias = "" if flags.random_labels else " and for biased labels"
    prior = "take the prior as exact; see --prior-interval"
    if doubted.doubt:
        prior = "for a prior of {} to {}".format(*map(percent, doubted.doubt[0]))
    click.echo(f"The {flags.level:.0%} ranges allow for sampling{bias}, and {prior}.")
