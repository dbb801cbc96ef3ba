"""A PU extra tree written for clarity: recursive, on masks, with no layout tricks."""

import numpy as np

from puprior.classifiers.trees.grow import node_risk


def plain_tree(X, labeled, model, rng):
    """Return a leaf's vote, or (feature, threshold, missing_left, gain, weight, left, right)."""
    n_p, n_u = labeled.sum(), (~labeled).sum()
    features = list(range(X.shape[1]))

    def weights(rows):
        """The positive and the total weight, times n_p * n_u."""
        positive = (rows & labeled).sum() * (model.prior * n_u)
        others = (rows & ~labeled).sum()
        if model.risk == "pn":
            return positive, others * (n_p * (1 - model.prior)) + positive
        return positive, float(others * n_p)

    def risk(rows, non_negative=model.risk != "upu"):
        # Tested on its own. A second formula would round differently, and so break ties otherwise.
        return node_risk(*weights(rows), model.loss == "logistic", non_negative)

    def splits(rows, feature):
        column, present = X[:, feature], ~np.isnan(X[:, feature])
        distinct = np.unique(column[rows & present]).astype(float)
        low, high = distinct[0], distinct[-1]
        if len(distinct) > 1:
            low, high = low + 0.4 * (distinct[1] - low), high - 0.4 * (high - distinct[-2])
        for _ in range(model.n_thresholds):
            threshold = np.float32(low + rng.random() * (high - low))
            if threshold >= distinct[-1]:
                threshold = distinct[0]
            left = rows & (column <= threshold)
            if present[rows].all():
                yield feature, threshold, left.sum() > rows.sum() / 2, left
            else:
                yield feature, threshold, False, left
                yield feature, threshold, True, left | (rows & ~present)

    def grow(rows, depth, n_constant):
        positive, total = weights(rows)
        share = positive / total if total else np.inf
        pure = share == 0 or (risk(rows) == -np.inf if model.risk == "upu" else share >= 1)
        if pure or depth == model.max_depth or rows.sum() < model.min_samples_split:
            return share > 0.5

        # A shuffle that moves constant features to the front and the chosen ones to the back.
        candidates, end = [], len(features)
        while end > n_constant and len(features) - end < model.max_features:
            i = n_constant + int(rng.random() * (end - n_constant))
            if len(np.unique(X[rows, features[i]])) == 1:
                j, n_constant = n_constant, n_constant + 1
            else:
                candidates += splits(rows, features[i])
                j = end = end - 1
            features[i], features[j] = features[j], features[i]
        candidates = [
            (*rule, left, rows & ~left)
            for *rule, left in candidates
            if min(left.sum(), (rows & ~left).sum()) >= model.min_samples_leaf
        ]
        if not candidates:
            return share > 0.5
        *rule, left, right = min(candidates, key=lambda c: risk(c[-2]) + risk(c[-1]))
        gain = (risk(rows, True) - risk(left, True) - risk(right, True)) / (n_p * n_u)
        children = [grow(side, depth + 1, n_constant) for side in (left, right)]
        return (*rule, gain, total / (n_p * n_u), *children)

    return grow(np.ones(len(X), bool), 0, 0)


def plain_vote(tree, x):
    while isinstance(tree, tuple):
        feature, threshold, missing_left, _, _, left, right = tree
        goes_left = missing_left if np.isnan(x[feature]) else x[feature] <= threshold
        tree = left if goes_left else right
    return tree


def plain_splits(tree):
    """Each split's (feature, threshold, missing_left, gain, weight), in preorder."""
    if not isinstance(tree, tuple):
        return []
    return [tree[:5], *plain_splits(tree[5]), *plain_splits(tree[6])]
