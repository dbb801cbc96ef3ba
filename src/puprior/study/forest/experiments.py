"""The experiments. Each takes a task and yields one row per fitted model."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from puprior.api.functions import estimate_prior
from puprior.base.errors import InputError
from puprior.base.seeds import derive_seed
from puprior.classifiers.forest import PUExtraTrees
from puprior.classifiers.network import PUNetwork
from puprior.classifiers.posterior import PosteriorClassifier
from puprior.study.datasets import Unavailable
from puprior.study.datasets.store import File, load_dataset
from puprior.study.forest.runs import COLUMNS
from puprior.study.forest.task import Row, Task, draw_task, evaluate, failure

_MAX_PRIOR = 0.99  # set by hand: a forest needs a prior below 1, and a wrong one may exceed that


@dataclass(frozen=True)
class Trial:
    """One repeat on one data set. ``settings`` is the part of the config that the job needs."""

    task: Task
    settings: Mapping[str, Any]
    seed: int
    n_jobs: int

    def forest(self, **changes: Any) -> PUExtraTrees:
        return PUExtraTrees(
            self.task.prior,
            random_labels=True,
            n_estimators=self.settings["trees"],
            n_thresholds=self.settings["thresholds"],
            random_state=self.seed,
            n_jobs=self.n_jobs,
        ).set_params(**changes)


def forests(trial: Trial) -> Iterator[Row]:
    """Fit the four PU forests, the naive and the supervised one, then forests with other priors."""
    task = trial.task
    for risk in ("nnpu", "upu"):
        for loss in ("quadratic", "logistic"):
            result = evaluate(trial.forest(risk=risk, loss=loss), task)
            yield {"experiment": "comparison", "model": f"{risk}_{loss}", **result}
            if (risk, loss) == ("nnpu", "quadratic"):
                yield {"experiment": "priors", "model": "given", "value": 1.0, **result}
    for model in ("naive", "supervised"):
        result = evaluate(trial.forest(risk="pn", prior="auto"), task, model == "supervised")
        yield {"experiment": "comparison", "model": model, **result}
    for factor in sorted(set(trial.settings["prior_factors"]) - {1}):
        result = evaluate(trial.forest(prior=min(factor * task.prior, _MAX_PRIOR)), task)
        yield {"experiment": "priors", "model": "given", "value": factor, **result}


def defaults(trial: Trial) -> Iterator[Row]:
    """What rests on puprior's default models: its own classifier, and a forest on its estimate.

    Like the forests, ``PosteriorClassifier`` is given the true prior.
    """
    task, once = trial.task, trial.task.each_row_once()
    posterior = PosteriorClassifier(
        random_labels=True,
        prior=float(once.y[~once.s].mean()),
        random_state=trial.seed,
        n_jobs=trial.n_jobs,
    )
    yield {"experiment": "comparison", "model": "posterior", **evaluate(posterior, once)}
    try:
        result = evaluate(trial.forest(prior=_estimated_prior(trial)), task)
    except InputError as error:
        result = failure(error)
    yield {"experiment": "priors", "model": "estimated", **result}


def _estimated_prior(trial: Trial) -> float:
    # The forest's prior is the share among all training rows, labeled ones included.
    task = trial.task.each_row_once()
    estimate = estimate_prior(
        task.X, task.s, random_state=trial.seed, n_jobs=trial.n_jobs, random_labels=True
    )
    return min(estimate.pooled_prior, _MAX_PRIOR)


def networks(trial: Trial) -> Iterator[Row]:
    import torch

    torch.set_num_threads(trial.n_jobs)
    for risk in ("nnpu", "upu"):
        network = PUNetwork(
            trial.task.prior,
            risk=risk,
            random_labels=True,
            random_state=trial.seed,
            **trial.settings["network"],
        )
        result = evaluate(network, trial.task) | {"value": network.epochs}
        if result["status"] == "ok":
            result["risks"] = " ".join(f"{risk:.4f}" for risk in network.risk_curve_)
        yield {"experiment": "comparison", "model": f"{risk}_network", **result}


def robustness(trial: Trial) -> Iterator[Row]:
    """Vary one setting at a time, and keep the others as the protocol has them."""
    arguments = {"trees": "n_estimators", "features": "max_features", "thresholds": "n_thresholds"}
    for name, values in trial.settings["values"].items():
        for value in _at_most(values, trial.task.X.shape[1] if name == "features" else np.inf):
            result = evaluate(trial.forest(**{arguments[name]: value}), trial.task)
            yield {"experiment": "robustness", "model": name, "value": value, **result}


def importance(trial: Trial) -> Iterator[Row]:
    """Importances of the PU and the supervised forest; then PU forests on the top features."""
    task, d = trial.task, trial.task.X.shape[1]
    found = {}
    for model, forest in [("pu", trial.forest()), ("supervised", trial.forest(risk="pn"))]:
        row: Row = {"experiment": "importance", "model": model}
        row |= evaluate(forest, task, model == "supervised")
        if row["status"] == "ok":
            row["reduction"] = found[model] = forest.feature_importances_
            row["normalized"] = found[f"{model}_normalized"] = forest.normalized_importances_
        yield row

    found.pop("supervised_normalized", None)
    found["random"] = np.random.default_rng(derive_seed(trial.seed, "ranking")).random(d)
    for model, importances in found.items():
        ranked = np.argsort(-importances, kind="stable")
        for count in _at_most(trial.settings["top"], d):
            result = evaluate(trial.forest(), task.with_columns(np.sort(ranked[:count])))
            yield {"experiment": "ranking", "model": model, "value": count, **result}


JOBS: dict[str, Callable[[Trial], Iterator[Row]]] = {
    job.__name__: job for job in (forests, defaults, networks, robustness, importance)
}


def run_block(
    job: str, path: File, seeds: Mapping[int, int], settings: Mapping[str, Any], n_jobs: int
) -> pd.DataFrame:
    """The rows of one of ``JOBS`` on a stored data set, for each repeat and its seed."""
    try:
        dataset = load_dataset(path)
    except Unavailable as error:
        rows: list[Row] = [{"repeat": 0, "status": "unavailable", "reason": str(error)}]
        return pd.DataFrame(rows, columns=COLUMNS)
    # Compiling kernels and loading torch are not part of a run's time.
    tiny = PUNetwork(0.5, epochs=1) if job == "networks" else PUExtraTrees(0.5, n_estimators=1)
    tiny.fit(np.eye(2), [1, 0])
    if job == "defaults":
        PosteriorClassifier(prior=0.5).fit(np.arange(40.0)[:, None], np.arange(40) % 2)
    rows = []
    for repeat, seed in seeds.items():
        task = draw_task(dataset, settings["labeled"], derive_seed(seed, "task"))
        about = {"repeat": repeat, "seed": seed, "true_prior": task.prior}
        rows += [about | row for row in JOBS[job](Trial(task, settings, seed, n_jobs))]
    return pd.DataFrame(rows, columns=COLUMNS)


def _at_most(values: Sequence[int], limit: float) -> list[int]:
    return sorted({int(min(value, limit)) for value in values})
