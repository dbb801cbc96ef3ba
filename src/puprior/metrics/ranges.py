"""How far each corrected metric can be trusted."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from puprior.base.checks import check_flag, check_fraction
from puprior.base.errors import InputError
from puprior.base.priors import central_range, plausible_shares
from puprior.base.sampling import effective_size
from puprior.metrics.arguments import public_metric
from puprior.metrics.confusion import MEASURES
from puprior.metrics.correction import Correction
from puprior.prior.allowance import most_hidden_per_known

# Set by hand.
DRAWS = 200
MOST_ROWS = 5000, 20_000
"""Larger samples count as this large, which errs on the wide side."""
LOWEST = 0.02
"""This share of the labeled rows stands for the positives that a rule passed over."""


@public_metric
def intervals(
    correction: Correction,
    *,
    prior_interval: tuple[float, float] | None = None,
    level: float = 0.9,
    threshold: float | None = None,
    random_labels: bool = False,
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
    random_labels : bool, default False
        True vouches that the labeled rows are a random sample of the positives. Otherwise the
        ranges allow the hidden positives to score higher or lower than the known ones.

    Returns
    -------
    dict
        The lower and the upper end of each metric, and of the ``prior``.

    Examples
    --------
    >>> found = puprior.metrics.intervals(s, X[:, 0], prior=0.3, random_labels=True)
    >>> [round(end, 1) for end in found["precision"]]
    [0.9, 1.0]
    """
    level = check_fraction(level, "level")
    random_labels = check_flag(random_labels, "random_labels")
    correction = with_doubt(correction, prior_interval, level, random_labels)
    threshold = correction.best_threshold("f1") if threshold is None else threshold
    return ranges(correction, threshold, level, random_labels)


def ranges(
    correction: Correction, threshold: float, level: float, random_labels: bool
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
    ends = central_range(np.array(draws), level) + offset
    if not random_labels:
        moves = np.array([best, *map(measured, _biased(correction, threshold))]) - best
        ends[:, 1:] += [moves.min(axis=0)[1:], moves.max(axis=0)[1:]]  # the prior has its own
    low, high = ends.clip(-1, 1)
    low[:-1] = low[:-1].clip(0)  # only the last, MCC, can be negative
    pairs = zip(np.minimum(low, best).tolist(), np.maximum(high, best).tolist(), strict=True)
    return dict(zip(("prior", "roc_auc", "average_precision", *MEASURES), pairs, strict=True))


def _biased(correction: Correction, threshold: float) -> Iterator[Correction]:
    """The same, if the positives on one side of some score are labeled as seldom as is allowed."""
    scores, labeled = correction.scores, correction.labeled
    hidden = max(correction.alpha * (~labeled).sum(), 1) / labeled.sum()
    factor = most_hidden_per_known(hidden) / hidden
    weights = labeled * 1.0 if correction.weights is None else correction.weights
    # The mean rank moves furthest if this share of the labeled rows gets the higher weight.
    worst = 1 / (1 + np.sqrt(factor))
    for cut in threshold, *np.quantile(scores[labeled], [worst, 1 - worst]):
        for seldom in scores < cut, scores >= cut:
            yield replace(correction, weights=weights * np.where(seldom, factor, 1))
    # All that the prior's interval adds may be positives that score like the lowest known ones.
    if correction.doubt and correction.alpha < (high := correction.doubt[0][1]):
        high = min(high, 0.99 * correction.purity)
        lowest = scores <= np.quantile(scores[labeled], LOWEST)
        added = (high / max(correction.alpha, 1e-6) - 1) / lowest[labeled].mean()
        yield replace(correction, alpha=high, weights=weights * (1 + max(added, 0) * lowest))


def with_doubt(
    correction: Correction, interval: Any, level: float, random_labels: bool
) -> Correction:
    """``correction`` with the caller's interval for its prior, or else the estimated one."""
    if interval is None:
        if random_labels and correction.doubt and correction.if_random:
            return replace(correction, doubt=(correction.if_random, correction.doubt[1]))
        return correction
    ends = np.asarray(interval, float)
    if ends.shape != (2,) or not 0 <= ends[0] <= correction.alpha <= ends[1] <= 1:
        raise InputError(
            f"The prior's interval must be two shares around the prior, {correction.alpha:g}, "
            f"not {interval!r}."
        )
    return replace(correction, doubt=((float(ends[0]), float(ends[1])), level))
