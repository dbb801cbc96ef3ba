"""How far each corrected metric can be trusted."""

from dataclasses import replace
from typing import Any

import numpy as np

from puprior.base.checks import check_fraction
from puprior.base.errors import InputError
from puprior.base.priors import central_range, plausible_shares
from puprior.base.sampling import effective_size
from puprior.metrics.arguments import public_metric
from puprior.metrics.confusion import MEASURES
from puprior.metrics.correction import Correction

# Set by hand.
DRAWS = 200
MOST_ROWS = 5000, 20_000
"""Larger samples count as this large, which errs on the wide side."""


@public_metric
def intervals(
    correction: Correction,
    *,
    prior_interval: tuple[float, float] | None = None,
    level: float = 0.9,
    threshold: float | None = None,
) -> dict[str, tuple[float, float]]:
    """A range for each metric of :func:`summary`, from the doubt about the prior and from sampling.

    {parameters}
    prior_interval : pair of floats, optional
        The prior's interval at ``level``, such as ``est.interval``. Without it, a number for
        ``prior`` is taken as exact.
    level : float, default 0.9
        Coverage of the ranges.
    threshold : float, optional
        Rows that score at least this are called positive. The default is the best one for F1.

    Returns
    -------
    dict
        The lower and the upper end of each metric, and of the ``prior``.

    Examples
    --------
    >>> found = puprior.metrics.intervals(s, X[:, 0], prior=0.3, prior_interval=(0.26, 0.33))
    >>> [round(end, 1) for end in found["precision"]]
    [0.9, 1.0]
    """
    level = check_fraction(level, "level")
    correction = with_doubt(correction, prior_interval, level)
    threshold = correction.best_threshold("f1") if threshold is None else threshold
    return ranges(correction, threshold, level)


def ranges(
    correction: Correction, threshold: float, level: float
) -> dict[str, tuple[float, float]]:
    """Measure again on resamples of both sides, each with another plausible prior."""
    rng, alpha, labeled = np.random.default_rng(0), correction.alpha, correction.labeled
    interval, its_level = correction.doubt or ((alpha, alpha), level)
    priors = plausible_shares(alpha, interval, its_level, rng.normal(size=DRAWS))
    weights = None if correction.weights is None else correction.weights + 1e-12
    n_labeled = effective_size(labeled, correction.groups, weights)
    n_unlabeled = effective_size(~labeled, correction.groups)
    # The hidden positives differ by chance from the labeled ones, the more so the fewer they are.
    effective = 1 / (1 / n_labeled + 1 / max(alpha * n_unlabeled, 1))
    sizes = np.minimum([max(round(effective), 1), n_unlabeled], MOST_ROWS)
    sides = np.arange(sizes.sum()) < sizes[0]

    def measured(each: Correction) -> list[float]:
        decisions = [each.measure(name, threshold) for name in MEASURES]
        return [each.alpha, each.roc_auc(), each.average_precision(), *decisions]

    draws = []
    for prior in np.minimum(priors, 0.99 * correction.purity):
        drawn = [
            rng.choice(side, size) for side, size in zip(correction.samples, sizes, strict=True)
        ]
        draws.append(measured(Correction(np.concatenate(drawn), sides, prior, correction.purity)))
    # The resamples measure the unlabeled rows. Their spread is laid around the metric as asked for.
    best = np.array(measured(correction))
    offset = best - measured(replace(correction, pooled=False))
    low, high = np.clip(central_range(np.array(draws), level) + offset, -1, 1)
    low[:-1] = low[:-1].clip(0)  # only the last, MCC, can be negative
    ends = zip(np.minimum(low, best).tolist(), np.maximum(high, best).tolist(), strict=True)
    return dict(zip(("prior", "roc_auc", "average_precision", *MEASURES), ends, strict=True))


def with_doubt(correction: Correction, interval: Any, level: float) -> Correction:
    """``correction`` with the caller's interval for its prior, if there is one."""
    if interval is None:
        return correction
    ends = np.asarray(interval, float)
    if ends.shape != (2,) or not 0 <= ends[0] <= correction.alpha <= ends[1] <= 1:
        raise InputError(
            f"The prior's interval must be two shares around the prior, {correction.alpha:g}, "
            f"not {interval!r}."
        )
    return replace(correction, doubt=((float(ends[0]), float(ends[1])), level))
