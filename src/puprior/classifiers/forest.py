"""PU Extra Trees: a forest that minimises a PU estimate of the classification risk.

A node that holds a share W of the unlabeled rows and a share q of the labeled ones has the positive
weight P = prior * q and the negative weight N = W - P. Its risk is 4 P N / W under the quadratic
loss, and W times the entropy of P / W under the logistic loss. A leaf votes positive if P / W >
0.5.

Departures from Wilton et al. (2022):

- Five thresholds are tried for each feature by default. With their one, most cuts of a long-tailed
  column fall in its empty tail.
- uPU's importances use the non-negative risk, because its own reductions are often infinite.
- ``min_samples_leaf`` limits the leaves. In their program it limits the node being split.
- An evenly split leaf is negative, as in their slides. Their program tosses a coin.
"""

import math
from collections.abc import Mapping
from dataclasses import replace
from numbers import Integral, Real
from typing import Any, Self

import numpy as np

from puprior.base.arrays import Floats
from puprior.base.checks import check_choice, check_count
from puprior.base.errors import InputError
from puprior.base.parallel import thread_map
from puprior.base.seeds import derive_seed
from puprior.base.spool import release_memory
from puprior.classifiers.base import PUClassifier, as_checked
from puprior.classifiers.trees.columns import Columns, arrange
from puprior.classifiers.trees.fitted import Trees, join
from puprior.classifiers.trees.grow import Rules, grow_tree
from puprior.inputs import Inputs
from puprior.prior.settings import Settings

RISKS = ("nnpu", "upu", "pn")
LOSSES = ("quadratic", "logistic")
_IMPORTANCES = ("feature_importances_", "normalized_importances_")


