"""One classification task drawn from a fully labeled data set, and the scoring of a model on it."""

import logging
import time
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from sklearn.metrics import f1_score

from puprior.base.arrays import Ints, Mask, Matrix
from puprior.base.errors import InputError
from puprior.classifiers.base import PUClassifier
from puprior.study.datasets.store import Dataset

Row = dict[str, Any]
_TEST_SHARE = 0.2  # set by hand, for a data set without official test rows


@dataclass(frozen=True)
class Task:
    """Training and test rows. The whole training set is the unlabeled sample.

    ``X`` and ``s`` hold copies of the labeled positives, then the training set. ``copied`` has
    those positives' positions in the training set. ``y`` has the training set's true classes, which
    only the supervised forest and the true prior read.
    """

    X: Matrix
    s: Mask
    copied: Ints
    y: Mask
    X_test: Matrix
    y_test: Mask

    @property
    def prior(self) -> float:
        return float(self.y.mean())

    @property
    def X_train(self) -> Matrix:
        return self.X[len(self.copied) :]

    def each_row_once(self) -> Self:
        """Mark the labeled rows in place of copying them, since copies would leak across folds."""
        labeled = np.isin(np.arange(len(self.y)), self.copied)
        return replace(self, X=self.X_train, s=labeled, copied=self.copied[:0])

    def with_columns(self, columns: Ints) -> Self:
        return replace(self, X=self.X[:, columns], X_test=self.X_test[:, columns])


def draw_task(dataset: Dataset, n_labeled: int, seed: int) -> Task:
    """Label ``n_labeled`` training positives at random, but at most half of them."""
    rng = np.random.default_rng(seed)
    n = len(dataset.y)
    test = rng.permutation(n) < _TEST_SHARE * n if dataset.test is None else dataset.test
    train = np.flatnonzero(~test)
    positives = np.flatnonzero(dataset.y[train])
    copied = rng.choice(positives, min(n_labeled, len(positives) // 2), replace=False)
    rows = np.concatenate([train[copied], train])
    s = np.arange(len(rows)) < len(copied)
    return Task(dataset.X[rows], s, copied, dataset.y[train], dataset.X[test], dataset.y[test])


def evaluate(model: PUClassifier, task: Task, supervised: bool = False) -> Row:
    """Fit ``model`` and score it on the test rows, or say why it could not be fitted."""
    X, labels = (task.X_train, task.y) if supervised else (task.X, task.s)
    start = time.process_time()
    try:
        model.fit(X, labels)
    except (InputError, MemoryError, RuntimeError) as error:
        return failure(error)
    seconds = time.process_time() - start
    predicted = model.predict(task.X_test) == 1
    return {
        "status": "ok",
        "prior": model.prior_,
        "accuracy": float(np.mean(predicted == task.y_test)),
        "f1": float(f1_score(task.y_test, predicted, zero_division=0)),
        "seconds": seconds,
    }


def failure(error: Exception) -> Row:
    logging.getLogger(__name__).warning("A run has no result", exc_info=error)
    status = "skipped" if isinstance(error, InputError) else "failed"
    return {"status": status, "reason": str(error) or type(error).__name__}
