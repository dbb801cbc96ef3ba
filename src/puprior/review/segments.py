"""The hidden positives of each segment: a region, a job, a month.

The rows' probabilities give a first count. Where the scores miss something about a segment, it has
more or fewer labeled rows than that count implies, and its log-odds are shifted to suit. How large
such shifts tend to be is learned from all segments, so a small one stays near its first count.

After an audit its outcomes take the place of the labels, which may favour some segments.
"""

import numpy as np
import pandas as pd
from scipy.special import expit, logit, logsumexp, softmax, xlogy

from puprior.base.arrays import Floats, Ints, Mask
from puprior.base.errors import InputError
from puprior.base.priors import central_range
from puprior.base.sampling import effective_size
from puprior.data.columns.cells import levels
from puprior.data.columns.guessing import is_named_like_codes, typed
from puprior.review.forecast import Forecast
from puprior.scoring.calibration import spread_sets

# Chosen on seed 0 of the benchmark `decisions`.
SHIFTS = np.linspace(-4, 4, 41)
SPREADS = np.array([0.3, 0.6, 1.2, 2.4])
"""The standard deviations that the segments' shifts may have."""
MAX_SEGMENTS, MAX_VALUES, RANGES = 10_000, 31, 5
UNNAMED = "column"
"""What ``Estimate.by`` calls an array."""


def segments_of(column: pd.Series) -> tuple[Ints, pd.Index]:
    """Each row's segment, and their names. Dates go by month, and measurements by fifths."""
    column = typed(column, len(column))
    if column.dtype.kind == "M":
        column = column.dt.strftime("%Y-%m")
    elif column.dtype.kind in "iuf" and _are_measurements(column):
        column = _in_ranges(column.astype(float))
    if pd.api.types.is_string_dtype(column.dtype):
        # Spellings of one value are one segment, under the first of them.
        keys = levels(column)
        column = column.astype(object).groupby(keys.to_numpy()).transform("first").mask(keys == "")
    codes, names = pd.factorize(
        column, sort=column.dtype != object or _all_text(column), use_na_sentinel=False
    )
    if len(names) > MAX_SEGMENTS:
        raise InputError(
            f"{column.name!r} has {len(names):,} values, too many segments. Use a coarser column."
        )
    return codes, pd.Index(names, name=column.name)


def _are_measurements(numbers: pd.Series) -> bool:
    """Whole numbers may be codes instead: if their name says so, or they have none and recur."""
    sizes, name = numbers.value_counts(), str(numbers.name)
    if len(sizes) <= MAX_VALUES:
        return False
    are_codes = is_named_like_codes(name) or (name == UNNAMED and sizes.median() > 2)
    return not (are_codes and (sizes.index % 1 == 0).all())


def _in_ranges(numbers: pd.Series) -> pd.Series:
    """About equally many in each. The ranges of whole numbers end at whole numbers."""
    if (numbers.dropna() % 1 != 0).any() or numbers.abs().max() >= 2**53:
        return pd.qcut(numbers, RANGES, duplicates="drop")
    ends = numbers.quantile(np.linspace(0, 1, RANGES + 1)[1:], "lower")
    return pd.cut(numbers, [int(numbers.min()) - 1, *map(int, ends.unique())])


def _all_text(column: pd.Series) -> bool:
    return pd.api.types.infer_dtype(column) == "string"


