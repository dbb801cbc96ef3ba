"""``puprior evaluate``."""

from typing import Any

import click

from puprior import metrics
from puprior.api.functions import estimate_prior_from_scores
from puprior.base.errors import InputError
from puprior.cli import console
from puprior.data.files import Forms, Source, load
from puprior.data.rows import Data
from puprior.estimators.bias.blind import blind_ranges
from puprior.report.wording import count, percent
from puprior.tables.cells import warn

_PASS_PRIOR = "Pass --prior, from 'puprior estimate' on the features or from an audited sample."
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
    source: Source,
    forms: Forms,
    *,
    prior: float | None,
    threshold: float | None,
    seed: int,
    jobs: int,
    as_json: bool,
) -> None:
    data = load(source, forms).data
    alpha: Any = prior or "auto"
    if prior is None and not data.is_biased:
        alpha = _estimate_prior(data, seed, jobs)
    rows: Any = data
    found = metrics.summary(data.labeled, rows, alpha, threshold=threshold)
    if prior is None:
        warn(
            "The prior was estimated from the score itself. A weak score makes it too high, which "
            f"flatters that score. {_PASS_PRIOR}"
        )
    n_labeled, n_unlabeled = int(data.labeled.sum()), int((~data.labeled).sum())
    if as_json:
        sizes = {"n_labeled": n_labeled, "n_unlabeled": n_unlabeled}
        click.echo(console.to_json({**found, **sizes, "warnings": console.shown_warnings()}))
        return

    known = blind_ranges(data.causes if prior is None else (), data.labeled)[1]
    measured = count((known & ~data.labeled).sum())
    click.echo(f"On the {measured} unlabeled rows, if {percent(found['prior'])} are positive:")
    ranking = [[title, f"{found[name]:.3f}", ""] for name, title in _OF_RANKING.items()]
    ranking[0][2] = f"({found['auc_pu']:.3f} if they all counted as negative)"
    console.print_table(ranking)
    best = ", the best threshold for F1" if threshold is None else ""
    click.echo(f"Calling a row positive from a score of {found['threshold']:.6g}{best}:")
    console.print_table([[title, f"{found[name]:.3f}"] for name, title in _AT_THRESHOLD.items()])


def _estimate_prior(data: Data, seed: int, jobs: int) -> float:
    alpha = estimate_prior_from_scores(data, data.labeled, random_state=seed, n_jobs=jobs).alpha
    if alpha >= 1:
        raise InputError(f"This score does not tell labeled from unlabeled rows. {_PASS_PRIOR}")
    return alpha
