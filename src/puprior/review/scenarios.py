"""Scenarios: the maps from score to probability that the data leave open.

Each has its own share of positives, drawn from the estimate's interval, and its own resample of the
rows. A range for anything, such as the finds among some rows, is its spread over the scenarios.

The constants here and in :mod:`.checked` were chosen on seed 0 of the benchmark ``decisions``.
"""

import numpy as np
from scipy.special import expit, logit, ndtri

from puprior.base.arrays import Floats, Mask
from puprior.base.priors import plausible_shares
from puprior.prior.share import Share
from puprior.scoring.calibration import resampled_curves, shifted, spread_side
from puprior.scoring.ranking import Ranking

COUNT = 400
SHARPNESS = 0.2, 0.45
"""Mean and spread of the log of a factor on the log-odds, since fitted ones lie too close to 0."""
DIFFUSE_REACH = 3.0
"""A diffuse scenario's share lies up to this far from the estimate, in log-odds."""


def draw_scenarios(
    ranking: Ranking,
    labeled: Mask,
    share: Share,
    rng: np.random.Generator,
    count: int = COUNT,
    diffuse: int = 0,
) -> tuple[Floats, Floats]:
    """The knots, and a line of probabilities there for each scenario.

    The last ``diffuse`` of them trust neither the share nor the scores, so that some scenario
    still fits if checks contradict both.
    """
    alpha, usual = float(np.clip(share.alpha, 1e-6, 0.999 * share.purity)), count - diffuse
    knots, fits = resampled_curves(ranking.scores, labeled, alpha, share.purity, ranking.weights)
    rows = spread_side(ranking.scores, ~labeled, knots, ranking.weights)
    normal = rng.permutation(ndtri((np.arange(usual) + 0.5) / usual))
    moves = rng.uniform(-DIFFUSE_REACH, DIFFUSE_REACH, diffuse)
    # What a bias may add at the upper end is left to the ranking's ceilings.
    ends = share.ends[0], (share.if_random or share).ends[1]
    shares = np.r_[
        plausible_shares(alpha, ends, share.level, normal),
        expit(logit(np.clip(alpha, 0.01, 0.9)) + moves),
    ]
    # A lower share means that negatives mimic the best positives, which lowers the highest
    # probability; or that the middle of the ranking holds fewer positives; or both.
    tops = np.clip(shares / alpha, 1e-6, 1) ** rng.uniform(-0.5, 1.5, count).clip(0, 1)
    tops[usual:] *= 1 - (1 - shares[usual:]) * rng.random(diffuse) ** 3
    tops = np.maximum(tops, shares)
    sharpness = rng.lognormal(*SHARPNESS, (count, 1))
    shapes = expit(sharpness * logit(fits[np.arange(count) % len(fits)].clip(1e-9, 1 - 1e-9)))
    curves = tops[:, None] * shifted(shapes, rows, shares / tops)
    # In a diffuse scenario, some positives score just like any other row.
    blur = np.r_[np.zeros(usual), rng.random(diffuse) ** 3][:, None]
    return knots, (1 - blur) * curves + blur * shares[:, None]
