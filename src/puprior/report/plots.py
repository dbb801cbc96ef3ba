"""``puprior.plot``: one picture of any method's result."""

from io import BytesIO
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from puprior.base.errors import InputError
from puprior.pipeline import Result
from puprior.prior.share import Share
from puprior.report import charts
from puprior.report.answer import headline
from puprior.report.chart import BAND_OPACITY, LIGHT, ORANGE, SCALES, Band, Bars, Chart
from puprior.report.wording import percent


class NotebookFigure(Figure):
    """A figure that a notebook can show although pyplot knows nothing of it."""

    def _repr_png_(self) -> bytes:
        image = BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


def plot(estimate: Result, figure: Figure | None = None) -> Figure:
    """Draw an estimate, with its distance curve and its scores if the method has them.

    Parameters
    ----------
    estimate : Estimate
        The result of ``estimate_prior`` or ``estimate_prior_from_scores``.
    figure
        An empty figure to draw on. Pass ``pyplot.figure()`` to get a window from
        ``pyplot.show()``; by default no display is needed and pyplot is left alone.

    Returns
    -------
    matplotlib.figure.Figure
        It shows as the last line of a notebook cell, and ``savefig`` writes it to a file.

    Examples
    --------
    >>> puprior.plot(puprior.estimate_prior(X, s)).savefig("estimate.png")
    """
    if not isinstance(estimate, Result):
        raise InputError(
            f"plot takes the result of estimate_prior, not a {type(estimate).__name__}."
        )
    curve = estimate.share.curve
    panels = [] if curve is None else [charts.distance_curve(curve, estimate.share)]
    panels += [charts.scores(estimate)] if estimate.ranked else []
    if figure is None:
        figure = NotebookFigure(figsize=(9, 5.2 if panels else 1.6))
    figure.set_layout_engine("constrained", w_pad=0.12, h_pad=0.08)
    heights = [1, 3.6] if panels else [1]
    grid = figure.add_gridspec(len(heights), max(len(panels), 1), height_ratios=heights)
    top = figure.add_subplot(grid[0, :])
    _draw_share(top, estimate.share)
    doubt = "; see .warnings" if estimate.share.doubts else ""
    # A headline without an interval has named its method.
    method = f" ({estimate.settings.method.title})" if estimate.share.interval else ""
    title = f"{headline(estimate).partition(', beside')[0]}{method}{doubt}"
    top.set_title(title, loc="left", size="medium")
    for column, chart in enumerate(panels):
        _draw(figure.add_subplot(grid[1, column]), chart)
    return figure


def _draw(ax: Axes, chart: Chart) -> None:
    for mark in chart.marks:
        how: dict[str, Any] = {"color": mark.color, "label": mark.label}
        if isinstance(mark, Bars):
            ax.stairs(
                mark.heights,
                mark.edges,
                fill=mark.is_filled,
                linewidth=1.5 * (not mark.is_filled),
                **how,
            )
        elif isinstance(mark, Band):
            ax.fill_between(mark.x, mark.low, mark.high, alpha=BAND_OPACITY, linewidth=0, **how)
        else:
            ax.plot(mark.x, mark.y, linestyle=mark.style, linewidth=mark.width, **how)
    for name, axis in ("x", chart.x), ("y", chart.y):
        getattr(ax, f"set_{name}scale")("function", functions=SCALES[axis.scale])
        getattr(ax, f"set_{name}ticks")([*axis.ticks], [*axis.ticks.values()])
        ax.set(**{f"{name}label": axis.title, f"{name}lim": (axis.low, axis.high)})
    ax.spines[["top", "right"]].set_visible(False)
    # Above the axes, where no data can lie under it.
    spacing = {"columnspacing": 1, "handlelength": 1.4, "handletextpad": 0.5}
    ax.legend(
        loc="lower center",
        bbox_to_anchor=(0.44, 1),
        ncols=3,
        frameon=False,
        fontsize=9,
        reverse=True,
        **spacing,
    )


def _draw_share(ax: Axes, share: Share) -> None:
    """The estimate on the scale from none to all, with its interval and bound."""
    ax.barh(0, 1, height=0.5, color=LIGHT)
    ax.barh(0, share.alpha, height=0.5, color=ORANGE, label=charts.estimate_label(share))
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
