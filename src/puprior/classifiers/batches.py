"""The share of positives in a later batch, which may differ from that of the fitted rows.

If each class looks as it did, the batch is a mixture of the old unlabeled rows and the positives.
The weight of the positives in it is fitted by maximum likelihood (Saerens et al., Neural
Computation 2002). It does not depend on the old prior, whose doubt is added afterwards.
"""

from bisect import bisect_left
from dataclasses import dataclass, field

import numpy as np

from puprior.base.arrays import Floats
from puprior.base.priors import central_range, plausible_shares
from puprior.classifiers.reference import Reference
from puprior.scoring.calibration import shifted, spread

# Chosen on seed 0 of the benchmark `decisions`.
MISFIT = 0.06
"""Relative error allowed in the weight, since a model's probabilities are never quite right."""
_DRAWS, _MAX_SCORES, _AT_ONCE, _STEPS = 2000, 20_000, 200_000, 10**8


@dataclass(frozen=True, eq=False)
class BatchShare:
    """The share of positives in a batch of new rows.

    Attributes
    ----------
    alpha, interval, level
        The share, and an interval of that coverage.
    probabilities
        Each row's probability of being positive, adjusted so that they average ``alpha``.
    warnings
        Reasons to doubt the answer, such as a column that has drifted.
    """

    alpha: float
    interval: tuple[float, float]
    level: float
    probabilities: Floats = field(repr=False)
    warnings: tuple[str, ...] = ()


def batch_share(
    probabilities: Floats, prior: float, reference: Reference | None, level: float
) -> BatchShare:
    """``probabilities`` are calibrated for rows of which a share ``prior`` is positive."""
    n, rng = len(probabilities), np.random.default_rng(0)
    some = np.sort(probabilities)[:: 1 + n // _MAX_SCORES].copy()
    p = some.clip(1e-6, 1 - 1e-6)
    positive, negative = p / prior, (1 - p) / (1 - prior)

    def is_past_the_best(step: int) -> bool:
        mixed = negative + step / _STEPS * (positive - negative)
        return bool(((positive - negative) / mixed).sum() < 0)

    alpha = bisect_left(range(_STEPS), True, key=is_past_the_best) / _STEPS
    # A large batch is shifted at some of its scores, and interpolated between them.
    knots = np.union1d(some, [0, probabilities.max(), 1])
    rows = sum(spread(part, knots) for part in np.array_split(probabilities, 1 + n // _AT_ONCE))
    adjusted = np.interp(probabilities, knots, shifted(knots, np.asarray(rows), alpha))

    # The share varies with the rows that happen to be in this batch, and in the fitted samples.
    slopes = (positive - negative) / (alpha * positive + (1 - alpha) * negative)
    own = shifted(p, np.ones(len(p)), alpha)
    noise = max(1 / max(np.mean(slopes**2), 1e-9) - np.var(own), np.mean(own * (1 - own))) / n
    weight, priors = (alpha - prior) / (1 - prior), np.full(_DRAWS, prior)
    variance = (noise + (1 / n) ** 2) / (1 - prior) ** 2 + (MISFIT * weight) ** 2
    if reference is not None:
        variance += reference.variance(weight)
        priors = plausible_shares(prior, reference.ends, 0.9, rng.normal(size=_DRAWS))
    weights = weight + np.sqrt(variance) * rng.normal(size=_DRAWS)
    low, high = central_range(np.clip(priors + (1 - priors) * weights, 0, 1), level).tolist()
    return BatchShare(
        alpha, (0.0 if low * n < 0.5 else min(low, alpha), max(high, alpha)), level, adjusted
    )
