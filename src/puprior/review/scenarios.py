"""Scenarios: the maps from score to probability that the data leave open.

Each has its own share of positives, drawn from the estimate's interval, and its own resample of the
rows. A range for anything, such as the finds among some rows, is its spread over the scenarios.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit, ndtri

from puprior.base.arrays import Floats, Mask
from puprior.base.priors import plausible_shares
from puprior.prior.types import Finding
from puprior.scoring.calibration import resampled_curves, shifted, spread

COUNT = 400
SHARPNESS = 0.2, 0.45
"""Mean and spread of the log of a factor on the log-odds. The fitted ones are a little timid."""
WILD_REACH = 3.0
"""A wild scenario's share lies up to this far from the estimate, in log-odds."""


@dataclass(frozen=True)
class Basis:
    """What scenarios are drawn from: scores, and a finding about them with an interval."""

    scores: Floats
    labeled: Mask
    finding: Finding
    level: float

    def draw(self, count: int, rng: np.random.Generator, wild: int = 0) -> tuple[Floats, Floats]:
        """The knots, and a line of probabilities there for each scenario.

        The last ``wild`` of them distrust both the estimate and the scores, as checks may demand.
        """
        found = self.finding
        alpha = float(np.clip(found.alpha, 1e-6, 0.999 * found.purity))
        knots, fits = resampled_curves(
            self.scores, self.labeled, alpha, found.purity, found.weights
        )
        rows = spread(self.scores[~self.labeled], knots)
        normal = rng.permutation(ndtri((np.arange(count - wild) + 0.5) / (count - wild)))
        shares = np.r_[
            plausible_shares(alpha, found.interval or (0, 1), self.level, normal),
            expit(logit(np.clip(alpha, 0.01, 0.9)) + rng.uniform(-WILD_REACH, WILD_REACH, wild)),
        ]
        # A lower share means that negatives mimic the best positives, which lowers the ceiling; or
        # that the middle of the ranking holds fewer positives; or both.
        ceilings = np.clip(shares / alpha, 1e-6, 1) ** rng.uniform(-0.5, 1.5, count).clip(0, 1)
        ceilings[count - wild :] *= 1 - (1 - shares[count - wild :]) * rng.random(wild) ** 3
        ceilings = np.maximum(ceilings, shares)
        sharpness = rng.lognormal(*SHARPNESS, (count, 1))
        shapes = expit(sharpness * logit(fits[np.arange(count) % len(fits)].clip(1e-9, 1 - 1e-9)))
        curves = ceilings[:, None] * shifted(shapes, rows, shares / ceilings)
        # In a wild scenario, some positives score just like any other row.
        blur = np.r_[np.zeros(count - wild), rng.random(wild) ** 3][:, None]
        return knots, (1 - blur) * curves + blur * shares[:, None]
