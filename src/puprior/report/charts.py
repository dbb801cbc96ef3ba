"""The charts of ``plot`` and of the report."""

import numpy as np

from puprior.base.arrays import Floats, Ints
from puprior.pipeline import Result
from puprior.prior.allowance import STRENGTH, ceilings_by_strength
from puprior.prior.share import Share
from puprior.report.chart import BLUE, GREY, LIGHT, ORANGE, Axis, Band, Bars, Chart, Line
from puprior.report.wording import percent
from puprior.review.forecast import Forecast

MAX_POINTS = 400
BINS = 30
STRENGTHS = (1, 2, 5, STRENGTH, 30)
ZOOM = 6  # the distance curve is shown up to this many times the estimate

Points = tuple[Floats, Floats]


def distance_curve(curve: Floats, share: Share) -> Chart:
    # A rare class bends the curve at its very start, so the far end is then left off.
    shown = float(np.clip(ZOOM * share.ends[1], 0.05, 1))
    # Means over runs of steps: single steps are noisy, and there may be millions.
    runs = min(len(curve), round(MAX_POINTS / 2 / shown))
    starts = np.arange(runs) * len(curve) // runs
    lengths = np.diff(np.r_[starts, len(curve)])
    removed, means = (starts + lengths / 2) / len(curve), np.add.reduceat(curve, starts) / lengths
    y = Axis.of("Distance to the nearest one left", 0, 1.05 * means.max())
    level = f"{100 * share.level:g}% interval"
    marks: list[Line | Band] = (
        [Band(share.interval, 0, y.high, ORANGE, level)] if share.interval else []
    )
    marks += [
        Line(removed, means, BLUE),
        Line([share.alpha] * 2, [0, y.high], ORANGE, estimate_label(share)),
    ]
    return Chart(marks, Axis.of("Share of unlabeled rows taken away", 0, shown, "%"), y)


def scores(result: Result) -> Chart:
    """Both histograms, and the part of the unlabeled one that hidden positives account for."""
    ranking, labeled, share = result.first_ranking, result.labeled, result.share
    # A few extreme scores would squeeze all others into one bar, so the end bars take them in.
    sides = labeled, ~labeled
    bulk = [np.quantile(ranking.scores[side], [0.005, 0.995], method="nearest") for side in sides]
    title = "Score (higher is more like the known positives)"
    x = Axis.of(title, float(np.min(bulk)), float(np.max(bulk)))
    edges, inside = np.linspace(x.low, x.high, BINS + 1), ranking.scores.clip(x.low, x.high)
    weights = np.ones(len(inside)) if ranking.weights is None else ranking.weights
    known, unknown = (
        np.histogram(inside[side], edges, weights=weights[side] / weights[side].sum())[0]
        for side in sides
    )
    marks = [
        Bars(edges, unknown, LIGHT, "unlabeled rows"),
        *[Bars(edges, np.minimum(share.alpha * known, unknown), ORANGE, "hidden positives")]
        * (share.purity == 1),
        Bars(edges, known, BLUE, "known positives", is_filled=False),
    ]
    top = 1.08 * max(known.max(), unknown.max())
    ticks = {each: f"{each:.0%}" for each in (0, 0.01, 0.05, 0.1, 0.25, 0.5, 1) if each <= top}
    # On a linear axis, rare hidden positives would be thinner than a line.
    return Chart(marks, x, Axis("Share of group (root scale)", 0, top, ticks, "root"))


def roc(corrected: Points, plain: Points) -> Chart:
    """Each curve is (false positive rates, true positive rates)."""
    return _pair(corrected, plain, [0, 1], "Negatives flagged by mistake", "Positives found")


def precision_recall(alpha: float, corrected: Points, plain: Points) -> Chart:
    """Each curve is (recalls, precisions)."""
    titles = "Positives found (recall)", "Flagged rows that are positive"
    return _pair(corrected, plain, [alpha, alpha], *titles)


