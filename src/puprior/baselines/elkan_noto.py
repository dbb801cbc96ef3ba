"""Elkan and Noto (KDD 2008): on positives, Pr(labeled | x) equals the label frequency c.

The variant "e1" takes c as the mean of that probability over the labeled rows, "e2" as their share
of its sum, and "e3" as its largest value. e1 and e2 answer too high where classes overlap, and e3
rests on one row. The weighted form averages the unlabeled rows' posteriors, each capped at 1. The
DistCurve paper does not say which of the six forms it ran.
"""

import numpy as np

from puprior.base.errors import Doubt, NotApplicable, unknown, use_method
from puprior.base.priors import alpha_from_label_frequency
from puprior.prior.sample import Sample
from puprior.prior.share import Share

VARIANTS = ("e1", "e2", "e3")
_CALIBRATION_FACTOR = 1.5  # set by hand: a mean score further from the labeled share warns


def estimate(sample: Sample, *, variant: str = "e1", weighted: bool = False) -> Share:
    """Estimate c from calibrated scores g, and alpha from c.

    Parameters
    ----------
    variant
        ``"e1"``, the authors' choice: the mean of g over the positives. ``"e2"``: the positives'
        share of the sum of g. ``"e3"``: the largest g.
    weighted
        Average the unlabeled rows' posteriors, each capped at 1, rather than convert c directly.
    """
    if variant not in VARIANTS:
        raise unknown("variant of elkan_noto", variant, VARIANTS)
    g = sample.values
    if g.min() < 0 or g.max() > 1:
        raise NotApplicable(
            f"elkan_noto needs probabilities of being labeled, but the scores run from {g.min():g} "
            f"to {g.max():g}. Calibrate them, or use {use_method('auto')}, which takes any score."
        )
    positives = sample.positives
    c = {"e1": positives.mean(), "e2": positives.sum() / g.sum(), "e3": g.max()}[variant]
    alpha = alpha_from_label_frequency(c, sample.n_labeled, sample.n_unlabeled)
    if weighted and c > 0:
        odds = sample.unlabeled / np.maximum(1 - sample.unlabeled, np.finfo(float).eps)
        alpha = float(np.minimum((1 - c) / c * odds, 1).mean())

    share = sample.labeled.mean()
    if share / _CALIBRATION_FACTOR <= g.mean() <= share * _CALIBRATION_FACTOR:
        return Share(alpha)
    warning = (
        f"The scores average {g.mean():.3f} while {share:.3f} of the rows are labeled, so they are "
        "not the calibrated probabilities that elkan_noto assumes. Fit the classifier without "
        f"class weights, or use {use_method('auto')}."
    )
    return Share(alpha, doubts=(Doubt("not_calibrated", warning),))
