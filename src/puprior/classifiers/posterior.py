"""Calibrated probabilities of being positive, for the rows at hand and for new ones."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.utils import Tags, get_tags

from puprior.base.arrays import Floats
from puprior.base.errors import InputError
from puprior.classifiers.base import PUClassifier
from puprior.data.frames import without
from puprior.inputs import Inputs
from puprior.pipeline import calibration_of
from puprior.prior.settings import Settings
from puprior.scoring.calibration import Calibration, shifted, spread_side
from puprior.scoring.own_model import model_scores
from puprior.scoring.student import fit_student
from puprior.scoring.student_model import Student


class Committee(NamedTuple):
    """The copies of the caller's model that scored the folds. Their probabilities are averaged."""

    copies: Sequence[Any]
    calibration: Calibration
    withheld: Sequence[Any]

    def probabilities(self, X: Any, n_jobs: int | None = 1) -> Floats:
        X = without(X, self.withheld)
        return np.mean([self.calibration(model_scores(copy, X)) for copy in self.copies], axis=0)


class PosteriorClassifier(PUClassifier):
    """Calibrated probabilities of being positive, learned from positive and unlabeled rows.

    Rows are scored, out of sample, for how much they resemble the labeled ones. The prior turns
    those scores into Pr(y=1 | x) for a row from the same population as the unlabeled rows.

    Parameters
    ----------
    estimator : scikit-learn classifier or None, default=None
        What scores the rows. None uses the models of :func:`puprior.estimate_prior`, and takes
        missing values, sparse matrices, categories, dates and text. Any other classifier or
        pipeline is fitted five times, each without a fifth of the rows. It gets ``X`` as it is,
        or encoded if it refuses a table's categories, dates or text.
    prior : float or "auto", default="auto"
        Share of positives among the unlabeled rows; "auto" estimates it from the scores.
    random_state : int, NumPy generator or None, default=0
        Seeds everything, including each ``random_state`` of ``estimator`` that is None.
    random_labels : bool, default=False
        As in :func:`puprior.estimate_prior`.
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

    Examples
    --------
    >>> model = puprior.PosteriorClassifier().fit(X, s)
    >>> model.predict_proba(X[:5]).shape
    (5, 2)
    """

    kind = "posterior"
    _model: Student | Committee

    def __init__(
        self,
        estimator: Any = None,
        prior: float | str = "auto",
        *,
        random_state: Any = 0,
        n_jobs: int | None = -1,
        random_labels: bool = False,
    ) -> None:
        self.estimator = estimator
        self.prior = prior
        self.random_state = random_state
        self.random_labels = random_labels
        self.n_jobs = n_jobs

    def _fit(self, inputs: Inputs, settings: Settings) -> None:
        own, result = self.estimator is not None, self._assess(inputs, settings)
        data, ranking, prior = result.data, result.first_ranking, result.share.alpha
        is_kept = own and ranking.weights is None
        used = ranking if is_kept else result.row_ranking
        calibration = calibration_of(result, used)
        if result.n_checked:
            # That map is for the open rows, but new rows are like the whole pile.
            pile = spread_side(used.scores, ~data.labeled, calibration.knots, data.weights)
            calibration = Calibration(
                calibration.knots, shifted(calibration.probabilities, pile, prior)
            )
        self.posterior_ = calibration(used.scores)
        if own:
            self.estimators_ = ranking.copies
        if is_kept:
            self._model = Committee(ranking.copies, calibration, data.withheld)
            self._adopt(ranking.encoder, like=ranking.copies[0])
        elif data.X is None:
            raise InputError(
                "To allow for bias, X must be a matrix or a table that can be encoded."
            )
        else:
            # The caller's model has learned the bias, so new rows cannot go through it either.
            self._adopt(data.encoder)
            targets = np.where(np.isnan(result.outcomes), self.posterior_, result.outcomes)
            rows = self._features(data, settings.seed), data.labeled, targets
            self._model = fit_student(*rows, prior, settings.seed, settings.n_jobs, ranking.weights)
            if result.ledger:
                self._model = self._model.like(self.posterior_, rows[0], ~data.labeled)
        if self._reference:
            self._reference = self._reference.with_spreads(self.posterior_, data.labeled)
        self.prior_ = prior

    def _arrays(self) -> dict[str, np.ndarray]:
        if self.estimator is not None or isinstance(self._model, Committee):
            raise InputError(
                "A model file holds no code, so it cannot hold your own estimator. "
                "Fit with estimator=None, or store this object with joblib.dump."
            )
        return {name: array for part in self._model for name, array in part._asdict().items()}

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        if self.estimator is not None:
            tags.input_tags = get_tags(self.estimator).input_tags
        return tags