class PUExtraTrees(PUClassifier):
    """Extremely randomised trees, learned from positive and unlabeled rows.

    The labeled rows and the prior tell how much of a node's unlabeled weight is positive. Each
    node takes, of a few random splits, the one that most lowers the risk so estimated, and the
    trees vote. Values are compared as float32. Missing values go to whichever side lowers the risk
    more; sparse matrices stay sparse; a DataFrame's categories, dates and text are encoded.

    Parameters
    ----------
    prior : float or "auto", default="auto"
        Share of positives among the unlabeled rows; "auto" calls :func:`puprior.estimate_prior`.
        With ``risk="pn"`` it is the weight of the positive class, and "auto" its share of the rows.
    n_estimators : int, default=100
        Number of trees. Each sees every row.
    risk : {"nnpu", "upu", "pn"}, default="nnpu"
        The non-negative risk estimator; the unbiased one, which overfits; or the supervised risk,
        which takes the rows that are not labeled 1 to be negative.
    loss : {"quadratic", "logistic"}, default="quadratic"
        The PU counterparts of Gini impurity and of entropy.
    max_features : {"sqrt", "log2"}, int, float or None, default="sqrt"
        Features tried at a node, among those not constant in it: a rule, a number or a share of
        the columns (rounded up), or None for all.
    n_thresholds : int, default=5
        Random thresholds tried per feature. The paper uses 1; a few more cost no time, and help
        where columns have long tails.
    max_depth : int or None, default=None
        Greatest depth of a leaf; the root has depth 0.
    min_samples_split : int, default=2
        Fewest rows in a node that is split. The authors' ``min_samples_leaf`` is this minus 1.
    min_samples_leaf : int, default=1
        Fewest rows in a leaf, as in scikit-learn.
    random_state : int, NumPy generator or None, default=0
        Seeds the trees and the estimate of the prior.
    random_labels : bool, default=False
        As in :func:`puprior.estimate_prior`.
    n_jobs : int or None, default=-1
        Threads; -1 is every core. Results do not depend on it.

    Attributes
    ----------
    prior_ : float
        The prior that was used.
    feature_importances_ : ndarray of shape (n_features_in_,)
        Risk reduction of the splits on each feature, averaged over trees and not rescaled. It can
        be slightly negative. uPU's reductions are often infinite, so its splits are measured with
        the non-negative risk.
    normalized_importances_ : ndarray of shape (n_features_in_,)
        The same with each reduction divided by its node's weight, so small nodes count as much as
        the root.
    trees_ : Trees
        The nodes, as a named tuple of flat arrays.
    classes_, n_features_in_, feature_names_in_
        As in scikit-learn. The classes are always 0 and 1.

    References
    ----------
    Wilton, Koay, Ko, Xu and Ye, "Positive-Unlabeled Learning using Random Forests via Recursive
    Greedy Risk Minimization", NeurIPS 2022.

    Examples
    --------
    >>> forest = puprior.PUExtraTrees(prior=0.3).fit(X, s)
    >>> forest.predict(X[:5]).shape
    (5,)
    """

    kind = "forest"
    _model: Trees

    def __init__(
        self,
        prior: float | str = "auto",
        *,
        n_estimators: int = 100,
        risk: str = "nnpu",
        loss: str = "quadratic",
        max_features: str | float | None = "sqrt",
        n_thresholds: int = 5,
        max_depth: int | None = None,
        min_samples_split: int = 2,
        min_samples_leaf: int = 1,
        random_state: Any = 0,
        n_jobs: int | None = -1,
        random_labels: bool = False,
    ) -> None:
        self.prior = prior
        self.n_estimators = n_estimators
        self.risk = risk
        self.loss = loss
        self.max_features = max_features
        self.n_thresholds = n_thresholds
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.random_state = random_state
        self.random_labels = random_labels
        self.n_jobs = n_jobs

    def fit(
        self,
        X: Any,
        y: Any,
        *,
        sample_weight: Any = None,
        groups: Any = None,
        bias: Any = None,
        checked: Any = None,
    ) -> Self:
        """Grow the trees.

        Parameters
        ----------
        X : array, sparse matrix or table
            As in :func:`puprior.estimate_prior`.
        y : array of shape (n_rows,)
            1 for labeled positives, and 0 or -1 for unlabeled rows.
        sample_weight : array of shape (n_rows,), optional
            How much each row counts among the rows of its own side. A weight of 2 acts as two
            copies, and the prior is a share of the unlabeled weight.
        groups, bias, checked : optional
            As in :func:`puprior.estimate_prior`.
        """
        more = {"groups": groups, "bias": bias, "checked": checked, "sample_weight": sample_weight}
        self._fit(*self._read_training(X, y, **more))
        return self

    def _fit(self, inputs: Inputs, settings: Settings) -> None:
        data, seed, threads = inputs.data, settings.seed, settings.n_jobs
        X = self._all_features(data, seed)
        labeled, weights = data.labeled, data.weights
        n_trees = check_count(self.n_estimators, "n_estimators")
        rules = self._rules(*X.shape)
        if rules.supervised and data.is_biased:
            raise InputError("risk='pn' takes the labels as complete, so it cannot allow for bias.")
        if rules.supervised and self._estimates_prior:
            prior = float(np.average(labeled, weights=weights))
        else:
            settings = replace(settings, finds_groups=not rules.supervised)
            result = self._assess(inputs, settings)
            prior = result.share.alpha
            weights = result.ranked.weights if result.ranked else weights
            if result.n_checked and not rules.supervised:
                rows = as_checked(result)
                X, labeled = X[rows], np.arange(len(rows)) >= result.n_unlabeled
                weights = None if data.weights is None else np.where(labeled, 1, data.weights[rows])

        # Weights are in units of 1 / (n_p n_u). They are then usually whole numbers, and a node
        # with exactly half or all of its weight positive is not decided by rounding.
        n_u, n_p = np.bincount(labeled, weights).tolist()
        rules = rules._replace(w_p=prior * n_u, w_u=n_p * (1 - prior if rules.supervised else 1.0))
        release_memory()
        trees = _grow(arrange(X, labeled, threads, weights), rules, n_trees, seed, threads)

        reduction, normalized = np.zeros((2, X.shape[1]))
        for nodes in trees:
            splits = nodes[nodes["feature"] >= 0]
            np.add.at(reduction, splits["feature"], splits["gain"] / (n_p * n_u))
            np.add.at(normalized, splits["feature"], splits["gain"] / splits["weight"])
        self.feature_importances_ = self._per_input_column(reduction / n_trees)
        self.normalized_importances_ = self._per_input_column(normalized / n_trees)
        self._model, self.prior_ = join(trees), prior

    @property
    def trees_(self) -> Trees:
        return self._model

    def _rules(self, n_rows: int, n_features: int) -> Rules:
        """The checked settings, still without weights: a mistake should not wait for the prior."""
        risk = check_choice(self.risk, "risk", RISKS)
        depth = n_rows if self.max_depth is None else check_count(self.max_depth, "max_depth")
        return Rules(
            w_p=math.nan,
            w_u=math.nan,
            supervised=risk == "pn",
            non_negative=risk != "upu",
            logistic=check_choice(self.loss, "loss", LOSSES) == "logistic",
            max_features=_feature_count(self.max_features, n_features),
            n_thresholds=check_count(self.n_thresholds, "n_thresholds"),
            max_depth=depth,
            min_samples_split=check_count(self.min_samples_split, "min_samples_split", least=2),
            min_samples_leaf=check_count(self.min_samples_leaf, "min_samples_leaf"),
        )

    def _per_input_column(self, importances: Floats) -> Floats:
        """Add up the features that one column was encoded as. A column left out gets 0."""
        if not self.encoder_.columns_:
            return importances
        position = {column.name: i for i, column in enumerate(self.encoder_.columns_)}
        rated = [column.name for column in self.encoder_.many_valued]
        sources = [position[name] for name in (*self.encoder_.sources, *rated)]
        return np.bincount(sources, importances, self.n_features_in_).astype(float)

    def _arrays(self) -> dict[str, np.ndarray]:
        return self.trees_._asdict() | {k: v for k, v in vars(self).items() if k in _IMPORTANCES}

    def _restore(self, arrays: Mapping[str, np.ndarray]) -> None:
        for name in (name for name in _IMPORTANCES if name in arrays):  # format 1 has none
            setattr(self, name, arrays[name])


def _grow(columns: Columns, rules: Rules, count: int, seed: int, threads: int) -> list[np.ndarray]:
    def grow(tree: int) -> np.ndarray:
        return grow_tree(columns, rules, np.random.default_rng(derive_seed(seed, "tree", tree)))

    return thread_map(grow, range(count), threads, "Growing trees")


def _feature_count(max_features: Any, n_features: int) -> int:
    by_rule = {None: n_features, "sqrt": math.sqrt(n_features), "log2": math.log2(n_features)}
    if isinstance(max_features, str | None) and max_features in by_rule:
        return max(1, math.ceil(by_rule[max_features]))
    if isinstance(max_features, Integral):
        return min(check_count(max_features, "max_features"), n_features)
    if isinstance(max_features, Real) and 0 < float(max_features) <= 1:
        return max(1, math.ceil(round(float(max_features) * n_features, 9)))
    raise InputError(
        "max_features must be 'sqrt', 'log2', None, a number of features or a share in (0, 1], "
        f"not {max_features!r}."
    )
