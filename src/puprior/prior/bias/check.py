"""The test of random labeling, and the correction for what it finds.

Under random labels, no way of reading the data should give a share above the upper bound. Two ways
are tried. One allows for the most suspect cause. The other walks far down the ranking, where the
seldom labeled positives are. Overlapping classes can raise both too, so neither is a proof.
"""

from dataclasses import replace

import numpy as np

from puprior.base.arrays import Floats, take_rows
from puprior.base.errors import Doubt, advice
from puprior.base.sampling import capped_rows
from puprior.data.causes import Cause, of_all_rows
from puprior.data.object import Data
from puprior.prior.auto.profile import rank_ratios
from puprior.prior.bias.correction import Corrected, Method, correct_for
from puprior.prior.bias.labeling import as_log_odds, fit_labeling
from puprior.prior.bias.suspects import SUBTYPE, suspects
from puprior.prior.sample import Sample
from puprior.prior.share import Bias, Share

# Chosen on seeds 0, 3 and 4 of the benchmark `bias`.
LEAST_GAIN = 25
"""The deviance that a cause must explain. The best of the candidates explains about 9 by chance."""
SUBTYPE_DISCOUNT = 0.7
"""A column that explains nearly as much as the subtypes is the plainer explanation."""
MARGIN = 0.01
"""A corrected share must pass the upper bound by this much."""
DEPTHS = np.array([0.2, 0.5, 0.7, 0.95, 0.99])
"""Where the rank ratio is read: twice near the top, then for the share, interval and bound."""
LEAST_RISE = 1.3
"""Under random labels the rank ratio is level at the top. It must rise this much there."""
CAPS = 2000, 8000
_PLAINLY = "the positives that look most typical are labeled more often than the others"


def with_check(data: Data, sample: Sample, first: Corrected, estimate: Method) -> Corrected:
    """``first`` with the test's result; corrected by it if the caller asked for a search.

    ``sample`` has the scores as they were before any correction for ``data.causes``.
    """
    found = _beyond(data, sample, first, estimate)
    if found is None or (bias := found.share.bias) is None:
        return first
    chosen = found if data.seeks_causes else first
    facts = {"columns": [*bias.columns], "alpha": bias.alpha, "applied": data.seeks_causes}
    doubt = Doubt("bias", _warning(bias, first.share, applied=data.seeks_causes), facts)
    return chosen._replace(share=replace(chosen.share, bias_check=bias).doubted(doubt))


def _beyond(data: Data, sample: Sample, before: Corrected, estimate: Method) -> Corrected | None:
    """The correction for a bias that still shows after ``before``, or None if none does."""
    first, so_far = before
    ratios = rank_ratios(*so_far.independent_scores(), DEPTHS)
    top, middle, deep, deeper, deepest = ratios.clip(0, 1)
    limit = first.bound + MARGIN

    cause = _likeliest_cause(data, sample)
    found, corrected = correct_for([*data.causes, cause], sample, estimate) if cause else before
    if found.bias and found.alpha > limit:
        # Picking the strongest of many causes overstates its effect, and so does overlap.
        # So the share is taken from the lower part of the corrected interval.
        least, bias = max(deep, (found.alpha + 2 * found.ends[0]) / 3), found.bias
    elif deep > limit and middle >= LEAST_RISE * top:
        found, corrected = first, replace(so_far, weights=_by_depth(so_far))
        least, bias = deep, Bias((), deep, first.ends, _PLAINLY)
    else:
        return None

    # Overlap may be the whole story, so the interval keeps its lower end.
    alpha = float(max(least, first.bound))
    interval = first.ends[0], float(max(found.ends[1], deeper, alpha))
    bound = float(max(found.bound, interval[1], deepest))
    bias = replace(bias, alpha=alpha, interval=interval)
    found = replace(found, alpha=alpha, interval=interval, upper_bound=bound, bias=bias)
    return Corrected(found, corrected)


def _warning(bias: Bias, first: Share, applied: bool) -> str:
    """What to say of a bias that the test found. ``first`` is the share that ignores it."""
    named, search = advice("bias=[...]", "--bias COL"), advice('bias="auto"', "--bias auto")
    overlap = "Negatives that resemble the positives can look the same."
    settle = f"An audit would settle it: see {advice('plan_audit', 'puprior audit')}."
    if applied:
        return (
            f"Corrected for a bias that a search found: {bias.description}. Without that the share "
            f"is {first.alpha:.1%}. {overlap} If you know what labeling depends on, {named} is "
            f"more exact. {settle}"
        )
    return (
        f"The labeled rows may not be a random sample of the positives: {bias.description}. If so, "
        f"the share is about {bias.alpha:.1%}, and every figure that takes labels to be random is "
        f"too low. {overlap} Name what labeling depends on with {named}, or pass {search}. {settle}"
    )


def _likeliest_cause(data: Data, sample: Sample) -> Cause | None:
    """The suspect that explains most beyond the named causes, if it explains enough."""
    rows = capped_rows(sample.labeled, np.random.default_rng(sample.seed), CAPS)
    few, named = sample.take(rows), [cause.take(rows) for cause in data.causes]
    few = replace(few, values=as_log_odds(few.values, few.labeled))
    proposed = suspects(data, sample)
    X = None if data.X is None else take_rows(data.X, rows)
    tried = {cause.title: (cause, suspect) for suspect in proposed for cause in [suspect(X)]}
    gains = {
        title: fit_labeling(few, [*named, cause]).gain
        for title, (cause, _) in tried.items()
        if len(np.unique(cause.values)) > 1 and all(title != other.title for other in named)
    }
    if max(gains.values(), default=0) < LEAST_GAIN + fit_labeling(few, named).gain:
        return None
    if SUBTYPE in gains:
        gains[SUBTYPE] *= SUBTYPE_DISCOUNT
    return of_all_rows(tried[max(gains, key=gains.__getitem__)][1], data.X)


def _by_depth(sample: Sample) -> Floats:
    """Weights under which the rows above the test's depth are all equally likely positive."""
    labeled, weights = sample.labeled, np.ones(len(sample.labeled))
    log_odds = as_log_odds(sample.values, labeled)[labeled]
    weights[labeled] = np.exp(np.minimum(np.quantile(log_odds, 1 - DEPTHS[2]) - log_odds, 0))
    return weights if sample.weights is None else weights * sample.weights
