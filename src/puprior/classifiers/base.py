"""What the classifiers share: reading ``X`` and ``s``, settling the prior, and being saved."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from numbers import Real
from os import PathLike
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse
from scipy.special import expit, logit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from puprior.base.arrays import Floats, Ints, Mask, Matrix
from puprior.base.checks import check_flag, check_fraction, check_labels, check_seed
from puprior.base.errors import EstimateWarning, InputError, advice
from puprior.base.parallel import thread_count
from puprior.base.sampling import draw_folds, evenly_spaced
from puprior.base.seeds import derive_seed
from puprior.base.stored import in_memory
from puprior.classifiers.batches import BatchShare
from puprior.classifiers.fitted import Fitted, Model
from puprior.classifiers.model_file import Stored, write_model
from puprior.classifiers.reference import Reference
from puprior.data.encoder import Files
from puprior.data.frames import aligned, as_frame, index_of
from puprior.data.groups import with_found_groups
from puprior.data.ledger import Ledger
from puprior.data.object import Data
from puprior.inputs import Inputs, read_inputs
from puprior.pipeline import Result, assess, prepared
from puprior.prior.settings import Settings
from puprior.scoring.calibration import shifted
from puprior.scoring.level_rates import held_out_rates, rate_table, with_rates

_FOLDS, _PROBED_VALUES = 5, 200_000
SHARPNESS = 6  # set by hand
_OF_THIS_MACHINE = ("n_jobs", "device")


class PUClassifier(ClassifierMixin, BaseEstimator):
    """A scikit-learn classifier that learns from PU labels and predicts 1 or 0.

    A subclass learns in ``_fit``, which sets the ``_model`` that scores rows, and ends by setting
    ``prior_``. ``_arrays`` and ``_restore`` take it to a file and back.
    """

    kind: ClassVar[str]
    prior: float | str
    random_state: Any
    random_labels: bool
    _model: Model
    _rates: Floats | None = None
    _reference: Reference | None = None

    def fit(
        self, X: Any, y: Any, *, groups: Any = None, bias: Any = None, checked: Any = None
    ) -> Self:
        """Settle the prior, and fit the model.

        Parameters
        ----------
        X : array, sparse matrix or table
            As in :func:`puprior.estimate_prior`.
        y : array of shape (n_rows,)
            1 for labeled positives, and 0 or -1 for unlabeled rows.
        groups, bias, checked : optional
            As in :func:`puprior.estimate_prior`.
        """
        self._fit(*self._read_training(X, y, groups=groups, bias=bias, checked=checked))
        return self

    def _fit(self, inputs: Inputs, settings: Settings) -> None:
        raise NotImplementedError

    def predict_proba(self, X: Any) -> Floats:
        """A column for class 0 and one for class 1. Only ``PosteriorClassifier``'s are calibrated.

        A forest gives the shares of its trees' votes, and a network the sigmoid of its output.

        Parameters
        ----------
        X : array, sparse matrix or table
            Rows with the columns that the model was fitted to.
        """
        rows, fitted = self._read(X), self._fitted
        positive = fitted.model.probabilities(rows, fitted.n_jobs)
        return np.column_stack([1 - positive, positive])

    def predict(self, X: Any) -> Ints:
        """1 for the rows judged positive, 0 for the others.

        Parameters
        ----------
        X : array, sparse matrix or table
            Rows with the columns that the model was fitted to.
        """
        return (self.predict_proba(X)[:, 1] > 0.5).astype(np.int64)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of rows whose prediction is ``y``, in which -1 counts as 0.

        With PU labels for ``y``, every hidden positive that the model finds counts as a mistake.
        :mod:`puprior.metrics` allows for them.

        Parameters
        ----------
        X : array, sparse matrix or table
            Rows with the columns that the model was fitted to.
        y : array of shape (n_rows,)
            The true classes.
        sample_weight : array of shape (n_rows,), optional
            How much each row counts.
        """
        y = np.asarray(aligned(y, index_of(X), "y"))
        weights = aligned(sample_weight, index_of(X), "sample_weight")
        return float(super().score(X, np.where(y == -1, 0, y), weights))

    def estimate_share(self, X: Any, *, level: float = 0.9) -> BatchShare:
        """The share of positives in a later batch, which may differ from the fitted prior.

        It assumes that each class still looks as it did, and warns of columns that show otherwise.

        Parameters
        ----------
        X : array, sparse matrix or table
            The batch.
        level : float
            Coverage of the interval.

        Returns
        -------
        BatchShare
            Its ``alpha`` and ``interval``, and ``probabilities`` that are adjusted to that share.

        Examples
        --------
        >>> model = puprior.PosteriorClassifier().fit(X, s)
        >>> round(model.estimate_share(X[s == 0]).alpha, 1)
        0.3
        """
        fitted = self._fitted
        scored = fitted.score(X if fitted.encoder is None else self._validated(X, reset=False))
        return fitted.share(*scored, check_fraction(level, "level"))

    @property
    def prior_interval_(self) -> tuple[float, float]:
        """The 90 % interval of ``prior_``; that figure twice if it was given."""
        return self._reference.ends if self._reference else (self.prior_, self.prior_)

    @property
    def _fitted(self) -> Fitted:
        check_is_fitted(self)
        parts = self.encoder_, self._rates, self._model, self._reference
        return Fitted(self.kind, self.prior_, *parts, getattr(self, "n_jobs", 1))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the fitted model to ``path``, for :func:`puprior.load` and ``puprior predict``.

        Parameters
        ----------
        path : str or path
            The file holds values and words of the training rows, so share it as carefully as those.

        Examples
        --------
        >>> puprior.PUExtraTrees(prior=0.3).fit(X, s).save("model.pu")
        """
        check_is_fitted(self)
        arrays = self._arrays() | ({} if self._rates is None else {"rates": self._rates})
        arrays |= self._reference.stored() if self._reference else {}
        settings = {k: v for k, v in self.get_params().items() if k not in _OF_THIS_MACHINE}
        n_features, encoder = len(self.encoder_.get_feature_names_out()), self.encoder_.to_dict()
        write_model(path, Stored(self.kind, self.prior_, n_features, settings, encoder, arrays))

    def _arrays(self) -> dict[str, np.ndarray]:
        raise NotImplementedError

    def _restore(self, arrays: Mapping[str, np.ndarray]) -> None:
        """Take over what ``_arrays`` gave beside the model."""

    def _read_training(self, X: Any, s: Any, **more: Any) -> tuple[Inputs, Settings]:
        """Check the arguments of ``fit``. A fit that fails must not leave the last model behind."""
        for name in [name for name in vars(self) if name.endswith("_") and name[0] != "_"]:
            delattr(self, name)
        if not self._estimates_prior and not (isinstance(self.prior, Real) and 0 < self.prior < 1):
            raise InputError(
                f"prior must be 'auto' or a number strictly between 0 and 1, not {self.prior!r}. "
                "It is the share of positives among the unlabeled rows."
            )
        self.classes_, self._rates, self._reference = np.array([0, 1]), None, None
        labeled = _check_target(aligned(s, index_of(X), "y"))
        if (scorer := getattr(self, "estimator", None)) is None:
            data, ledger, ranking = read_inputs(self._validated(X, reset=True), labeled, **more)
        else:
            data, ledger, ranking = read_inputs(X, labeled, "rows for a model", **more)
        if data.weights is not None and not (kept := data.weights > 0).all():
            data, ledger = data.take(kept), Ledger.of(ledger.outcomes(len(kept))[kept])
            ranking = None
        prior = None if self._estimates_prior else float(self.prior)
        seed, threads = check_seed(self.random_state), thread_count(getattr(self, "n_jobs", -1))
        vouched = check_flag(self.random_labels, "random_labels")
        settings = Settings(
            seed=seed, n_jobs=threads, prior=prior, scorer=scorer, random_labels=vouched
        )
        # Where the labels are complete, a column that gives them away is simply a good one.
        data = data if getattr(self, "risk", None) == "pn" else prepared(data, settings)
        if scorer is None:
            self._adopt(data.encoder)
        return Inputs(data, ledger, ranking), settings

    def _adopt(self, encoder: Any, like: Any = None) -> None:
        """Keep the encoder, and report its columns; without one, those of the model ``like``."""
        self.encoder_ = encoder
        for name in "n_features_in_", "feature_names_in_":
            if hasattr(encoder or like, name):
                setattr(self, name, getattr(encoder or like, name))

    def _read(self, X: Any) -> Matrix:
        """New rows as the model takes them: as a rule a float array or CSR matrix, with NaN."""
        check_is_fitted(self)
        if self.encoder_ is None:
            return X
        return self._fitted.rows(self.encoder_.encode(self._validated(X, reset=False)))

    def _all_features(self, data: Data, seed: int) -> Matrix:
        """As :meth:`_features`, for a model that reads all rows, and in single precision."""
        X = in_memory(self._features(data, seed), type(self).__name__)
        some = sparse.coo_matrix(X[:: 1 + X.size // _PROBED_VALUES])
        limits, sizes = np.finfo(np.float32), np.abs(some.data)
        lost = np.bincount(some.col, (sizes < limits.tiny) | (sizes > limits.max), X.shape[1])
        if lost.max() > some.shape[0] / 50:
            warnings.warn(
                f"Column {lost.argmax()} has values too small or too large for single precision, "
                "which this model cannot tell apart. Take their logarithm, or pass a DataFrame.",
                EstimateWarning,
                stacklevel=3,
            )
        return X

    def _features(self, data: Data, seed: int) -> Matrix:
        """The training rows' features, then a column of rates for each category with many values.

        New rows will get the rates of all training rows; these get those of the other folds.
        """
        if data.levels is None:
            return data.X
        self._rates = rate_table(data.levels, data.labeled, self.encoder_.n_levels)
        rng = np.random.default_rng(derive_seed(seed, "rates"))
        folds = draw_folds(data.labeled, _FOLDS, rng, with_found_groups(data).groups)
        return with_rates(data.X, held_out_rates(data.levels, data.labeled, folds))

    def _validated(self, X: Any, reset: bool) -> Any:
        """A plain matrix gets scikit-learn's own checks, whose wording its tools rely on."""
        if isinstance(X, Inputs | Files) or as_frame(X) is not None:
            return X
        forms = {"accept_sparse": "csr", "dtype": (np.float32, np.float64)}
        with _as_input_error():
            return validate_data(self, X, reset=reset, ensure_all_finite="allow-nan", **forms)

    @property
    def _estimates_prior(self) -> bool:
        return isinstance(self.prior, str) and self.prior == "auto"

    def _assess(self, inputs: Inputs, settings: Settings) -> Result:
        """The pipeline's result, with a share that a model can be fitted to."""
        result = assess(*inputs, settings)
        result.share.warn(stacklevel=4)
        # At a prior of 0 or 1, all rows would get the same answer.
        alpha, half_a_row = result.share.alpha, 0.5 / result.n_unlabeled
        usable = float(np.clip(alpha, half_a_row, 1 - half_a_row))
        if result.share.rests_on != "given" and usable != alpha:
            warnings.warn(
                f"The estimated prior is {alpha:.3g}: the unlabeled rows seem to hold one "
                f"class only. Fitting with {usable:.3g}; pass {advice('prior=', '--prior')} if you "
                "know better.",
                EstimateWarning,
                stacklevel=3,
            )
            result = replace(result, share=replace(result.share, alpha=usable))
        self._reference = Reference.learn(result)
        return result

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "prior_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.sparse = True
        tags.input_tags.allow_nan = True
        return tags


