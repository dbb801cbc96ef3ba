"""The charts of ``plot`` and of the report. Each draws on the axes that it is given."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import AutoLocator, MaxNLocator, PercentFormatter, StrMethodFormatter

from puprior.base.arrays import Floats, Ints
from puprior.pipeline import Result
from puprior.prior.allowance import STRENGTH, ceilings_by_strength
from puprior.prior.share import Share
from puprior.report.wording import percent
from puprior.review.forecast import Forecast

# From Okabe and Ito's palette, which stays distinct under colour blindness.
BLUE, ORANGE, GREY, LIGHT = "#0072b2", "#d55e00", "#6b7280", "#d5d9df"
MAX_POINTS = 400
BINS = 30
STRENGTHS = (1, 2, 5, STRENGTH, 30)
ZOOM = 6  # the distance curve is shown up to this many times the estimate


def draw_share(ax: Axes, share: Share) -> None:
    """The estimate on the scale from none to all, with its interval and bound."""
    ax.barh(0, 1, height=0.5, color=LIGHT)
    ax.barh(0, share.alpha, height=0.5, color=ORANGE, label=_estimate_label(share))
    level = f"{100 * share.level:g}%"
    if share.interval is not None:
        low, high = share.interval
        label = f"{level} interval: {percent(low)} to {percent(high)}"
        ax.plot([low, high], [0, 0], "|-", color="black", markersize=9, label=label, clip_on=False)
    if share.upper_bound is not None:
        label = f"{level} upper bound: {percent(share.upper_bound)}"
        ax.plot(
            [share.upper_bound] * 2, [-0.4, 0.4], ":", color="black", label=label, clip_on=False
        )
    ax.set(xlim=(0, 1), ylim=(-0.45, 1.1), yticks=[])
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.spines[["left", "top", "right"]].set_visible(False)
    ax.legend(loc="upper left", ncols=3, frameon=False, borderaxespad=0, borderpad=0)


def draw_distance_curve(ax: Axes, curve: Floats, share: Share) -> None:
    # A rare class bends the curve at its very start, so the far end is then left off.
    shown = float(np.clip(ZOOM * share.ends[1], 0.05, 1))
    # Means over runs of steps: single steps are noisy, and there may be millions.
    runs = min(len(curve), round(MAX_POINTS / 2 / shown))
    starts = np.arange(runs) * len(curve) // runs
    lengths = np.diff(np.r_[starts, len(curve)])
    removed = (starts + lengths / 2) / len(curve)
    ax.plot(removed, np.add.reduceat(curve, starts) / lengths, color=BLUE)
    label = _estimate_label(share)
    ax.axvline(share.alpha, color=ORANGE, label=label, clip_on=False)
    if share.interval is not None:
        label = f"{100 * share.level:g}% interval"
        ax.axvspan(*share.interval, color=ORANGE, alpha=0.15, linewidth=0, label=label)
    ax.set_xlim(0, shown)
    ax.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    _finish(ax, "Share of unlabeled rows taken away", "Distance to the nearest one left")


def draw_scores(ax: Axes, result: Result) -> None:
    """Both histograms, and the part of the unlabeled one that hidden positives account for."""
    ranking, labeled, share = result.first_ranking, result.labeled, result.share
    scores = ranking.scores
    # A few extreme scores would squeeze all others into one bar, so the end bars take them in.
    groups = scores[labeled], scores[~labeled]
    bulk = [np.quantile(group, [0.005, 0.995], method="nearest") for group in groups]
    edges = np.linspace(
        *AutoLocator().nonsingular(float(np.min(bulk)), float(np.max(bulk))), BINS + 1
    )
    weights = np.ones(len(scores)) if ranking.weights is None else ranking.weights
    inside = np.clip(scores, edges[0], edges[-1])
    known, unknown = (
        np.histogram(inside[side], edges, weights=weights[side] / weights[side].sum())[0]
        for side in (labeled, ~labeled)
    )
    ax.stairs(known, edges, color=BLUE, linewidth=1.6, zorder=3, label="known positives")
    ax.stairs(unknown, edges, fill=True, color=LIGHT, label="unlabeled rows")
    if share.purity == 1:
        hidden = np.minimum(share.alpha * known, unknown)
        ax.stairs(hidden, edges, fill=True, color=ORANGE, label="hidden positives")
    # On a linear axis, rare hidden positives would be thinner than a line.
    ax.set_yscale("function", functions=(lambda y: np.sqrt(np.abs(y)), np.square))
    ax.set_yticks([0, 0.01, 0.05, 0.1, 0.25, 0.5, 1])
    ax.set_ylim(0, 1.08 * max(known.max(), unknown.max()))
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    _finish(ax, "Score (higher is more like the known positives)", "Share of group (root scale)")


def draw_roc(ax: Axes, corrected: tuple[Floats, Floats], plain: tuple[Floats, Floats]) -> None:
    """Each curve is (false positive rates, true positive rates)."""
    _draw_pair(ax, corrected, plain)
    ax.plot([0, 1], [0, 1], ":", color=GREY, label="random order")
    _finish(ax, "Negatives flagged by mistake", "Positives found")


def draw_precision_recall(
    ax: Axes, corrected: tuple[Floats, Floats], plain: tuple[Floats, Floats], alpha: float
) -> None:
    """Each curve is (recalls, precisions)."""
    _draw_pair(ax, corrected, plain)
    ax.axhline(alpha, linestyle=":", color=GREY, label="random order")
    _finish(ax, "Positives found (recall)", "Flagged rows that are positive")


def draw_finds(ax: Axes, forecast: Forecast) -> None:
    """The positives expected among the top unchecked rows, and their range."""
    finds = np.r_[0, forecast.probabilities[forecast.to_check].cumsum()]
    rows = len(finds) - 1
    # When positives are rare, everything of interest happens in the first few rows.
    shown = min(rows, max(10, 2 * int(np.searchsorted(finds, 0.9 * finds[-1]))))
    checked = np.unique(np.linspace(0, shown, MAX_POINTS).astype(int))
    ax.plot(checked, finds[checked], color=BLUE, linewidth=2, label="ranked order")
    coarse = checked[:: max(1, len(checked) // 40)]
    _, low, high = forecast.finds(coarse)
    ax.fill_between(coarse, low, high, color=BLUE, alpha=0.15, linewidth=0, label="range")
    ax.plot(
        [0, shown], [0, finds[-1] * shown / max(rows, 1)], ":", color=GREY, label="random order"
    )
    ax.set(xlim=(0, max(shown, 1)), ylim=(0, 1.05 * max(finds[-1], high.max(), 1)))
    _count_on_both_axes(ax)
    _finish(ax, "Rows checked, from the top", "Positives expected")


def draw_progress(ax: Axes, history: Ints, known: int, recall: float | None) -> None:
    """Finds against checks, under the most positives that the pile can hold."""
    checks, found, left = history.T
    ax.plot(checks, found, ".-", color=BLUE, linewidth=2, label="found", zorder=3, clip_on=False)
    ax.fill_between(checks, found, found + left, color=ORANGE, alpha=0.15, linewidth=0)
    ax.plot(checks, found + left, color=ORANGE, label="plus left at most")
    allowed = (known + found) / (recall or 1) - known
    if recall:
        ax.plot(checks, allowed, ":", color=GREY, label="to stop")
    # Before any draw the bound is the whole pile, which would flatten the finds.
    top = max(1.6 * max(allowed[-1], 3), min(1.2 * (found + left)[-1], 5 * found[-1]))
    ax.set(xlim=(0, max(checks[-1], 1)), ylim=(0, top))
    _count_on_both_axes(ax)
    _finish(ax, "Rows checked", "Hidden positives")


def draw_sensitivity(ax: Axes, result: Result) -> None:
    """How high the share can be if some positives are so many times less likely to be known."""
    share, ranking = result.share.from_labels or result.share, result.first_ranking
    strengths, rows = np.geomspace(1, STRENGTHS[-1], 40), ~result.labeled
    at_strength = ceilings_by_strength(result.data, ranking, share)
    weights = result.data.relative_weights[rows]
    shares = [np.average(at_strength(each)[rows], weights=weights) for each in strengths]
    ax.plot(strengths, shares, color=BLUE, linewidth=2, label="at most, by this bias alone")
    ax.axhline(share.alpha, color=ORANGE, label=_estimate_label(share))
    if share.bias_check and share.bias_check.alpha != share.alpha:
        label = f"corrected: {percent(share.bias_check.alpha)}"
        ax.axhline(share.bias_check.alpha, linestyle="--", color=GREY, label=label)
    ax.set(xscale="log", xlim=(1, STRENGTHS[-1]), ylim=(0, None))
    ax.set_xticks(STRENGTHS, ["none", *(f"{strength}-fold" for strength in STRENGTHS[1:])])
    ax.set_xticks([], minor=True)
    ax.yaxis.set_major_formatter(StrMethodFormatter("{x:.1%}" if shares[-1] < 0.1 else "{x:.0%}"))
    ax.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    _finish(ax, "Assumed difference in the chance of being marked", "Hidden positives")


def _count_on_both_axes(ax: Axes) -> None:
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))


def _estimate_label(share: Share) -> str:
    return f"{'if labels are random' if share.if_random else 'estimate'}: {percent(share.alpha)}"


def _draw_pair(ax: Axes, corrected: tuple[Floats, Floats], plain: tuple[Floats, Floats]) -> None:
    ax.plot(*_thin(*corrected), color=BLUE, linewidth=2, label="corrected", zorder=3, clip_on=False)
    ax.plot(*_thin(*plain), "--", color=GREY, linewidth=1.2, label="uncorrected")
    ax.set(xlim=(0, 1), ylim=(0, 1.02))
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.yaxis.set_major_formatter(PercentFormatter(1))


def _thin(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Keep the points at which a curve in the unit square enters a new cell of a fine grid."""
    cells = np.round(np.c_[x, y] * MAX_POINTS)
    keep = np.r_[True, np.diff(cells, axis=0).any(axis=1)]
    return x[keep], y[keep]


def _finish(ax: Axes, xlabel: str, ylabel: str) -> None:
    ax.set(xlabel=xlabel, ylabel=ylabel)
    ax.spines[["top", "right"]].set_visible(False)
    # Above the axes, where no data can lie under it.
    ax.legend(
        loc="lower center",
        bbox_to_anchor=(0.44, 1),
        ncols=3,
        frameon=False,
        fontsize=9,
        columnspacing=1,
        handlelength=1.4,
        handletextpad=0.5,
    )
