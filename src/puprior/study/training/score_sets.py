"""The training set of ``method="auto"``: rank profiles of simulated scores whose alpha is known.

The scores mimic a fitted classifier's. Only ranks matter, so two Gaussians stand for every pair of
classes with their ROC curve, and the usual flaws of real data are added to them. Scores alone
give only an upper bound for alpha, so the rest of the interval reflects the cases simulated here.

The flaws are positives that the model misses, cases where only some of them stand out, negatives
that mimic positives, plateaus, ties, and the optimism of cross-validation. The constants
come from no paper: they were set by hand, with the sets of ``data/development.yaml`` as a check.
"""

import math

import numpy as np
from numpy.random import Generator

from puprior.base.arrays import Floats
from puprior.prior.auto.profile import MAX_LABELED, MAX_UNLABELED, rank_profile

MEDIAN_SEPARATION, SEPARATION_SPREAD = 3.2, 0.46
"""The log-normal distance between the classes with unlimited data, in standard deviations."""
COMPLEXITY = (0.4, 60)
"""Range of the effective sample size at which a classifier reaches half the squared distance."""
SCALE_SPREAD = 0.12
"""Spread of the logarithm of the ratio of the classes' standard deviations."""
CHANCES = {
    "weak": 0.055,
    "disjoint": 0.14,
    "partly recognisable": 0.22,
    "missed": 0.35,
    "mimics": 0.55,
    "plateau": 0.5,
    "ties": 0.15,
}
MIMICS, MIMIC_FLOOR = (0.02, 1.0), 0.06
"""Share of negatives that score like positives, as a multiple of 1 - AUC plus the floor."""
MAX_WEAK_SEPARATION = 0.9
"""Weak features leave the classes anywhere from 0 to this many standard deviations apart."""
RECOGNISABLE, RECOGNISABLE_REACH = (0.05, 0.8), 1.8
"""Share of the positives that stand out, where only some do, and the factor on their distance."""
SIZES = {
    ((50, 2_000), (200, 10_000)): 0.65,
    ((1_000, MAX_LABELED), (5_000, MAX_UNLABELED)): 0.1,
    ((1, MAX_LABELED), (1, MAX_UNLABELED)): 0.25,
}
"""Ranges of the labeled and unlabeled rows, with their chances: usual, large and any sizes."""


def simulate_profiles(count: int, seed: int) -> tuple[Floats, Floats]:
    """Profiles of independent score sets, and the share of positives in each unlabeled sample."""
    rng = np.random.default_rng(seed)
    profiles, alphas = [], []
    for _ in range(count):
        n_p, n_u = draw_sizes(rng)
        hidden = rng.binomial(n_u, draw_prior(rng))
        scores = draw_scores(n_p, hidden, n_u - hidden, rng)
        profiles.append(rank_profile(scores[:n_p], scores[n_p:]))
        alphas.append(hidden / n_u)
    return np.array(profiles, np.float32), np.array(alphas, np.float32)


def draw_sizes(rng: Generator) -> tuple[int, int]:
    """Numbers of labeled and unlabeled rows, log-uniform within one of ``SIZES``."""
    ranges = list(SIZES)[rng.multinomial(1, list(SIZES.values())).argmax()]
    return round(_log_uniform(*ranges[0], rng)), round(_log_uniform(*ranges[1], rng))


def draw_prior(rng: Generator) -> float:
    """Half uniform, half leaning to the low priors that are usual in PU data."""
    return rng.random() if rng.random() < 0.5 else rng.beta(0.65, 3)


def draw_scores(n_labeled: int, hidden: int, negatives: int, rng: Generator) -> Floats:
    """Scores of the labeled positives, the hidden positives and the negatives, in that order."""
    traits = {trait for trait, chance in CHANCES.items() if rng.random() < chance}
    partly = "partly recognisable" in traits
    recognisable = _log_uniform(*RECOGNISABLE, rng) if partly else 1
    if "weak" in traits:
        distance = MAX_WEAK_SEPARATION * rng.random()
    elif "disjoint" in traits:
        distance = rng.uniform(4, 10)
    else:
        distance = _learned_distance(n_labeled, hidden, negatives, recognisable, rng)
        distance *= RECOGNISABLE_REACH if partly else 1
    scores = rng.standard_normal(n_labeled + hidden + negatives)
    positive, negative = scores[: n_labeled + hidden], scores[n_labeled + hidden :]
    positive += distance
    # Rows of one fold shape the scores of the others, which adds noise and a little optimism.
    positive[:n_labeled] += rng.normal(0.15, 0.5) / math.sqrt(n_labeled)
    negative *= rng.lognormal(-0.03, SCALE_SPREAD)
    if partly:
        # Only some positives stand out. The rest lie among the negatives or somewhat above them.
        rest = rng.random(len(positive)) > recognisable
        positive[rest] -= distance * min(1, rng.uniform(0.55, 1.1))
    elif "missed" in traits:
        # A kind of positive that the features hardly show.
        missed = rng.random(len(positive)) < _log_uniform(0.003, 0.3, rng)
        positive[missed] -= distance * min(1, rng.uniform(0.4, 1.3))
    if "mimics" in traits:
        # Negatives among the best positives: no amount of data tells these apart.
        share = _log_uniform(*MIMICS, rng) * (math.erfc(distance / 2) / 2 + MIMIC_FLOOR)
        if partly:
            # They stay in proportion to the few unlabeled positives that they resemble.
            share *= recognisable * hidden / (hidden + negatives)
        negative[: rng.binomial(negatives, share)] += rng.normal(distance, 0.4)
    if "plateau" in traits:
        # A classifier of labeled against unlabeled rows orders its sure positives at random.
        scores = np.minimum(scores, distance / 2 + rng.uniform(0.3, 2.5))
        scores += _log_uniform(0.05, 0.4, rng) * rng.standard_normal(len(scores))
    if "ties" in traits:
        scores = np.floor(scores / ((1 + distance) * _log_uniform(0.05, 1, rng)) + rng.random())
    return scores


def _learned_distance(
    n_labeled: int, hidden: int, negatives: int, recognisable: float, rng: Generator
) -> float:
    """A classifier learns less from small samples, and from unlabeled rows with few negatives."""
    n_u = hidden + negatives
    rows = 2 * recognisable * (negatives / n_u) ** 2 / (1 / n_labeled + 1 / n_u)
    learned = rows / (rows + _log_uniform(*COMPLEXITY, rng))
    return MEDIAN_SEPARATION * rng.lognormal(0, SEPARATION_SPREAD) * math.sqrt(learned)


def _log_uniform(low: float, high: float, rng: Generator) -> float:
    return low * (high / low) ** rng.random()
