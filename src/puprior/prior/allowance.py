"""The default range, which holds although the known positives are no random sample.

Three things widen the range that random labels would give.

- Some positives may be twelve times as likely to be known as others. So each known positive may
  stand for many more hidden ones of its score, as far as there are unlabeled rows of that score.
- A block of rows with next to no known positives may be as positive as the other columns predict.
  If the whole pile is unlike the known positives, or those may be groups that could not be told
  apart, nothing limits the share.
- Negatives may look just like positives, and then pass for them. So the lower end is 0, unless the
  ranking separates so well that its top must be nearly all positive.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import compress
from shlex import quote
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import ndtri

from puprior.base.arrays import Floats, Mask
from puprior.base.association import auc_pu
from puprior.base.errors import Doubt, advice
from puprior.base.priors import label_frequency, pooled_prior
from puprior.base.sampling import effective_size
from puprior.data.object import Data
from puprior.prior.doubts import stands_apart
from puprior.prior.registry import DEFAULT
from puprior.prior.sample import Sample
from puprior.prior.settings import Settings
from puprior.prior.share import Bias, Share
from puprior.scoring.calibration import calibrate, density_ratios
from puprior.scoring.ranking import Ranking, default_ranking

if TYPE_CHECKING:
    from puprior.data.causes import Block

STRENGTH = 12
"""The strongest bias of the benchmark `bias`."""
# Chosen on the everyday tables and the development list, with seeds 100 to 102.
OVERLAP_PER_KNOWN, MOST_OVERLAP = 0.4, 0.12
"""The most that 1 - AUC may be for a lower end: per share of positives known, and at all."""
LARGE_BLOCK = 0.2
"""A block with a smaller share of the unlabeled rows is named only if it changes the answer."""


def with_allowance(
    data: Data, ranking: Ranking, share: Share, settings: Settings
) -> tuple[Share, Ranking]:
    """Widen a ``share`` that takes labels to be random. The ranking gets each row's ceiling."""
    labeled, weights, if_random = data.labeled, ranking.weights, share
    counted = data.relative_weights[~labeled]
    ceilings = ceilings_by_strength(data, ranking, share)(STRENGTH)
    margin = _margin(data, ranking, share, ceilings)
    has_lower_end, scores = separates(ranking.scores, labeled, share), ranking.scores

    if blocks := [block for block in data.blocks or () if len(block.features)]:
        from puprior.data.leaving_out import without_blocks  # which imports pandas

        rest = without_blocks(data, blocks)
        scores = default_ranking(rest, settings.seed, settings.n_jobs).scores
        sample = Sample(scores, labeled, level=share.level, groups=data.groups, weights=weights)
        other, inside = DEFAULT.load()(sample), np.any([block.rows for block in blocks], axis=0)
        predicted = calibrate(scores, labeled, other.ends[1], weights=weights)(scores)
        ceilings[inside] = np.maximum(ceilings, predicted)[inside]
        sizes = np.array([block.rows[~labeled].mean() for block in blocks])
        if sizes.max() >= LARGE_BLOCK or other.alpha > share.ends[1]:
            # Beside a large block, a far smaller one is likelier to be the work of the class.
            share = _naming([*compress(blocks, 2 * sizes >= sizes.max())], share, other, labeled)
    is_unclear = any(doubt.code == "unclear_groups" for doubt in share.doubts)
    if is_unclear or stands_apart(scores[:, None], labeled)[0]:
        ceilings[:] = 1

    high = max(share.ends[1], float(np.average(ceilings[~labeled], weights=counted)))
    interval = share.interval and (share.interval[0] * has_lower_end, high)
    bound = float(np.clip(high + margin, max(share.upper_bound or 0, high), 1))
    share = replace(share, interval=interval, upper_bound=bound, if_random=if_random)
    return share, replace(ranking, ceilings=ceilings)


def ceilings_by_strength(data: Data, ranking: Ranking, share: Share) -> Callable[[float], Floats]:
    """From the strength of a bias to the highest probability that it allows each row."""
    labeled, share = data.labeled, share.if_random or share
    ratios = density_ratios(ranking.scores, labeled, share.alpha, share.purity, ranking.weights)
    # The known positives at each row's score, for each unlabeled row there. Where there is none,
    # one may be missing by chance, or one group.
    per_row = labeled.sum() / (~labeled).sum()
    known = per_row * np.maximum(ratios, 1 / effective_size(labeled, data.groups))
    hidden = share.alpha / per_row
    return lambda strength: (known * most_hidden_per_known(hidden, strength)).clip(0, 1)


def _margin(data: Data, ranking: Ranking, share: Share, ceilings: Floats) -> float:
    """What the bound adds to the mean of the ``ceilings``, which may be too low by chance."""
    labeled, highest = data.labeled, replace(share, alpha=share.ends[1])
    raised = ceilings_by_strength(data, ranking, highest)(STRENGTH)
    # Those below 1 are in proportion to a count of known positives.
    count = (raised[labeled] < 1).mean() * effective_size(labeled, data.groups, data.weights)
    raised[raised < 1] *= 1 + ndtri(share.level) / np.sqrt(max(count, 1))
    return np.average((raised - ceilings)[~labeled], weights=data.relative_weights[~labeled])


def most_hidden_per_known(hidden: float, strength: float = STRENGTH) -> float:
    """Among the seldom known positives, if the others have so many ``hidden`` for each known."""
    return strength * (1 + hidden) - 1


def separates(scores: Floats, labeled: Mask, share: Share) -> bool:
    """Whether the scores would tell the classes apart well even at the interval's lower end.

    Any ranking has a top that is level, if its columns say nothing more. That is better evidence
    of purity the more of that top is known to be positive. And the rarer the class, the less
    overlap it takes to fill the top with negatives.
    """
    overlap = 0.5 - (auc_pu(scores, labeled) - 0.5) / max(share.purity - share.ends[0], 1e-9)
    counts = share.alpha, labeled.sum(), (~labeled).sum()
    limits = OVERLAP_PER_KNOWN * label_frequency(*counts), MOST_OVERLAP, pooled_prior(*counts)
    return bool(overlap <= min(limits))


def _naming(blocks: "list[Block]", share: Share, other: Share, labeled: Mask) -> Share:
    """``other`` is the answer without the blocks' columns."""
    columns = [*dict.fromkeys(block.column for block in blocks)]
    phrases = [*dict.fromkeys(block.phrase for block in blocks)]
    part = float(np.any([block.rows for block in blocks], axis=0)[~labeled].mean())
    where = f"next to no positive with {', or '.join(phrases)} is known"
    flag = advice(f"bias={columns!r}", " ".join(f"--bias {quote(str(c))}" for c in columns))
    message = (
        f"A rule may have picked the known positives: {where}, though the other columns take many "
        f"such rows for positives. The range allows for them; the ranking does not. If labeling "
        f"does depend on that, pass {flag}."
    )
    bias = Bias((*columns,), other.alpha, other.ends, where, unknown_share=part)
    doubt = Doubt("block", message, {"columns": columns, "rows_with": phrases})
    # The test for bias has seen the same thing, and less clearly; so may the check of the sides.
    explained = {"bias", "sides_apart"} - {each.code for each in other.doubts}
    doubts = *(each for each in share.doubts if each.code not in explained), doubt
    return replace(share, bias_check=bias, doubts=doubts)
