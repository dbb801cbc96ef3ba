"""The default estimator: blended scores, read by a network that predicts quantiles of alpha."""

from functools import partial
from os import PathLike

import numpy as np

from puprior.base.network import SHIPPED, load_network
from puprior.base.sampling import subsample
from puprior.curve.line import line_curve
from puprior.prior.auto.bound import upper_bound
from puprior.prior.auto.profile import MAX_LABELED, RECIPE, rank_profile
from puprior.prior.auto.quantiles import interval, median, predict_angles
from puprior.prior.doubts import score_doubts
from puprior.prior.sample import Sample
from puprior.prior.share import Share


def estimate(sample: Sample, *, weights: str | PathLike[str] | None = None) -> Share:
    """Estimate ``alpha`` from the ranks of a score.

    ``alpha`` is the median of the network's answer and the interval its densest part.
    ``weights`` names a file made by the workflow's rule ``train_auto``, to use for the shipped one.
    """
    network = load_network(SHIPPED / "auto.npz" if weights is None else weights, RECIPE)
    positives, unlabeled = sample.independent_scores()
    # More labels give a smoother profile than any simulated one, which the network takes for ties.
    shown = subsample(np.arange(len(positives)), MAX_LABELED, np.random.default_rng(sample.seed))
    angles = predict_angles(network, rank_profile(positives[shown], unlabeled))
    low, high = interval(angles, sample.level)
    doubts = score_doubts(sample, float(np.ptp(interval(angles, 0.9))))
    drawn = sample.positives if sample.weights is None else positives
    return Share(
        median(angles),
        interval=(low, high),
        upper_bound=max(high, upper_bound(positives, unlabeled, sample.level)),
        make_curve=partial(
            line_curve, drawn, sample.unlabeled, seed=sample.seed, n_jobs=sample.n_jobs
        ),
        doubts=tuple(doubts),
    )
