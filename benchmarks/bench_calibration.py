"""Corrected AUC and calibrated probabilities against hidden labels, with the estimated prior.

Splits are the paper's, less 30 % of the unlabeled rows, which play a later file. Settings were
chosen on the development list, which has none of these data sets.
"""

import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler
from threadpoolctl import threadpool_limits

from benchmarks.data import load
from benchmarks.harness import Row
from puprior import PosteriorClassifier, PUExtraTrees, metrics
from puprior.base.arrays import Floats, Mask
from puprior.base.errors import EstimateWarning
from puprior.base.seeds import derive_seed
from puprior.study.jobs.splits import draw_split

DATASETS = (
    "bank", "bbc", "landsat", "mushroom", "pageblock",
    "pendigit", "pima", "spambase", "waveform", "wine",
)  # fmt: skip
REPEATS = 3
NEW_SHARE = 0.3
BINS = 10


def calibration_error(probabilities: Floats, y: Mask) -> float:
    """Mean gap between probability and true share over bins of equal width, weighted by rows."""
    bins = np.minimum((probabilities * BINS).astype(int), BINS - 1)
    return float(np.abs(np.bincount(bins, probabilities - y)).sum() / len(y))


def measure(name: str, repeat: int) -> dict[str, float]:
    data, seed = load(name), derive_seed(0, name, repeat)
    split = draw_split(data.y, seed)
    later = ~split.labeled & (np.random.default_rng(seed).random(len(split.rows)) < NEW_SHARE)
    old, new, s = split.rows[~later], split.rows[later], split.labeled[~later]
    X, hidden = data.X[old], data.y[old][~s]

    model = PosteriorClassifier(random_state=seed, n_jobs=1).fit(X, s)
    forest = PUExtraTrees(model.prior_, random_state=seed, n_jobs=1).fit(X, s)
    # Stands for a user's own, weaker model, whose AUC is further from the ceiling of 1.
    plain = make_pipeline(MaxAbsScaler(), LogisticRegression(max_iter=500))
    rankings = {
        "own": model.posterior_,
        "linear": cross_val_predict(plain, X, s, method="decision_function"),
    }

    errors = {
        "prior": abs(model.prior_ - hidden.mean()),
        "ranked": calibration_error(model.posterior_[~s], hidden),
        "new": calibration_error(model.predict_proba(data.X[new])[:, 1], data.y[new]),
        "forest": calibration_error(forest.predict_proba(data.X[new])[:, 1], data.y[new]),
    }
    for key, scores in rankings.items():
        true = roc_auc_score(hidden, scores[~s])
        errors[key] = abs(metrics.roc_auc(s, scores, model.prior_) - true)
        errors[f"{key} uncorrected"] = abs(roc_auc_score(s, scores) - true)
    return errors


def run() -> Iterator[Row]:
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=EstimateWarning):
        runs = {(name, r): measure(name, r) for name in DATASETS for r in range(REPEATS)}
    table = pd.DataFrame.from_dict(runs, orient="index").groupby(level=0).mean()
    mean = table.mean()

    def row(title: str, key: str, target: float, beside: str, other: str) -> Row:
        each = ", ".join(f"{name} {value:.3f}" for name, value in table[key].items())
        return Row(title, mean[key], "<=", target, "", f"{beside} {mean[other]:.3f}; {each}")

    yield row(
        "Error of corrected AUC, default scores", "own", 0.03, "uncorrected", "own uncorrected"
    )
    yield row(
        "Error of corrected AUC, logistic regression",
        "linear",
        0.03,
        "uncorrected",
        "linear uncorrected",
    )
    yield row("Calibration error, ranked rows", "ranked", 0.05, "error of the prior", "prior")
    yield row("Calibration error, new rows", "new", 0.05, "PU Extra Trees' votes", "forest")
