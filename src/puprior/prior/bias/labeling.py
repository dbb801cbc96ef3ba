"""A model of labeling: how a positive's odds of being labeled change along some causes.

The rows that score highest for their values of the causes are nearly all positive. Among them, a
logistic regression of the label on the causes gives those odds, up to a constant. A labeled row
weighted by their inverse stands for the hidden positives that are like it. The weighted rows are
then a random sample of the hidden positives, which is what every estimate and metric needs.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import expit, logit

from puprior.base.arrays import Floats, Ints, Mask
from puprior.base.sampling import capped_rows, effective_size
from puprior.data.causes import Cause
from puprior.prior.sample import Sample

# Chosen on seeds 0, 3 and 4 of the benchmark `bias`.
DEPTH = 0.7
"""The top rows reach down to where this share of the labeled rows is passed."""
SOFTNESS = 0.25
"""Their edge fades over this many standard deviations of the labeled rows' scores."""
BENDS = np.array([0, 1 / 3, 2 / 3])
"""Along a number, the log-odds are linear in its rank between these points."""
SLOPE_PENALTIES, LEVEL_PENALTY = [0.1, 0.3, 0.3], 0.5
_STEPS = 256
_NEWTON_STEPS = 6


class Labeling(NamedTuple):
    """``log_odds`` of being labeled, for each row if it is positive; they average 0 if labeled.

    ``gain`` is the deviance that the causes explain among the top rows. Under random labeling it
    is about the number of their parameters, or more if the classes overlap.
    """

    log_odds: Floats
    gain: float


class _Terms(NamedTuple):
    """A cause in a regression: row ``i`` has the terms ``table[codes[i]]``."""

    codes: Ints
    table: Floats
    penalties: Floats


def fit_labeling(sample: Sample, causes: Sequence[Cause]) -> Labeling:
    """Fit the odds. ``sample.values`` are the scores as log-odds, from :func:`as_log_odds`."""
    if not causes:
        return Labeling(np.zeros(len(sample.labeled)), 0.0)
    terms = [_terms(cause, sample.labeled) for cause in causes]
    rows = capped_rows(sample.labeled, np.random.default_rng(sample.seed))
    design = np.hstack([each.table[each.codes[rows]] for each in terms])
    penalties = np.concatenate([each.penalties for each in terms])
    scores, labeled = sample.values[rows], sample.labeled[rows]

    # Seldom labeled positives score low, so the top is taken after removing the causes' effect.
    centred = design[labeled] - design[labeled].mean(axis=0)
    effect = np.linalg.solve(centred.T @ centred + np.diag(penalties), centred.T @ scores[labeled])
    rest = scores - design @ effect
    edge, spread = np.quantile(rest[labeled], 1 - DEPTH), SOFTNESS * rest[labeled].std()
    independent = min(1, effective_size(sample.labeled, sample.groups) / labeled.sum())
    weights = independent * expit((rest - edge) / (spread + 1e-9))
    top = weights > 0.01 * independent
    slopes, gain = _logistic(design[top], labeled[top], weights[top], penalties)

    parts = np.split(slopes, np.cumsum([len(each.penalties) for each in terms])[:-1])
    log_odds = np.sum([(t.table @ part)[t.codes] for t, part in zip(terms, parts, strict=True)], 0)
    return Labeling(log_odds - log_odds[sample.labeled].mean(), gain)


def without_bias(sample: Sample, log_odds: Floats) -> tuple[Floats, Floats]:
    """Scores that follow the class and no longer the causes, and a weight for each row.

    A score that was learned from biased labels has taken up the odds of labeling, and one from
    elsewhere may not have. A regression on the weighted rows finds how much to take out.
    """
    scores, labeled = sample.values, sample.labeled
    weights = np.where(labeled, np.exp(-log_odds), 1)
    weights[labeled] /= weights[labeled].mean()
    rows = capped_rows(labeled, np.random.default_rng(sample.seed))
    both = np.column_stack([scores, log_odds])[rows]
    (own, taken), _ = _logistic(both, labeled[rows], weights[rows], np.ones(2))
    return scores + log_odds * np.clip(taken / max(own, 1e-9), -1, 0), weights


def as_log_odds(scores: Floats, labeled: Mask) -> Floats:
    """Scores on any scale as log-odds of being labeled. Their order stays as it is."""
    ranks = _ranks(scores, labeled)
    steps = max(2, min(20, int(labeled.sum()) // 10))
    codes = np.minimum(ranks * steps, steps - 1).astype(int)
    rows, known = np.bincount(codes, None, steps), np.bincount(codes, labeled, steps)
    used = rows > 0
    shares = isotonic_regression((known + 0.5)[used] / (rows + 1)[used], weights=rows[used]).x
    middles = np.bincount(codes, ranks, steps)[used] / rows[used]
    return np.interp(ranks, middles, logit(shares)) + ranks / 10


def _ranks(values: Floats, labeled: Mask) -> Floats:
    """From 0 to 1, in an even mix of the two sides. Equal values get equal ranks."""
    sides = np.sort(values[labeled]), np.sort(values[~labeled])
    distinct, places = np.unique(values, return_inverse=True)
    shares = [
        (v.searchsorted(distinct) + v.searchsorted(distinct, "right")) / len(v) for v in sides
    ]
    return (shares[0] + shares[1])[places] / 4


def _terms(cause: Cause, labeled: Mask) -> _Terms:
    if cause.levels:
        size = len(cause.levels)
        return _Terms(cause.values.astype(int), np.eye(size), np.full(size, LEVEL_PENALTY))
    # A missing value gets the last code: the middle rank, and a term of its own.
    missing = np.isnan(cause.values)
    ranks = _ranks(np.where(missing, np.median(cause.values[~missing]), cause.values), labeled)
    codes = np.where(missing, _STEPS + 1, np.round(ranks * _STEPS)).astype(int)
    places = np.r_[np.linspace(0, 1, _STEPS + 1), 0.5]
    table = np.column_stack([(places[:, None] - BENDS).clip(0), np.arange(_STEPS + 2) > _STEPS])
    return _Terms(codes, table, np.r_[SLOPE_PENALTIES, LEVEL_PENALTY])


def _logistic(X: Floats, y: Mask, weights: Floats, penalties: Floats) -> tuple[Floats, float]:
    """The slopes of a ridge logistic regression, and the deviance that they explain."""
    X, ridge = np.column_stack([np.ones(len(X)), X]), np.r_[1e-6, penalties]

    def loss(theta: Floats, penalised: bool = True) -> float:
        odds = X @ theta
        return 2 * weights @ (np.logaddexp(0, odds) - y * odds) + penalised * ridge @ theta**2

    share = (weights @ y + 0.5) / (weights.sum() + 1)
    theta = start = np.r_[logit(share), np.zeros(len(penalties))]
    for _ in range(_NEWTON_STEPS):
        p = expit(X @ theta)
        curvature = (X.T * (weights * p * (1 - p))) @ X + np.diag(ridge)
        step = np.linalg.solve(curvature, X.T @ (weights * (y - p)) - ridge * theta)
        # A full step can overshoot where labels are rare.
        theta = min((theta + size * step for size in (1, 0.25)), key=loss)
    return theta[1:], float(loss(start, False) - loss(theta, False))
