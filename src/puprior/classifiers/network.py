"""A neural network trained on the unbiased or the non-negative PU risk."""

import math
import warnings
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
from scipy import sparse

from puprior.base.arrays import Floats, Matrix
from puprior.base.checks import check_choice, check_count
from puprior.base.devices import import_torch, torch_device
from puprior.base.errors import InputError
from puprior.base.sampling import evenly_spaced
from puprior.classifiers.base import PUClassifier, as_checked
from puprior.classifiers.perceptron import Perceptron
from puprior.inputs import Inputs
from puprior.prior.settings import Settings

RISKS = ("nnpu", "upu")


class PUNetwork(PUClassifier):
    """A multilayer perceptron learned from positive and unlabeled rows. Fitting needs torch.

    Adam descends a PU estimate of the sigmoid loss. Each hidden layer is linear, batch-normalised
    and rectified. Dense columns are standardised, and a missing value is taken as the mean; sparse
    columns are divided by their greatest magnitude, and a missing value is taken as 0.

    Parameters
    ----------
    prior : float or "auto", default="auto"
        Share of positives among the unlabeled rows; "auto" calls :func:`puprior.estimate_prior`.
    risk : {"nnpu", "upu"}, default="nnpu"
        "upu" is unbiased, but a flexible network drives it below zero by memorising the labeled
        rows. "nnpu" steps back whenever a batch's risk on negatives is below zero.
    hidden : sequence of int, default=(100,)
        Widths of the hidden layers. An empty sequence gives a linear model.
    epochs : int, default=100
        Passes over the unlabeled rows.
    batch_size : int, default=512
        Rows in a batch, roughly. Every batch has labeled rows, reused if there are few.
    learning_rate : float, default=0.001
        Adam's step size.
    weight_decay : float, default=0.005
        L2 penalty on all parameters.
    device : str, default="auto"
        A torch device; "auto" is the GPU when there is one. Prediction uses NumPy alone.
    random_labels : bool, default=False
        As in :func:`puprior.estimate_prior`.
    random_state : int, NumPy generator or None, default=0
        Seeds the initial weights, the batches and the estimate of the prior.

    Attributes
    ----------
    prior_ : float
        The prior that was used.
    risk_curve_ : ndarray of shape (epochs,)
        The chosen risk estimator, averaged over each epoch's batches.
    layers_ : list of (weights, bias)
        The network on scaled columns, with batch normalisation folded in.
    classes_, n_features_in_, feature_names_in_
        As in scikit-learn. The classes are always 0 and 1.

    References
    ----------
    Kiryo, Niu, du Plessis and Sugiyama, "Positive-Unlabeled Learning with Non-Negative Risk
    Estimator", NIPS 2017: Algorithm 1 with beta = 0 and gamma = 1.

    Examples
    --------
    >>> network = puprior.PUNetwork(prior=0.3, epochs=5).fit(X, s)
    >>> network.risk_curve_.shape
    (5,)
    """

    kind = "network"
    _model: Perceptron

    def __init__(
        self,
        prior: float | str = "auto",
        *,
        risk: str = "nnpu",
        hidden: Sequence[int] = (100,),
        epochs: int = 100,
        batch_size: int = 512,
        learning_rate: float = 1e-3,
        weight_decay: float = 5e-3,
        device: str = "auto",
        random_state: Any = 0,
        random_labels: bool = False,
    ) -> None:
        self.prior = prior
        self.risk = risk
        self.hidden = hidden
        self.epochs = epochs
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.weight_decay = weight_decay
        self.device = device
        self.random_state = random_state
        self.random_labels = random_labels

    def _fit(self, inputs: Inputs, settings: Settings) -> None:
        import_torch("PUNetwork")
        from puprior.classifiers.network_training import Plan, train

        plan = Plan(
            non_negative=check_choice(self.risk, "risk", RISKS) == "nnpu",
            hidden=_check_widths(self.hidden),
            epochs=check_count(self.epochs, "epochs"),
            batch_size=check_count(self.batch_size, "batch_size", least=2),
            learning_rate=_check_rate(self.learning_rate, "learning_rate", may_be_zero=False),
            weight_decay=_check_rate(self.weight_decay, "weight_decay", may_be_zero=True),
            device=torch_device(self.device),
        )
        labeled, seed = inputs.data.labeled, settings.seed
        X, result = self._all_features(inputs.data, seed), self._assess(inputs, settings)
        prior = result.share.alpha
        if result.n_checked:
            rows = as_checked(result)
            X, labeled = X[rows], np.arange(len(rows)) >= result.n_unlabeled
        elif result.ranked and (weights := result.ranked.weights) is not None:
            # Each labeled row is replaced by one that is drawn by weight.
            rows = np.arange(len(labeled))
            rows[labeled] = evenly_spaced(rows[labeled], labeled.sum(), weights[labeled])
            X = X[rows]
        untrained = Perceptron(*_centre_and_scale(X), [])
        layers, self.risk_curve_ = train(untrained.scaled(X), labeled, prior, plan, seed)
        self._model = untrained._replace(layers=layers)
        self.prior_ = prior

    def decision_function(self, X: Any) -> Floats:
        """The network's output, which is above 0 for the rows judged positive.

        Parameters
        ----------
        X : array, sparse matrix or table
            Rows with the columns that the model was fitted to.
        """
        rows = self._read(X)
        return self._model.outputs(rows)

    @property
    def layers_(self) -> list[tuple[Floats, Floats]]:
        return self._model.layers

    def _arrays(self) -> dict[str, np.ndarray]:
        return {**self._model.stored(), "risk_curve": self.risk_curve_}

    def _restore(self, arrays: Mapping[str, np.ndarray]) -> None:
        self.hidden, self.risk_curve_ = _check_widths(self.hidden), arrays["risk_curve"]
        if [len(bias) for _, bias in self.layers_] != [*self.hidden, 1]:
            raise InputError("Its layers are not those of its settings.")


def _centre_and_scale(X: Matrix) -> tuple[Floats, Floats]:
    """A column that does not vary gets an infinite scale, and so is ignored."""
    if sparse.issparse(X):
        centre, scale = np.zeros((2, X.shape[1]), X.dtype)
        np.fmax.at(scale, X.indices, np.abs(X.data))
        return centre, np.where(scale > 0, scale, np.inf)
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # of empty columns
        centre, scale = np.nanmean(X, 0, np.float64), np.nanstd(X, 0, np.float64)
        varies = (np.nanmax(X, 0) > np.nanmin(X, 0)) & (scale > 0)
    return np.nan_to_num(centre).astype(X.dtype), np.where(varies, scale, np.inf).astype(X.dtype)


def _check_widths(hidden: Any) -> tuple[int, ...]:
    widths = hidden if np.iterable(hidden) else [hidden]
    return tuple(check_count(width, "Each width in hidden") for width in widths)


def _check_rate(value: Any, name: str, may_be_zero: bool) -> float:
    if isinstance(value, Real) and (0 < float(value) < math.inf or (may_be_zero and value == 0)):
        return float(value)
    raise InputError(f"{name} must be {'0 or ' * may_be_zero}a positive number, not {value!r}.")
