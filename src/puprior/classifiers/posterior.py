"""Calibrated probabilities of being positive, for the rows at hand and for new ones."""

from typing import Any, Self

import numpy as np
from sklearn.base import clone
from sklearn.model_selection import StratifiedKFold
from sklearn.utils import Tags, _safe_indexing, get_tags, indexable
from sklearn.utils.validation import check_is_fitted

import puprior
from puprior.base.arrays import Floats, Mask, Matrix
from puprior.base.checks import check_scores, check_seed
from puprior.base.errors import InputError
from puprior.base.parallel import thread_count
from puprior.base.seeds import derive_seed
from puprior.classifiers.base import (
    PUClassifier,
    read_labels,
    resolve_prior,
    two_columns,
    usable_prior,
)
from puprior.classifiers.calibration import calibrate
from puprior.classifiers.student.model import fit_student

FOLDS = 5


def posterior_from_scores(
    scores: Floats, labeled: Mask, alpha: float, purity: float = 1.0
) -> Floats:
    """Pr(y=1 | x) of each row from its out-of-sample score, as if the row were unlabeled."""
    return calibrate(scores, labeled, alpha, purity)(scores)


def out_of_sample_scores(X: Matrix, labeled: Mask, seed: int, n_jobs: int) -> Floats:
    """The scores that the default estimator of the prior uses."""
    from puprior.transforms.stack import stacked_scores

    return stacked_scores(X, labeled, seed, n_jobs)


class PosteriorClassifier(PUClassifier):
    """Calibrated probabilities of being positive, learned from positive and unlabeled rows.

    Rows are scored, out of sample, for how much they resemble the labeled ones. The prior turns
    those scores into Pr(y=1 | x) for a row from the same population as the unlabeled rows.

    Parameters
    ----------
    estimator : scikit-learn classifier or None, default=None
        What scores the rows. None uses the models of :func:`puprior.estimate_prior`, and takes
        missing values, sparse matrices, categories, dates and text. Any other classifier or
        pipeline gets ``X`` as it is, and is fitted five times, each without a fifth of the rows.
    prior : float or "auto", default="auto"
        Share of positives among the unlabeled rows; "auto" estimates it from the scores.
    random_state : int, NumPy generator or None, default=0
        Seeds everything, including each ``random_state`` of ``estimator`` that is None.
    n_jobs : int or None, default=-1
        Threads; -1 is every core. Results do not depend on it. ``estimator`` keeps its own.

    Attributes
    ----------
    prior_ : float
        The prior that was used.
    posterior_ : ndarray of shape (n_rows,)
        Each training row's out-of-sample probability, as if it were unlabeled. With an
        ``estimator`` that can memorise rows, use this and not ``predict_proba`` for those rows.
    estimators_ : list
        The fitted copies of ``estimator``, if there is one.
    classes_, n_features_in_, feature_names_in_
        As in scikit-learn. The classes are always 0 and 1.

    References
    ----------
    Jain, White and Radivojac, "Estimating the class prior and posterior from noisy positives and
    unlabeled data", NIPS 2016.
    """

    def __init__(
        self,
        estimator: Any = None,
        prior: float | str = "auto",
        *,
        random_state: Any = 0,
        n_jobs: int | None = -1,
    ) -> None:
        self.estimator = estimator
        self.prior = prior
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any) -> Self:
        """``y`` is 1 for labeled positives, and 0 or -1 for unlabeled rows."""
        seed, threads = check_seed(self.random_state), thread_count(self.n_jobs)
        fit = self._fit_default if self.estimator is None else self._fit_estimator
        self.prior_ = fit(X, y, seed, threads)
        return self

    def predict_proba(self, X: Any) -> Floats:
        """The probabilities of being negative and of being positive."""
        check_is_fitted(self, "prior_")
        if not hasattr(self, "estimators_"):
            return two_columns(self.student_.probabilities(self._read(X), self.n_jobs))
        each = [self.calibration_(_scores(estimator, X)) for estimator in self.estimators_]
        return two_columns(np.mean(each, axis=0))

    def _fit_default(self, X: Any, s: Any, seed: int, threads: int) -> float:
        X, labeled = self._read_training(X, s)
        prior, scores = self._given_prior(labeled), None
        if prior is None:
            estimate = puprior.estimate_prior(X, labeled, random_state=seed, n_jobs=threads)
            prior, scores = usable_prior(estimate.alpha, labeled), estimate.scores
        if scores is None:
            scores = out_of_sample_scores(X, labeled, seed, threads)
        self.posterior_ = posterior_from_scores(scores, labeled, prior)
        self.student_ = fit_student(X, labeled, self.posterior_, prior, seed, threads)
        return prior

    def _fit_estimator(self, X: Any, s: Any, seed: int, threads: int) -> float:
        self._forget()
        (X,) = indexable(X)
        labeled = read_labels(s, X.shape[0] if hasattr(X, "shape") else len(X))
        prior = self._given_prior(labeled)
        self.estimators_, scores = _cross_fit(self.estimator, X, labeled, seed)
        if prior is None:
            found = puprior.estimate_prior_from_scores(
                scores, labeled, random_state=seed, n_jobs=threads
            )
            prior = usable_prior(found.alpha, labeled)
        self.calibration_ = calibrate(scores, labeled, prior)
        self.posterior_, self.classes_ = self.calibration_(scores), np.array([0, 1])
        for name in ("n_features_in_", "feature_names_in_"):
            if hasattr(self.estimators_[0], name):
                setattr(self, name, getattr(self.estimators_[0], name))
        return prior

    def _given_prior(self, labeled: Mask) -> float | None:
        """None if the prior is to be estimated."""
        if isinstance(self.prior, str) and self.prior == "auto":
            return None
        return resolve_prior(self.prior, None, labeled, seed=0, n_jobs=1)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        if self.estimator is not None:
            tags.input_tags = get_tags(self.estimator).input_tags
        return tags


def _cross_fit(estimator: Any, X: Any, labeled: Mask, seed: int) -> tuple[list[Any], Floats]:
    """Fitted copies of ``estimator``, and each row's score from the one that did not see it."""
    s, scores, fitted = labeled.astype(int), np.empty(len(labeled)), []
    if (fewest := int(np.bincount(s).min())) < 2:
        raise InputError(
            "s has only 1 sample of one class. Scoring rows out of sample takes at least "
            "2 labeled and 2 unlabeled rows."
        )
    folds = StratifiedKFold(min(FOLDS, fewest), shuffle=True, random_state=seed)
    for fold, (train, test) in enumerate(folds.split(s, s)):
        model = _seeded(estimator, derive_seed(seed, "fold", fold))
        model.fit(_safe_indexing(X, train), s[train])
        scores[test] = _scores(model, _safe_indexing(X, test))
        fitted.append(model)
    return fitted, check_scores(scores)


def _seeded(estimator: Any, seed: int) -> Any:
    unset = [
        name
        for name, value in estimator.get_params().items()
        if name.split("__")[-1] == "random_state" and value is None
    ]
    return clone(estimator).set_params(**dict.fromkeys(unset, seed))


def _scores(model: Any, X: Any) -> Floats:
    if hasattr(model, "decision_function"):
        return model.decision_function(X)
    if hasattr(model, "predict_proba"):
        return model.predict_proba(X)[:, 1]
    raise InputError(
        f"estimator must have decision_function or predict_proba, and {type(model).__name__} has "
        "neither. Pass a classifier such as LogisticRegression(), or None."
    )
