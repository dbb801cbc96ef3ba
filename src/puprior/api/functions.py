"""The public functions: check the arguments, and call the pipeline."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from puprior.api.estimate import Estimate
from puprior.base.arrays import Floats, fill_missing
from puprior.base.checks import check_count, check_seed
from puprior.base.devices import check_device
from puprior.base.errors import InputError
from puprior.curve.distances import Metric
from puprior.curve.space import space_curve
from puprior.inputs import Holds, Inputs, read_inputs
from puprior.pipeline import assess
from puprior.prior.registry import Reads
from puprior.prior.settings import Settings, check_settings


def estimate_prior(
    X: Any,
    s: Any,
    method: str | Callable[..., float] = "auto",
    level: float = 0.9,
    noisy: bool = False,
    options: Mapping[str, Any] | None = None,
    random_state: Any = 0,
    n_jobs: int | None = -1,
    *,
    scorer: Any = None,
    groups: Any = None,
    bias: Any = None,
    checked: Any = None,
    device: str = "auto",
    random_labels: bool = False,
    sample_weight: Any = None,
) -> Estimate:
    """Estimate the share of positives among the unlabeled rows.

    Parameters
    ----------
    X : array, sparse matrix or table of shape (n_rows, n_features)
        Missing values are allowed. A table (pandas, Polars or Arrow) or a single column may hold
        categories, dates and text; columns that look like IDs are left out.
    s : array of shape (n_rows,)
        1 or True for labeled positives; 0, -1 or False for unlabeled rows. A Series is matched to
        the rows of a pandas ``X`` by their index.
    method : str or function
        One of ``puprior.METHODS``; or your own ``estimate(values, labeled, seed)``, which returns
        alpha. It gets one score a row, or with ``options={"reads": "features"}`` the features.
    level : float
        Coverage of the interval and of the upper bound, for methods that give them.
    noisy : bool
        Allow for negatives among the labeled rows, and estimate their share too.
    options : dict
        The method's own settings. An unknown key is an error.
    random_state : int, NumPy generator or None
        The same integer gives the same result.
    n_jobs : int
        Threads; -1 uses every core. The result does not depend on it.
    scorer : scikit-learn classifier or pipeline
        Scores the rows, in five folds, in place of the built-in models. It gets ``X`` as it is, or
        encoded if it refuses a table's categories, dates or text.
    groups : column name or array of shape (n_rows,)
        Rows that belong together, such as those of one customer. They are held out together and
        count as one, and their column is no feature. Exact copies of a row need not be named.
    bias : list of column names or positions, array of shape (n_rows,), or "auto"
        What a positive's chance of being labeled depends on: numbers, dates or categories. Every
        result then allows for it. "auto" searches columns and subtypes, and is less exact.
    checked : column name or array of shape (n_rows,)
        For unlabeled rows that someone has looked at: 1 or 0, and NaN for all others. They count
        exactly and correct the rest. Leave their ``s`` at 0: they are not typical positives.
    device : "auto", "cpu" or "cuda"
        Where the networks of the DistCurve paper's transforms run. The default method uses none.
    random_labels : bool
        True vouches that the known positives are a random sample of all positives, and that few
        negatives look just like them. Every range is then narrower, and wrong if that is untrue.
    sample_weight : column name or array of shape (n_rows,)
        How many rows each stands for, as in a survey. Shares and counts are then weighted.

    Returns
    -------
    Estimate
        ``alpha`` with its interval and warnings, and each row's probability of being positive.

    Examples
    --------
    >>> est = puprior.estimate_prior(X, s)
    >>> round(est.alpha, 1)
    0.3
    >>> to_check = est.ranking().query("not labeled").head(20)
    """
    settings = check_settings(method, options, level, noisy, random_state, n_jobs, random_labels)
    settings = replace(settings, scorer=scorer, device=check_device(device))
    holds: Holds = "distances" if settings.reads is Reads.DISTANCES else "features"
    holds = holds if scorer is None else "rows for a model"
    return _estimate(read_inputs(X, s, holds, groups, checked, bias, sample_weight), settings)


def estimate_prior_from_scores(
    scores: Any,
    s: Any,
    method: str | Callable[..., float] = "auto",
    level: float = 0.9,
    noisy: bool = False,
    options: Mapping[str, Any] | None = None,
    random_state: Any = 0,
    n_jobs: int | None = -1,
    *,
    groups: Any = None,
    bias: Any = None,
    checked: Any = None,
    random_labels: bool = False,
    sample_weight: Any = None,
) -> Estimate:
    """Estimate the share of positives among the unlabeled rows from a model's scores.

    Parameters
    ----------
    scores : array of shape (n_rows,)
        Higher for more positive rows, and out of sample: a model scores the rows that it was fitted
        on too well, which makes the estimate too low. ``distcurve_multi`` also takes a column for
        each of several models. Methods that read features get the score as their one feature.
    s, method, level, noisy, options, random_state, n_jobs, random_labels, sample_weight
        As in :func:`estimate_prior`.
    groups : array of shape (n_rows,)
        Rows that belong together, and count as one. Your model must have held them out together.
    bias : array or table with n_rows rows, or "auto"
        The values on which a positive's chance of being labeled depends.
    checked : array of shape (n_rows,)
        1 or 0 for unlabeled rows that someone has looked at, and NaN for all others.

    Returns
    -------
    Estimate

    Examples
    --------
    >>> round(puprior.estimate_prior_from_scores(X.sum(axis=1), s).alpha, 1)
    0.3
    """
    settings = check_settings(method, options, level, noisy, random_state, n_jobs, random_labels)
    holds: Holds = "scores" if settings.method.reads is Reads.ALL_SCORES else "score"
    return _estimate(read_inputs(scores, s, holds, groups, checked, bias, sample_weight), settings)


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
    X : array, sparse matrix or table
        One score per row, or features, which are not rescaled.
    s : array of shape (n_rows,)
        1 or True for labeled positives; 0, -1 or False for unlabeled rows.
    metric : str or callable
        "euclidean", "cityblock", "yang1", "yang2", a function of two rows, or "precomputed":
        ``X`` then holds distances, between all rows or from labeled to unlabeled rows.
    repeats : int
        Runs to average.
    random_state, n_jobs
        As in :func:`estimate_prior`.

    Returns
    -------
    array of shape (n_unlabeled,)
        The mean distance at each step. It rises once the unlabeled positives are used up.

    Examples
    --------
    >>> curve = puprior.distance_curve(X, s)
    >>> bool(curve[0] < curve[-1])
    True
    """
    data = read_inputs(X, s, "distances" if metric == "precomputed" else "features").data
    if fill_missing(data.X) is not data.X:
        raise InputError("X has NaN values, which have no distance. Fill them or drop those rows.")
    repeats, seed = check_count(repeats, "repeats"), check_seed(random_state)
    return space_curve(data.X, data.labeled, metric, repeats, seed, n_jobs)


def _estimate(inputs: Inputs, settings: Settings) -> Estimate:
    result = assess(*inputs, settings)
    result.share.warn(stacklevel=3)
    return Estimate(result.data, result.ledger, result.ranked, result.share, settings)
