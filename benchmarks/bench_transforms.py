"""The six transforms on Spambase, against the same ensembles of scikit-learn models.

The baseline fits all folds of the SVMs, but only a tenth of each ensemble, and its time is
multiplied by ten. Small ensembles have a lower out-of-bag AUC, so for the AUC rows our transforms
run again with just as many members. Both sides use the same bags and folds.
"""

import time
import warnings
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import scale
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

from benchmarks.data import load
from benchmarks.harness import Row, cpu_seconds, speedup
from puprior.base.arrays import Floats, Ints, Mask
from puprior.base.association import auc_pu
from puprior.base.sampling import draw_bags, draw_folds
from puprior.baselines.transforms.bagged_networks import (
    MAX_EPOCHS,
    PATIENCE_EPOCHS,
    VALIDATION_SHARE,
)
from puprior.baselines.transforms.paper import TRANSFORMS, Sizes, generator, score_all
from puprior.study.jobs.splits import draw_split

FULL = Sizes(device="cpu")
SCALE = 10
SMALL = Sizes(networks=FULL.networks // SCALE, trees=FULL.trees // SCALE, device="cpu")


class Baseline(NamedTuple):
    seconds: float
    """CPU time, scaled up to the paper's number of members."""
    auc: float
    """AUC for labeled against unlabeled rows, with ``members`` members or folds."""
    members: int


def run() -> Iterator[Row]:
    X, labeled = spambase_split()
    baseline = sklearn_baseline(X, labeled)
    small = score_all(X, labeled, sizes=SMALL)  # Also compiles the kernels.
    seconds, full = _timed(X, labeled)
    total = sum(entry.seconds for entry in baseline.values())
    yield speedup("Six transforms on Spambase", seconds, total, "scikit-learn", 12)
    for name, theirs in baseline.items():
        ours = auc_pu(small[name], labeled)
        detail = f"{ours:.4f}; scikit-learn {theirs.auc:.4f}"
        if not name.startswith("svm"):
            detail += (
                f" ({theirs.members} members each; all of ours: {auc_pu(full[name], labeled):.4f})"
            )
        yield Row(f"AUC of {name} less scikit-learn's", ours - theirs.auc, ">=", -0.005, "", detail)
    # Wide sets should cost no more per value than a narrow one.
    for name in ("epileptic", "molbio"):
        wide, wide_labeled = _split(name)
        wide_seconds, _ = _timed(wide, wide_labeled)
        ratio = (wide_seconds / wide.size) / (seconds / X.size)
        detail = f"{wide_seconds:.3g} s for {len(wide):,} x {wide.shape[1]}"
        yield Row(f"Time per value, {name} over Spambase", ratio, "<=", 1, "x", detail)


def spambase_split() -> tuple[Floats, Mask]:
    """The rows of one split by the paper's protocol, and which of them are labeled."""
    return _split("spambase")


def sklearn_baseline(X: Floats, labeled: Mask) -> dict[str, Baseline]:
    """Each transform's scikit-learn counterpart; measured once for the same rows and labels."""
    return _baseline(np.asarray(X, np.float64).tobytes(), labeled.tobytes())


@cache
def _baseline(values: bytes, flags: bytes) -> dict[str, Baseline]:
    labeled = np.frombuffer(flags, bool)
    X = scale(np.frombuffer(values).reshape(len(labeled), -1))

    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        return {name: _measure(name, X, labeled) for name in TRANSFORMS}


def _measure(name: str, X: Floats, labeled: Mask) -> Baseline:
    rng, start = generator(name, seed=0), time.process_time()
    if name.startswith("svm"):
        members, factor = FULL.folds, 1
        scores = _svm(
            1 if name == "svm_linear" else 2, X, labeled, draw_folds(labeled, members, rng)
        )
    else:
        members, factor = SMALL.trees if name == "trees" else SMALL.networks, SCALE
        make = DecisionTreeClassifier if name == "trees" else partial(_network, int(name[4:]))
        scores = _bagged(make, X, labeled, draw_bags(len(X), members, rng))
    return Baseline(factor * (time.process_time() - start), auc_pu(scores, labeled), members)


def _network(hidden: int, random_state: int) -> MLPClassifier:
    """With our validation share and limits in epochs; all else is scikit-learn's default."""
    return MLPClassifier(
        (hidden,),
        activation="tanh",
        max_iter=MAX_EPOCHS,
        early_stopping=True,
        validation_fraction=VALIDATION_SHARE,
        n_iter_no_change=PATIENCE_EPOCHS,
        random_state=random_state,
    )


def _bagged(make: Callable[..., Any], X: Floats, labeled: Mask, bags: Ints) -> Floats:
    sums = np.zeros(len(X))
    for seed, bag in enumerate(bags):
        model = make(random_state=seed)
        if isinstance(model, DecisionTreeClassifier):
            model.fit(X, labeled, sample_weight=bag)  # Faster than repeating rows.
        else:
            model.fit(X.repeat(bag, axis=0), labeled.repeat(bag))
        sums[bag == 0] += model.predict_proba(X[bag == 0])[:, 1]
    return sums / (bags == 0).sum(axis=0)


def _svm(degree: int, X: Floats, labeled: Mask, fold: Ints) -> Floats:
    radius = np.sqrt(((X * X).sum(axis=1) + 1) ** degree - 1).mean()
    weights = {0: 1, 1: (~labeled).sum() / labeled.sum()}
    model = SVC(C=radius**-2, kernel="poly", degree=degree, gamma=1, coef0=1, class_weight=weights)
    splitter = PredefinedSplit(fold)
    values = cross_val_predict(model, X, labeled, cv=splitter, method="decision_function")[:, None]
    return LogisticRegression(C=1e6).fit(values, labeled).predict_proba(values)[:, 1]


def _split(name: str) -> tuple[Floats, Mask]:
    dataset = load(name)
    split = draw_split(dataset.y, seed=0)
    return dataset.X[split.rows], split.labeled


def _timed(X: Floats, labeled: Mask) -> tuple[float, dict[str, Floats]]:
    scores: dict[str, Floats] = {}
    return cpu_seconds(lambda: scores.update(score_all(X, labeled, sizes=FULL))), scores
