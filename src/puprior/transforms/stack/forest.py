"""Extremely randomised trees: a local average of the labels."""

import numpy as np
from scipy.special import logit
from sklearn.tree import ExtraTreeRegressor

from puprior.base.arrays import Floats, Mask
from puprior.transforms.stack.link import log_odds
from puprior.transforms.stack.views import Predict, Views

TREES = 16
MIN_LEAF = 3


def extra_trees(views: Views, labeled: Mask, rng: np.random.Generator) -> list[Predict]:
    train, target = np.asfortranarray(views.values), labeled.astype(np.float64)
    tree = ExtraTreeRegressor(
        min_samples_leaf=MIN_LEAF,
        max_features=min(train.shape[1], int(np.ceil(1.5 * np.sqrt(train.shape[1])))),
        random_state=np.random.RandomState(rng.integers(2**32)),
    )
    trees = [tree.fit(train, target, check_input=False).tree_ for _ in range(TREES)]

    def predict(views: Views) -> Floats:
        total = sum(each.predict(views.values)[:, 0] for each in trees)
        return logit(0.98 * total / TREES + 0.02 * target.mean()) - log_odds(labeled)

    return [predict]
