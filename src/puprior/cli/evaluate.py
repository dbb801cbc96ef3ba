"""``puprior evaluate``."""

import click

from puprior import metrics
from puprior.base.errors import InputError
from puprior.cli import console
from puprior.estimators.api import estimate_prior_from_scores
from puprior.report.wording import count, percent
from puprior.tables.cells import warn
from puprior.tables.inputs import Forms, Rows, Source, load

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
    as_json: bool,
) -> None:
    rows = load(source, forms)
    alpha = _estimate_prior(rows, seed) if prior is None else prior
    found = metrics.summary(rows.labeled, rows.X, alpha, threshold=threshold)
    n_labeled, n_unlabeled = int(rows.labeled.sum()), int((~rows.labeled).sum())
    if as_json:
        sizes = {"n_labeled": n_labeled, "n_unlabeled": n_unlabeled}
        click.echo(console.to_json({**found, **sizes, "warnings": console.shown_warnings()}))
        return

    click.echo(f"On the {count(n_unlabeled)} unlabeled rows, if {percent(alpha)} are positive:")
    ranking = [[title, f"{found[name]:.3f}", ""] for name, title in _OF_RANKING.items()]
    ranking[0][2] = f"({found['auc_pu']:.3f} if they all counted as negative)"
    console.print_table(ranking)
    best = ", the best threshold for F1" if threshold is None else ""
    click.echo(f"Calling a row positive from a score of {found['threshold']:.6g}{best}:")
    console.print_table([[title, f"{found[name]:.3f}"] for name, title in _AT_THRESHOLD.items()])


def _estimate_prior(rows: Rows, seed: int) -> float:
    alpha = estimate_prior_from_scores(rows.X, rows.labeled, random_state=seed).alpha
    advice = "Pass --prior, from 'puprior estimate' on the features or from an audited sample."
    if alpha >= 1:
        raise InputError(f"This score does not tell labeled from unlabeled rows. {advice}")
    warn(
        "The prior was estimated from the score itself. A weak score makes it too high, which "
        f"flatters that score. {advice}"
    )
    return alpha