def as_checked(result: Result) -> Ints:
    """The rows to fit to once some are checked: hidden positives take the known ones' places.

    They are drawn by their probabilities, which know of the checks, and lack the labels' bias.
    """
    pile, chances = np.flatnonzero(~result.labeled), result.row_probabilities[~result.labeled]
    size = max(result.n_labeled, round(chances.sum()))
    # These models only vote, so sharper chances spare them noise and cost them no calibration.
    chances = shifted(expit(SHARPNESS * logit(chances)), np.ones(len(pile)), chances.mean())
    # In the order of their probabilities, so that every level of those gets its due.
    order = np.argsort(chances, kind="stable")
    weights = (chances * result.data.relative_weights[pile])[order] + 1e-12
    return np.r_[pile, pile[order[evenly_spaced(np.arange(len(pile)), size, weights)]]]


def restored(family: type[PUClassifier], stored: Stored) -> PUClassifier:
    """The classifier whose ``save`` gave ``stored``."""
    model, fitted = family(**stored.settings), Fitted.restore(stored)
    model._adopt(fitted.encoder)
    model._model, model._rates, model._reference = fitted.model, fitted.rates, fitted.reference
    model._restore(stored.arrays)
    model.classes_, model.prior_ = np.array([0, 1]), stored.prior
    return model


def _check_target(s: Any) -> Mask:
    """``check_labels``, with the warnings and wording that scikit-learn expects."""
    with _as_input_error():
        s = column_or_1d(s, warn=True)
    try:
        return check_labels(s, len(s))
    except InputError as error:
        # scikit-learn's tools recognise these two mistakes by their wording.
        kind = type_of_target(s) if s.dtype.kind in "iuf" and np.isfinite(s).all() else None
        if kind in ("continuous", "multiclass"):
            raise InputError(
                f"{error} Only binary classification is supported. The target is {kind}."
            ) from None
        raise


@contextmanager
def _as_input_error() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise InputError(str(error)) from error