def by_segment(
    forecast: Forecast, column: pd.Series, weights: Floats | None, audited: Ints
) -> pd.DataFrame:
    """A line for each segment that has unlabeled rows. The counts add up to the estimate's.

    ``weights`` are the ranking's, and ``audited`` has the rows that an audit drew.
    """
    (codes, names), rng = segments_of(column), np.random.default_rng(0)
    count, unlabeled, (knots, best) = len(names), ~forecast.labeled, forecast.best
    each, open_rows = np.ones(len(codes)) if weights is None else weights, forecast.open
    unit = each[unlabeled].mean()
    each = each / unit
    sizes = np.bincount(codes, each * unlabeled, count)
    found = np.bincount(codes, each * (forecast.outcomes == 1), count)
    rows = spread_sets(forecast.scores[open_rows], knots, codes[open_rows], count, each[open_rows])
    # The open positives of each segment, under each shift.
    curves = expit(logit(np.clip(best, 1e-9, 1 - 1e-9))[:, None] + SHIFTS)
    hidden = rows @ curves
    if not len(audited):
        fit = _fit_of_labels(forecast, codes, hidden + found[:, None], sizes > 0, weights)
    else:
        fit = _fit_of_outcomes(forecast, codes, curves, audited, count)
    chances = _chances(fit, sizes > 0)

    first, room = rows @ best, rows.sum(axis=1)
    expected = _scaled((chances * hidden).sum(axis=1), first.sum(), room)
    lots = rng.random((len(forecast.curves), count, 1))
    shifts = np.minimum((lots > chances.cumsum(axis=1)).sum(axis=2), len(SHIFTS) - 1)
    moved = hidden[np.arange(count), shifts]
    # A scenario's count moves by the same share of the way to none, or to all, as the first one.
    draws = forecast.counts(rows, rng)
    up, down = (room - moved) / np.maximum(room - first, 1e-9), moved / np.maximum(first, 1e-9)
    draws = np.where(moved > first, room - (room - draws) * up, draws * down)
    low, high = central_range(draws, forecast.level)
    if forecast.ceilings is not None:
        high = np.maximum(high, np.bincount(codes, each * forecast.ceilings * open_rows, count))

    with np.errstate(invalid="ignore", divide="ignore"):
        table = {
            "alpha": (found + expected) / sizes,
            "lower": (found + np.floor(np.clip(low, 0, expected))) / sizes,
            "upper": (found + np.minimum(np.ceil(np.maximum(high, expected)), room)) / sizes,
            "hidden_positives": (found + expected) * unit,
            "n_unlabeled": np.rint(sizes * unit).astype(int),
        }
    return pd.DataFrame(table, names)[sizes > 0]


def _fit_of_labels(
    forecast: Forecast, codes: Ints, hidden: Floats, used: Mask, weights: Floats | None
) -> Floats:
    """The log-likelihood of each segment's number of labeled rows, under each shift."""
    labeled = forecast.labeled & used[codes]
    known = np.bincount(codes[labeled], None if weights is None else weights[labeled], len(used))
    # If most labeled rows lie in segments of their own, the rest are no fair sample.
    fair = labeled.sum() > forecast.labeled.sum() / 2
    size = effective_size(labeled, forecast.groups, weights) if fair else 0
    known = known * size / max(known.sum(), 1e-9)
    means = size * hidden / max(hidden[:, len(SHIFTS) // 2].sum(), 1e-9) + 1e-9
    return xlogy(known[:, None], means) - means


def _fit_of_outcomes(
    forecast: Forecast, codes: Ints, curves: Floats, audited: Ints, count: int
) -> Floats:
    """The log-likelihood of each segment's audited outcomes, under each shift."""
    found, cleared = (
        spread_sets(forecast.scores[rows], forecast.best.knots, codes[rows], count)
        for rows in (audited[forecast.outcomes[audited] == y] for y in (1, 0))
    )
    return found @ np.log(curves) + cleared @ np.log1p(-curves)


def _chances(fit: Floats, used: Mask) -> Floats:
    """How likely each shift is for each segment, once all have shown how large shifts are."""
    before = np.log(softmax(-((SHIFTS / SPREADS[:, None]) ** 2) / 2, axis=1))
    joint = before[:, None, :] + fit
    spreads = softmax(logsumexp(joint, axis=2)[:, used].sum(axis=1))
    return np.tensordot(spreads, softmax(joint, axis=2), 1)


def _scaled(counts: Floats, total: float, room: Floats) -> Floats:
    """Counts that add up to ``total``, none of them above its ``room``."""
    if counts.sum() >= total:
        return counts * total / max(counts.sum(), 1e-300)
    free = counts * (room - counts) / np.maximum(room, 1) + 1e-9 * (room - counts)
    return np.minimum(counts + free * (total - counts.sum()) / max(free.sum(), 1e-300), room)
