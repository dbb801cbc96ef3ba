"""The public functions: check the input, prepare what the method reads, and run it."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from puprior.base.arrays import Floats, Mask, Matrix, fill_missing
from puprior.base.checks import (
    check_count,
    check_fraction,
    check_labels,
    check_matrix,
    check_scores,
    check_seed,
)
from puprior.base.errors import EstimateWarning, InputError
from puprior.base.parallel import thread_count
from puprior.base.ranks import auc_pu
from puprior.curve.distances import Metric
from puprior.curve.space import space_curve
from puprior.estimators.registry import Reads, check_options, find_method
from puprior.estimators.run import run_method
from puprior.estimators.types import Estimate, Sample


def estimate_prior(
    X: Any,
    s: Any,
    method: str = "auto",
    level: float = 0.9,
    noisy: bool = False,
    options: Mapping[str, Any] | None = None,
    random_state: Any = 0,
    n_jobs: int | None = -1,
) -> Estimate:
    """Estimate the share of positives among the unlabeled rows.

    Parameters
    ----------
    X : array, sparse matrix or DataFrame of shape (n_rows, n_features)
        Missing values are allowed. A DataFrame may hold categories, dates and text.
    s : array of shape (n_rows,)
        1 or True for labeled positives; 0, -1 or False for unlabeled rows.
    method : str
        One of ``puprior.METHODS``.
    level : float
        Coverage of the interval and of the upper bound, for methods that give them.
    noisy : bool
        Allow for negatives among the labeled rows, and estimate their share too.
    options : dict
        The method's own settings. An unknown key is an error.
    random_state : int, NumPy generator or None
    n_jobs : int
        Threads; -1 uses every core. The result does not depend on it.

    Returns
    -------
    Estimate
        With ``alpha``, ``pooled_prior``, ``label_frequency`` and ``warnings``; and ``interval``,
        ``upper_bound``, ``auc_pu``, ``scores`` and ``curve``, each None if the method has none.
    """
    options = check_options(method, options)
    X, labeled, names = _read(X, s, options.get("metric"))
    inputs = _Inputs(replace(_sample(X, labeled, level, random_state, n_jobs), names=names))
    reads = Reads.ANYTHING if options.get("metric") == "precomputed" else find_method(method).reads
    return _estimate(method, *inputs.prepare(reads), noisy, options)


def estimate_prior_from_scores(
    scores: Any,
    s: Any,
    method: str = "auto",
    level: float = 0.9,
    noisy: bool = False,
    options: Mapping[str, Any] | None = None,
    random_state: Any = 0,
    n_jobs: int | None = -1,
) -> Estimate:
    """Estimate the share of positives among the unlabeled rows from a model's scores.

    Parameters
    ----------
    scores : array of shape (n_rows,)
        Higher for more positive rows, and out of sample: a model scores the rows that it was fitted
        on too well, which makes the estimate too low. ``distcurve_multi`` also takes a column for
        each of several models. Methods that read features get the score as their one feature.

    The other parameters and the result are those of :func:`estimate_prior`.
    """
    reads, options = find_method(method).reads, check_options(method, options)
    if reads is Reads.ALL_SCORES and np.ndim(scores) == 2:
        values = np.column_stack([check_scores(column) for column in np.asarray(scores).T])
        scores = values.mean(axis=1)
    else:
        scores = check_scores(scores)
        values = scores if reads in (Reads.SCORE, Reads.ANYTHING) else scores[:, None]
    labeled = check_labels(s, len(scores), "scores")
    sample = _sample(values, labeled, level, random_state, n_jobs)
    return _estimate(method, sample, scores, noisy, options)


def distance_curve(
    X: Any,
    s: Any,
    metric: Metric = "euclidean",
    repeats: int = 10,
    random_state: Any = 0,
    n_jobs: int | None = -1,
) -> Floats:
    """Draw a labeled positive, remove its nearest unlabeled row, and note the distance, to the end.

    Parameters
    ----------
    X : array, sparse matrix or DataFrame
        One score per row, or features, which are used as they are.
    s : array of shape (n_rows,)
        1 or True for labeled positives; 0, -1 or False for unlabeled rows.
    metric : str or callable
        "euclidean", "cityblock", "yang1", "yang2", a function of two rows, or "precomputed":
        ``X`` then holds distances, between all rows or from labeled to unlabeled rows.
    repeats : int
        Runs to average.

    Returns
    -------
    array of shape (n_unlabeled,)
        The mean distance at each step. It rises once the unlabeled positives are used up.
    """
    X, labeled, _ = _read(X, s, metric)
    if fill_missing(X) is not X:
        raise InputError("X has NaN values, which have no distance. Fill them or drop those rows.")
    repeats, seed = check_count(repeats, "repeats"), check_seed(random_state)
    return space_curve(X, labeled, metric, repeats, seed, n_jobs)


def method_runner(
    X: Any, s: Any, names: Sequence[str] | None = None, random_state: Any = 0, n_jobs: int = -1
) -> Callable[[str], Estimate]:
    """:func:`estimate_prior` as a function of the method, fitting the transforms once for all."""
    X, labeled, own_names = _read(X, s, None)
    sample = _sample(X, labeled, Sample.level, random_state, n_jobs)
    inputs = _Inputs(replace(sample, names=tuple(names) if names else own_names))
    return lambda method: _estimate(method, *inputs.prepare(find_method(method).reads), False, {})


def _read(X: Any, s: Any, metric: Metric | None) -> tuple[Matrix, Mask, tuple[str, ...] | None]:
    names = tuple(map(str, X.columns)) if hasattr(X, "columns") else None
    if hasattr(X, "iloc") and names and any(dtype.kind not in "biuf" for dtype in X.dtypes):
        from puprior.tables.encoding import Encoder

        encoder = Encoder.fit(X)
        X, names = encoder.transform(X), tuple(encoder.names)
    elif hasattr(X, "iloc"):
        X = X.to_numpy(dtype=np.float64, na_value=np.nan)
    X = check_matrix(X)
    return X, check_labels(s, np.size(s) if metric == "precomputed" else X.shape[0]), names


def _sample(values: Matrix, labeled: Mask, level: float, state: Any, n_jobs: int | None) -> Sample:
    level = check_fraction(level, "level")
    return Sample(values, labeled, check_seed(state), thread_count(n_jobs), level)


@dataclass
class _Inputs:
    """What each kind of method reads, made from the features when first needed."""

    raw: Sample

    def prepare(self, reads: Reads) -> tuple[Sample, Floats | None]:
        """The method's sample, and the selected transform's scores if it rests on any."""
        if reads is Reads.ANYTHING:
            return self.raw, None
        if reads is Reads.FEATURES:
            return replace(self.raw, values=self._filled), None
        best, every = self._scores
        return replace(self.raw, values=best if reads is Reads.SCORE else every, names=None), best

    @cached_property
    def _filled(self) -> Matrix:
        return fill_missing(self.raw.values)

    @cached_property
    def _scores(self) -> tuple[Floats, Floats]:
        from puprior.transforms.paper import score_all
        from puprior.transforms.selection import select

        labeled, seed = self.raw.labeled, self.raw.seed
        scores = score_all(self._filled, labeled, seed=seed, n_jobs=self.raw.n_jobs)
        best = select(scores, labeled, seed=seed)
        return scores[best], np.column_stack(list(scores.values()))


def _estimate(
    method: str, sample: Sample, scores: Floats | None, noisy: bool, options: dict[str, Any]
) -> Estimate:
    run = partial(run_method, method, options=options)
    if noisy:
        from puprior.estimators.noisy import estimate_noisy

        finding, purity = estimate_noisy(run, sample)
    else:
        finding, purity = run(sample), 1.0
    scores = scores if finding.scores is None else finding.scores
    for message in finding.warnings:
        warnings.warn(message, EstimateWarning, stacklevel=3)
    return Estimate(
        **vars(replace(finding, scores=scores)),
        method=method,
        labeled=sample.labeled,
        n_labeled=sample.n_labeled,
        n_unlabeled=sample.n_unlabeled,
        auc_pu=None if scores is None else auc_pu(scores, sample.labeled),
        level=sample.level,
        purity=purity,
    )
