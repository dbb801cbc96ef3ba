"""Extremely randomised trees: a local average of the labels."""

import numpy as np
from scipy.special import logit
from sklearn.tree import ExtraTreeRegressor

from puprior.base.arrays import Floats
from puprior.transforms.stack.link import log_odds
from puprior.transforms.stack.views import Fold, Views

TREES = 16
MIN_LEAF = 3


def extra_trees(views: Views, fold: Fold, rng: np.random.Generator) -> Floats:
    train, test = np.asfortranarray(views.values(fold.train)), views.values(fold.test)
    target = fold.labeled.astype(np.float64)
    tree = ExtraTreeRegressor(
        min_samples_leaf=MIN_LEAF,
        max_features=min(train.shape[1], int(np.ceil(1.5 * np.sqrt(train.shape[1])))),
        random_state=np.random.RandomState(rng.integers(2**32)),
    )
    total = sum(
        tree.fit(train, target, check_input=False).predict(test, check_input=False)
        for _ in range(TREES)
    )
    shrunk = 0.98 * total / TREES + 0.02 * target.mean()
    return logit(shrunk)[None] - log_odds(fold.labeled)