def finds(forecast: Forecast) -> Chart:
    """The positives expected among the top unchecked rows, and their range."""
    expected = np.r_[0, forecast.probabilities[forecast.to_check].cumsum()]
    rows, total = len(expected) - 1, expected[-1]
    # When positives are rare, everything of interest happens in the first few rows.
    shown = min(rows, max(10, 2 * int(np.searchsorted(expected, 0.9 * total))))
    checked = np.unique(np.linspace(0, shown, MAX_POINTS).astype(int))
    coarse = checked[np.unique(np.linspace(0, len(checked) - 1, 41).astype(int))]
    _, low, high = forecast.finds(coarse)
    marks: list[Line | Band] = [
        Line([0, shown], [0, total * shown / max(rows, 1)], GREY, "random order", "dotted"),
        Band(coarse, low, high, BLUE, "range"),
        Line(checked, expected[checked], BLUE, "ranked order", width=2),
    ]
    x = Axis.of("Rows checked, from the top", 0, shown, "rows")
    return Chart(
        marks, x, Axis.of("Positives expected", 0, 1.05 * max(total, high.max(), 1), "rows")
    )


def progress(history: Ints, known: int, recall: float | None) -> Chart:
    """Finds against checks, under the most positives that the pile can hold."""
    checks, found, left = history.T
    most, allowed = found + left, (known + found) / (recall or 1) - known
    marks: list[Line | Band] = [
        Band(checks, found, most, ORANGE),
        *[Line(checks, allowed, GREY, "to stop", "dotted")] * bool(recall),
        Line(checks, most, ORANGE, "plus left at most"),
        Line(checks, found, BLUE, "found", width=2),
    ]
    # Before any draw the bound is the whole pile, which would flatten the finds.
    top = max(1.6 * max(allowed[-1], 3), min(1.2 * most[-1], 5 * found[-1]))
    x, y = (
        Axis.of("Rows checked", 0, checks[-1], "rows"),
        Axis.of("Hidden positives", 0, top, "rows"),
    )
    return Chart(marks, x, y)


def sensitivity(result: Result) -> Chart:
    """How high the share can be if some positives are so many times less likely to be known."""
    share, ranking = result.share.from_labels or result.share, result.first_ranking
    strengths, rows = np.geomspace(1, STRENGTHS[-1], 40), ~result.labeled
    at_strength = ceilings_by_strength(result.data, ranking, share)
    weights, ends = result.data.relative_weights * rows / rows.sum(), (1, STRENGTHS[-1])
    shares = [at_strength(each) @ weights for each in strengths]
    corrected = (share.bias_check or share).alpha
    marks = [
        *[Line(ends, [corrected] * 2, GREY, f"corrected: {percent(corrected)}", "dashed")]
        * int(corrected != share.alpha),
        Line(ends, [share.alpha] * 2, ORANGE, estimate_label(share)),
        Line(strengths, shares, BLUE, "at most", width=2),
    ]
    ticks = {float(each): f"{each}-fold" if each > 1 else "none" for each in STRENGTHS}
    x = Axis("Assumed difference in the chance of being marked", *ends, ticks, "log")
    return Chart(
        marks,
        x,
        Axis.of("Hidden positives", 0, 1.05 * np.max([*shares, corrected, share.alpha]), "%"),
    )


def estimate_label(share: Share) -> str:
    return f"{'if labels are random' if share.if_random else 'estimate'}: {percent(share.alpha)}"


def _pair(corrected: Points, plain: Points, by_chance: list[float], x: str, y: str) -> Chart:
    marks = [
        Line([0, 1], by_chance, GREY, "random order", "dotted"),
        Line(*_thin(*plain), GREY, "uncorrected", "dashed", 1.2),
        Line(*_thin(*corrected), BLUE, "corrected", width=2),
    ]
    return Chart(marks, Axis.of(x, 0, 1, "%"), Axis.of(y, 0, 1.02, "%"))


def _thin(x: Floats, y: Floats) -> Points:
    """Keep the points at which a curve in the unit square enters a new cell of a fine grid."""
    cells = np.round(np.c_[x, y] * MAX_POINTS)
    keep = np.r_[True, np.diff(cells, axis=0).any(axis=1)]
    return x[keep], y[keep]
