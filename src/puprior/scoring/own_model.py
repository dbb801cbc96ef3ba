"""Out-of-sample scores from the caller's own scikit-learn classifier."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils import _safe_indexing, indexable

from puprior.base.arrays import Floats, Ints, Mask
from puprior.base.checks import check_scores
from puprior.base.errors import InputError
from puprior.base.sampling import draw_folds, fewest_groups
from puprior.base.seeds import derive_seed
from puprior.data.frames import without
from puprior.data.object import Data
from puprior.scoring.ranking import Ranking

FOLDS = 5


def own_ranking(estimator: Any, data: Data, seed: int) -> Ranking:
    """Fit to the rows as the caller gave them, so that a pipeline can do its own encoding.

    A model that refuses a table with categories, dates or text gets the encoded features.
    """
    encoder, rest = None, (data.labeled, data.groups, seed)
    try:
        copies, scores = cross_fit(estimator, without(data.table, data.withheld), *rest)
    except (ValueError, TypeError):
        if data.encoder is None or data.encoder.takes_arrays_:
            raise
        encoder, (copies, scores) = data.encoder, cross_fit(estimator, data.X, *rest)
    return replace(Ranking.of(scores), copies=copies, encoder=encoder)


def cross_fit(
    estimator: Any, X: Any, labeled: Mask, groups: Ints | None, seed: int
) -> tuple[list[Any], Floats]:
    """Fitted copies of ``estimator``, and each row's score from the one that did not see it."""
    if isinstance(estimator, type) or not hasattr(estimator, "get_params"):
        raise InputError(
            f"The model must be a scikit-learn classifier such as LogisticRegression(), not "
            f"{estimator!r}."
        )
    if (fewest := fewest_groups(labeled, groups)) < 2:
        raise InputError(
            "s has only 1 sample of one class. Scoring rows out of sample takes at least "
            "2 labeled and 2 unlabeled rows, in different groups."
        )
    (X,), s = indexable(X), labeled.astype(int)
    rng = np.random.default_rng(derive_seed(seed, "folds"))
    folds = draw_folds(labeled, min(FOLDS, fewest), rng, groups)
    scores, fitted = np.empty(len(s)), []
    for fold in range(folds.max() + 1):
        train, test = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        model = _seeded(estimator, derive_seed(seed, "fold", fold))
        model.fit(_safe_indexing(X, train), s[train])
        scores[test] = model_scores(model, _safe_indexing(X, test))
        fitted.append(model)
    return fitted, check_scores(scores)


def model_scores(model: Any, X: Any) -> Floats:
    if hasattr(model, "decision_function"):
        return model.decision_function(X)
    if hasattr(model, "predict_proba"):
        return model.predict_proba(X)[:, 1]
    raise InputError(
        f"The model must have decision_function or predict_proba, and {type(model).__name__} has "
        "neither. Pass a classifier such as LogisticRegression(), or None."
    )


def _seeded(estimator: Any, seed: int) -> Any:
    unset = [
        name
        for name, value in estimator.get_params().items()
        if name.split("__")[-1] == "random_state" and value is None
    ]
    return clone(estimator).set_params(**dict.fromkeys(unset, seed))
