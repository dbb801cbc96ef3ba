"""An estimate that allows for known causes of biased labels."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from puprior.base.errors import Doubt, InputError, advice
from puprior.base.priors import pooled_prior
from puprior.data.causes import Cause
from puprior.prior.bias.blind import blind_ranges, nothing_known
from puprior.prior.bias.labeling import as_log_odds, fit_labeling, without_bias
from puprior.prior.bias.trends import describe, trend
from puprior.prior.sample import Sample
from puprior.prior.share import Bias, Share

Method = Callable[[Sample], Share]
# Chosen on seeds 0, 3 and 4 of the benchmark `bias`.
STRENGTHS = (1, 0.75, 1.25)
"""The fitted bias is noisy, and overlap adds to it. The interval spans these multiples of it."""


class Corrected(NamedTuple):
    """A share, and a sample whose scores and weights allow for the same bias as it does."""

    share: Share
    sample: Sample


def correct_for(causes: Sequence[Cause], sample: Sample, estimate: Method) -> Corrected:
    """The method's share on reweighted rows."""
    labeled, (blind, known) = sample.labeled, blind_ranges(causes, sample.labeled)
    if labeled[known].all():
        raise InputError(
            f"No unlabeled row is like a labeled one in {' and '.join(c.title for c in causes)}, "
            "so nothing can be learned about any of them. Drop a column that records the labeling "
            "itself, and do not name it as a cause of bias."
        )
    seen, causes = sample.take(known), [cause.take(known) for cause in causes]
    seen = replace(seen, values=as_log_odds(seen.values, seen.labeled))
    odds = fit_labeling(seen, causes).log_odds
    (log_odds, weights), *others = (without_bias(seen, share * odds) for share in STRENGTHS)
    shares = [
        estimate(replace(seen, values=expit(values), weights=each))
        for values, each in ((log_odds, weights), *others)
    ]
    found, ends = shares[0], [end for share in shares for end in share.ends]
    trends = tuple(trend(cause, seen.labeled, weights, found.alpha) for cause in causes)

    # The estimate counts no positive in a blind range. The interval lets its rows be positive as
    # often as the others, and the bound lets all of them be.
    unknown = float(np.mean(~known[~labeled]))
    low, alpha, high, bound = (
        (1 - unknown) * share
        for share in (min(ends), found.alpha, max(ends), max(found.bound, *ends))
    )
    high += unknown * pooled_prior(max(ends), seen.n_labeled, seen.n_unlabeled)
    # Rows in a blind range rank last, in their old order.
    scores, all_weights = np.ones((2, len(labeled)))
    scores[known], all_weights[known] = expit(log_odds), weights
    if blind:
        scores[~known] = scores[known].min() * expit(as_log_odds(sample.values, labeled)[~known])
    columns = tuple(dict.fromkeys(key for cause in causes for key in cause.columns))
    bias = Bias(columns, alpha, (low, high), describe(trends, blind), trends, unknown)
    bound = min(1.0, bound + unknown)
    found = replace(found, alpha=alpha, interval=(low, high), upper_bound=bound, bias=bias)
    found = found.doubted(_nothing_known(blind, unknown)) if blind else found
    return Corrected(found, replace(sample, values=scores, weights=all_weights))


def _nothing_known(ranges: list[str], share: float) -> Doubt:
    message = (
        f"{nothing_known(ranges, share)} "
        "The estimate counts no positive among them, and they rank last; the interval and the "
        "bound allow for some. Label a few positives there. Or, if the class does not depend on "
        f"that column, leave it out of the features and run without {advice('bias=', '--bias')}."
    )
    return Doubt("unlabeled_range", message, {"ranges": ranges, "share": share})
