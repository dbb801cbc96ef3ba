"""``puprior.plot``: one picture of any method's result."""

from collections.abc import Callable
from functools import partial
from io import BytesIO

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from puprior.base.errors import InputError
from puprior.pipeline import Result
from puprior.report import charts
from puprior.report.answer import headline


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
    panels: list[Callable[[Axes], None]] = []
    if (curve := estimate.share.curve) is not None:
        panels.append(partial(charts.draw_distance_curve, curve=curve, share=estimate.share))
    if estimate.ranked:
        panels.append(partial(charts.draw_scores, result=estimate))
    if figure is None:
        figure = NotebookFigure(figsize=(9, 5.2 if panels else 1.6))
    figure.set_layout_engine("constrained", w_pad=0.12, h_pad=0.08)
    heights = [1, 3.6] if panels else [1]
    grid = figure.add_gridspec(len(heights), max(len(panels), 1), height_ratios=heights)
    top = figure.add_subplot(grid[0, :])
    charts.draw_share(top, estimate.share)
    doubt = "; see .warnings" if estimate.share.doubts else ""
    # A headline without an interval has named its method.
    method = f" ({estimate.settings.method.title})" if estimate.share.interval else ""
    title = f"{headline(estimate).partition(', beside')[0]}{method}{doubt}"
    top.set_title(title, loc="left", size="medium")
    for column, draw in enumerate(panels):
        draw(figure.add_subplot(grid[1, column]))
    return figure
